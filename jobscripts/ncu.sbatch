#!/usr/bin/env bash
# `submit ncu`: profiles one kernel with Nsight Compute, into ACTION.ncu-rep.
set -eo pipefail
# shellcheck source=jobscripts/modules.sh
source "${FLUENCE_JOBSCRIPTS:?use jobscripts/submit}/modules.sh"
enter_site_on_node

srun --export=ALL "$FLUENCE_JOBSCRIPTS/profile-action.sh" "$@"
