#!/bin/sh
# Builds the harness and the compile server with the SDK in $DOTNET_ROOT. Further arguments go to the compiler.
set -eu

last() {
  for path in "$@"; do :; done
  echo "$path"
}
roslyn=$(last "$DOTNET_ROOT"/sdk/8.*/Roslyn/bincore)
framework=$(last "$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/8.*/ref/net8.0)
for library in "$framework"/*.dll; do set -- "$@" "-r:$library"; done

compile() {
  "$DOTNET_ROOT/dotnet" "$roslyn/csc.dll" -nologo -optimize -nullable:enable Usings.cs harness/Wire.cs "$@"
}
cp "$roslyn/Microsoft.CodeAnalysis.dll" "$roslyn/Microsoft.CodeAnalysis.CSharp.dll" .
compile "$@" -debug:portable -out:Selloi.Harness.dll harness/Context.cs harness/Oracles.cs harness/Program.cs harness/Values.cs
compile "$@" -out:Selloi.Server.dll -r:Microsoft.CodeAnalysis.dll -r:Microsoft.CodeAnalysis.CSharp.dll server/*.cs
cp runtimeconfig.json Selloi.Harness.runtimeconfig.json
cp runtimeconfig.json Selloi.Server.runtimeconfig.json
