"""Both solvers across ranks, threads and launchers, and a projection to many GPUs."""

import argparse

from benchmarks.scaling.studies import launchers, memory, projection, threads, transport
from benchmarks.scaling.sweeps import networks, radiation, simulation
from validation.arguments import program

BENCHMARKS = (transport, radiation, networks, memory, threads, launchers, projection, simulation)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--openmp", type=program, help="a build with Kokkos's OpenMP space")
    parser.add_argument("--kokkos", type=program, help="a build with Kokkos's CUDA space")
