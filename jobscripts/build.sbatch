#!/usr/bin/env bash
# `submit build`: builds the program in build-SITE, on a node like those that will run it.
set -eo pipefail
# shellcheck source=jobscripts/modules.sh
source "${FLUENCE_JOBSCRIPTS:?use jobscripts/submit}/modules.sh"
enter_site_on_node

build=$FLUENCE_CHECKOUT/build-$FLUENCE_SITE
gpu=cuda
((gpus_per_rank > 0)) || gpu=off
cmake -S "$FLUENCE_CHECKOUT" -B "$build" -DFLUENCE_GPU="$gpu" -DFLUENCE_TESTS=OFF \
  -DCMAKE_PREFIX_PATH="$libraries" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
  "${cmake_options[@]}" "$@"
cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$SLURM_CPUS_PER_TASK}"
echo "Built $build/bin/fluence"
