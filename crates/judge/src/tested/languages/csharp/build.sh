#!/bin/sh
# Builds the harness and the compile server with the SDK in $DOTNET_ROOT.
# With the argument `lint`, the SDK's analysers run too, and a warning is an error.
set -eu

last() {
  for path in "$@"; do :; done
  echo "$path"
}
roslyn=$(last "$DOTNET_ROOT"/sdk/8.*/Roslyn/bincore)
framework=$(last "$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/8.*/ref/net8.0)
analysers=$(last "$DOTNET_ROOT"/sdk/8.*/Sdks/Microsoft.NET.Sdk/analyzers)
if [ "$1" = lint ]; then
  set -- -warnaserror -warn:8 -nowarn:CA1016 \
    "-analyzerconfig:$analysers/build/config/analysislevel_8_recommended.globalconfig" \
    "-analyzer:$analysers/Microsoft.CodeAnalysis.NetAnalyzers.dll"
else
  set --
fi
for library in "$framework"/*.dll; do set -- "$@" "-r:$library"; done

compile() {
  "$DOTNET_ROOT/dotnet" "$roslyn/csc.dll" -nologo -optimize -nullable:enable Usings.cs harness/Wire.cs "$@"
}
cp "$roslyn/Microsoft.CodeAnalysis.dll" "$roslyn/Microsoft.CodeAnalysis.CSharp.dll" .
compile "$@" -debug:portable -out:Selloi.Harness.dll harness/Context.cs harness/Oracles.cs harness/Program.cs harness/Values.cs
compile "$@" -out:Selloi.Server.dll -r:Microsoft.CodeAnalysis.dll -r:Microsoft.CodeAnalysis.CSharp.dll server/*.cs
cp runtimeconfig.json Selloi.Harness.runtimeconfig.json
cp runtimeconfig.json Selloi.Server.runtimeconfig.json
