#!/bin/sh
# Builds the harness for C++. The arguments are the flags that submissions get.
set -eu
gcc -std=c11 -O1 -c wire.c program.c
g++ -std=c++20 -O1 -c support.cpp strings.cpp
gcc -r -nostdlib wire.o program.o support.o -o harness.o
gcc-ar rcs libselloi_strings.a strings.o
rm wire.o program.o support.o strings.o

precompile() {
    g++ "$@" -x c++-header selloi_prelude.h -o selloi_prelude.h.gch
}
case $(g++ -dumpversion) in
10 | 10.*) g++ -shared -fPIC instantiate.cpp -o /tmp/instantiate.so && precompile -fplugin=/tmp/instantiate.so "$@" ;;
*) false ;;
esac || precompile "$@"
