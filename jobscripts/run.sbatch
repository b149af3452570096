#!/usr/bin/env bash
# Runs one input under Slurm, with a rank for each GPU. Near the time limit it writes a checkpoint
# and requeues itself, and it continues from any checkpoint that lies beside its output.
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
if [[ $FLUENCE_SITE && $FLUENCE_SITE_FILE ]]; then
  # shellcheck source=jobscripts/site.sh
  source "$FLUENCE_SITE_FILE"
  enter_site
fi

# checkpoint_of ARGUMENT...: where `fluence run ARGUMENT...` keeps its checkpoint.
checkpoint_of() {
  local input output name
  while (($# > 0)); do
    case $1 in
      -o | --output) output=$2 && shift ;;
      --output=*) output=${1#*=} ;;
      -o*) output=${1#-o} ;;
      --set) shift ;;
      -*) ;;
      *) input=$1 ;;
    esac
    shift || break
  done
  name=${input##*/}
  output=${output:-${name%.*}.h5}
  printf '%s.checkpoint' "${output%.h5}"
}

# Counts, in a file, the attempts in a row that have stopped at the same point.
requeue_unless_stuck() {
  local reached=$1 before stalls=0
  [[ ${SLURM_RESTART_COUNT:-0} == 0 || ! -f $record ]] || read -r stalls before <"$record"
  if [[ $reached == "$before" ]]; then stalls=$((stalls + 1)); else stalls=0; fi
  if ((stalls >= most_stalls)); then
    echo "$stalls attempts in a row got no further than $checkpoint. Submit again with more time." >&2
    rm -f -- "$record"
    return
  fi
  echo "$stalls $reached" >"$record"
  echo "Requeueing job $SLURM_JOB_ID"
  scontrol requeue "$SLURM_JOB_ID" ||
    echo "Slurm would not requeue this job. Submit it again to continue from $checkpoint." >&2
}

most_stalls=2
checkpoint=$(checkpoint_of "$@")
record=$checkpoint.attempts
[[ ! -e $checkpoint ]] || set -- "$@" --restart
log=$(mktemp)
trap 'rm -f "$log"' EXIT

# scancel, pre-emption and the limit itself all send SIGTERM. The ranks then write a checkpoint if
# they can, and Slurm decides whether the job runs again.
trap 'ended=yes' TERM
ended=no status=0
# A rank that leaves with status 3 must not get the others killed, and one that crashes must.
srun --export=ALL --kill-on-bad-exit=0 --wait=60 "${FLUENCE:-build/bin/fluence}" run "$@" 2>&1 |
  (trap '' TERM && tee "$log") || status=${PIPESTATUS[0]}  # not tee's, whose disk may be full

if [[ $status == 3 && $ended == no ]]; then
  requeue_unless_stuck "$(grep -a -o 'Stopped by a signal.*' "$log")"  # which says how far it got
else
  rm -f -- "$record"
fi
exit "$status"
