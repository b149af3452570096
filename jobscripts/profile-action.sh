#!/usr/bin/env bash
# Profiles one action's kernel with Nsight Compute, once the showers have filled the GPU:
#   jobscripts/profile-action.sh advance_charged inputs/transport/testem3.toml --set run.events=1e4
# For radiation, name a phase: sweep, acceleration, temperature, opacity or convergence.
# The report is ACTION.ncu-rep. SKIP sets how many of its launches pass first.
set -euo pipefail
action=${1:?name an action, such as advance_charged}
shift

case $action in
  sweep) range=$action skip=100 ;;
  acceleration | temperature | opacity | convergence) range=$action skip=0 ;;
  *) range=run/step/$action skip=100 ;;
esac

FLUENCE_PROFILE=1 ncu --nvtx --nvtx-include "fluence@$range/" \
  --launch-skip "${SKIP:-$skip}" --launch-count 1 --set full --force-overwrite --export "$action" \
  "${FLUENCE:-build/bin/fluence}" run "$@"
