#!/bin/sh
# Builds the harness for Haskell, to be used from the folder $1.
set -eu
home=$1
installation=$(ghc --print-libdir)
printf %s "$installation" >installation

# A package database of our own. The toolchain's has no cache, which only an install script would make, and
# it names system libraries that the interpreter for Template Haskell cannot load and does not need.
mkdir packages
for package in "$installation"/package.conf.d/*.conf; do
    sed -e "s|\${pkgroot}|$installation|g" -e 's/^extra-libraries:/x-extra-libraries:/' "$package" >"packages/${package##*/}"
done
registry() {
    ghc-pkg --global-package-db=packages --global "$@"
}
registry -v0 recache
compile() {
    ghc -v0 -dynamic -clear-package-db -package-db packages "$@"
}

version=$(ghc --numeric-version)
library=libHSselloi-ghc$version.so
gcc -std=c11 -O1 -fPIC -c wire.c
compile -O -fPIC -this-unit-id selloi --make -shared Selloi.hs wire.o -o "$library"
# shellcheck disable=SC2016
compile -no-hs-main runner.c -ldl -L. "-lHSselloi-ghc$version" -optl-Wl,-rpath,'$ORIGIN' -o runner

set --
for package in $(registry list --simple-output --names-only); do
    case $package in
    Cabal* | ghc | ghc-boot | ghci | haskeline | hpc | libiserv | rts | system-cxx-std-lib | terminfo) ;;
    *) set -- "$@" -package "$package" ;;
    esac
done
echo 'module Libraries where' >Libraries.hs
compile -fPIC -shared "$@" Libraries.hs -o libraries.so

# GHC's own interface changes with its version. Without the server, each submission starts the compiler.
compile -package ghc -with-rtsopts=-A48m -outputdir /tmp/compiler Compiler.hs -o compiler || true

cat >packages/selloi.conf <<END
name: selloi
version: 1
id: selloi
key: selloi
exposed: True
exposed-modules: EvaluationUtils Selloi SelloiValues
import-dirs: $home
dynamic-library-dirs: $home
hs-libraries: HSselloi
depends: $(registry field base id --simple-output)
END
registry -v0 recache
# GHC looks for a package's dynamic interfaces under this name.
for interface in *.hi; do
    mv "$interface" "${interface%.hi}.dyn_hi"
done
rm ./*.o ./*.hs
