#!/usr/bin/env bash
# Stands in for the command that it is linked as. It adds its words to the file $CALLS, as a line in
# which each ends with a zero byte.
name=${0##*/}
{ printf '%s\0' "$name" "$@" && echo; } >>"$CALLS"
case $name in
  srun)
    while [[ $1 == -* ]]; do shift; done
    echo $$ >rank.pid
    exec "$@"
    ;;
  sbatch | module) env | grep -E '^(MODULEPATH|LOADEDMODULES|_ModuleTable)' >"$name.modules" || true ;;
  fluence)
    echo "Stopped by a signal at ${REACHED:-the start}"
    exit "${STATUS:-0}"
    ;;
esac
