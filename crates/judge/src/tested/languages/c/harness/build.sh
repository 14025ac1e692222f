#!/bin/sh
# Builds the harness for C. The arguments are the flags that submissions get.
set -eu
gcc -std=c11 -O1 -r -nostdlib wire.c program.c support.c -o harness.o
gcc "$@" -x c-header selloi_prelude.h -o selloi_prelude.h.gch
