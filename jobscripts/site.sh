# shellcheck shell=bash disable=SC2034
# Everything that the job scripts know about a cluster. FLUENCE_SITE names one of the cases below.
# For another cluster, change `cpu` or `gpu`, or add a case; FLUENCE_SITE_FILE may name your own copy.

libraries=${FLUENCE_LIBRARIES:-$HOME/fluence-env} # from environments/conda.yml, if there is one
modules=()
sbatch_options=() # such as --partition=NAME and --account=NAME
cmake_options=()
gpus_per_rank=1
time_limit=04:00:00
# node_profile=(FILE...) would name what sets MODULEPATH on a node, in place of /etc/profile.d/*.sh

case ${FLUENCE_SITE:-} in
  stanage-a100 | stanage-h100)
    modules=(GCC/11.3.0 OpenMPI/4.1.4-GCC-11.3.0 CMake/3.24.3-GCCcore-11.3.0 CUDA/12.1.1)
    cores_per_rank=12
    gigabytes_per_rank=82
    if [[ $FLUENCE_SITE == stanage-a100 ]]; then
      sbatch_options=(--partition=gpu --qos=gpu)
      cmake_options=(-DCMAKE_CUDA_ARCHITECTURES=80)
      ranks_per_node=4
    else
      sbatch_options=(--partition=gpu-h100 --qos=gpu)
      cmake_options=(-DCMAKE_CUDA_ARCHITECTURES=90)
      ranks_per_node=2
    fi
    ;;
  gpu)
    ranks_per_node=4
    cores_per_rank=4
    gigabytes_per_rank=32
    ;;
  cpu)
    gpus_per_rank=0
    ranks_per_node=16
    cores_per_rank=1
    gigabytes_per_rank=2
    ;;
  *)
    echo "FLUENCE_SITE is '${FLUENCE_SITE:-}'; export it as stanage-a100, stanage-h100, gpu or cpu" >&2
    exit 2
    ;;
esac

# Each job calls this first, on its own node and with that node's module tree.
enter_site() {
  if ((${#modules[@]} > 0)); then
    module purge
    module load "${modules[@]}"
  fi
  # Some versions of srun do not take this from the job.
  export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1} OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-1}
  # If `srun --mpi=list` offers it, and it is not the default: export SLURM_MPI_TYPE=pmix
}
