#!/usr/bin/env bash
# Profiles one action's kernel with Nsight Compute, once the showers have filled the GPU:
#   jobscripts/profile-action.sh advance_charged inputs/transport/testem3.toml --set run.events=1e4
# The report is ACTION.ncu-rep. SKIP sets how many steps pass first.
set -euo pipefail
action=${1:?name an action, such as advance_charged}
shift

FLUENCE_PROFILE=1 ncu --nvtx --nvtx-include "fluence@run/step/$action/" \
  --launch-skip "${SKIP:-100}" --launch-count 1 --set full --force-overwrite --export "$action" \
  "${FLUENCE:-build/bin/fluence}" run "$@"
