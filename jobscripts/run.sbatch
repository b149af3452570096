#!/usr/bin/env bash
# Runs one input under Slurm, with a rank for each GPU. Near the time limit it writes a checkpoint
# and requeues itself, and it continues from a checkpoint of the same problem and seed.
# Each task of an --array has its own output and seed.
# `submit run` fits it to a site. Or submit it from the checkout, with the build's modules loaded:
#   sbatch --partition=gpu jobscripts/run.sbatch inputs/transport/testem3.toml --set run.events=1e6
# Ranks see all of their node's GPUs and choose among them, so ask for as many tasks on a node as GPUs.
#SBATCH --job-name=fluence
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=2
#SBATCH --gres=gpu:2
#SBATCH --mem=16G
#SBATCH --time=00:30:00
#SBATCH --signal=USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -eo pipefail
if [[ $FLUENCE_SITE && $FLUENCE_JOBSCRIPTS ]]; then
  # shellcheck source=jobscripts/modules.sh
  source "$FLUENCE_JOBSCRIPTS/modules.sh"
  enter_site_on_node
fi

# Counts, in a file, the attempts in a row that have stopped at the same point.
requeue_unless_stuck() {
  local reached=$1 before stalls=0
  [[ ${SLURM_RESTART_COUNT:-0} == 0 || ! -f $record ]] || read -r stalls before <"$record"
  if [[ $reached == "$before" ]]; then stalls=$((stalls + 1)); else stalls=0; fi
  if ((stalls >= most_stalls)); then
    echo "$stalls attempts in a row got no further than their checkpoint. Submit again with more time." >&2
    rm -f -- "$record"
    return
  fi
  echo "$stalls $reached" >"$record" || true # a folder that cannot be written must not end the run
  echo "Requeueing job $job"
  scontrol requeue "$job" ||
    echo "Slurm would not requeue this job. Submit it again to continue from its checkpoint." >&2
}

most_stalls=2
job=$SLURM_JOB_ID
# The program chooses the checkpoint, since it does so while no other run can touch the files.
options=(--resume)
if [[ $SLURM_ARRAY_TASK_ID ]]; then
  options+=(--task "$SLURM_ARRAY_TASK_ID")
  # One task has the number of the whole array, and requeueing that would restart them all.
  job=${SLURM_ARRAY_JOB_ID:-$job}_$SLURM_ARRAY_TASK_ID
fi
record=fluence-$job.attempts
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# scancel, pre-emption and the limit itself all send SIGTERM. The ranks then write a checkpoint if
# they can, and Slurm decides whether the job runs again.
trap 'ended=yes' TERM
ended=no status=0
# A rank that leaves with status 3 must not get the others killed, and one that crashes must.
srun --export=ALL --kill-on-bad-exit=0 --wait=60 "${FLUENCE:-build/bin/fluence}" run \
  "${options[@]}" "$@" 2>&1 |
  (trap '' TERM && tee "$log") || status=${PIPESTATUS[0]}  # not tee's, whose disk may be full

if [[ $status == 3 && $ended == no ]]; then
  requeue_unless_stuck "$(grep -a -o 'Stopped by a signal.*' "$log")"  # which says how far it got
else
  rm -f -- "$record"
fi
exit "$status"
