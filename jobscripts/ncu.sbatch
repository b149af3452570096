#!/usr/bin/env bash
# `submit ncu`: profiles one kernel with Nsight Compute, into ACTION.ncu-rep.
set -eo pipefail
# shellcheck source=jobscripts/site.sh
source "${FLUENCE_SITE_FILE:?use jobscripts/submit}"
enter_site

srun --export=ALL "$FLUENCE_JOBSCRIPTS/profile-action.sh" "$@"
