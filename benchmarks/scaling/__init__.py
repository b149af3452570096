"""Both solvers across ranks, threads and launchers, and a projection to many GPUs."""

import argparse

from benchmarks.scaling.studies import launchers, memory, projection, radiation, threads, transport
from validation.arguments import program

BENCHMARKS = (transport, radiation, memory, threads, launchers, projection)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--openmp", type=program, help="a build with Kokkos's OpenMP space")
    parser.add_argument("--kokkos", type=program, help="a build with Kokkos's CUDA space")
