#!/usr/bin/env bash
# `submit nsys`: traces a run with Nsight Systems, into nsys-JOB-RANK.nsys-rep.
set -eo pipefail
# shellcheck source=jobscripts/modules.sh
source "${FLUENCE_JOBSCRIPTS:?use jobscripts/submit}/modules.sh"
enter_site_on_node

# Without the nodes of graphs, many transport steps would show as one block.
FLUENCE_PROFILE=1 srun --export=ALL nsys profile --trace=cuda,nvtx,mpi --cuda-graph-trace=node \
  --force-overwrite=true --output="nsys-$SLURM_JOB_ID-%q{SLURM_PROCID}" "$FLUENCE" run "$@"
