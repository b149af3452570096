#!/usr/bin/env bash
# Runs one input under Slurm, with a rank for each GPU:
#   sbatch --partition=gpu jobscripts/run.sbatch inputs/transport/testem3.toml --set run.events=1e6
# Submit it from the checkout, with the modules of the build loaded. Ranks see all of their node's
# GPUs and choose among them, so ask for as many tasks on a node as GPUs.
#SBATCH --job-name=fluence
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=2
#SBATCH --gres=gpu:2
#SBATCH --mem=16G
#SBATCH --time=00:30:00
set -euo pipefail

srun --export=ALL "${FLUENCE:-build/bin/fluence}" run "$@"
