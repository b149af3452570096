#!/bin/sh
# compile_with.sh COMPILER USUAL_COMPILER ARGUMENT...: runs a compile command with another compiler.
compiler=$1
shift 2
exec "$compiler" "$@"
