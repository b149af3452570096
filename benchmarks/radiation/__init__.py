"""The radiating sphere: the speed of sweeps, the cost of streaming, and the most zones."""

import argparse

from benchmarks.radiation.counters import roofline
from benchmarks.radiation.host import host
from benchmarks.radiation.memory import capacity, setup
from benchmarks.radiation.speed import core, geometries, phases, ranks, rates
from benchmarks.radiation.stiff import stiff
from benchmarks.radiation.streamed import batches, scaling, streaming
from validation.arguments import positive

BENCHMARKS = (
    rates,
    geometries,
    phases,
    stiff,
    streaming,
    batches,
    scaling,
    setup,
    capacity,
    roofline,
    ranks,
    core,
    host,
)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host-driver", default="build/bin/host_driver", help="for `host`")
    add = parser.add_argument_group("the machine, by default an H100's").add_argument
    add("--bandwidth", type=positive, default=3017, help="of the GPU's memory, GB/s")
    add("--fp64", type=positive, default=32.3, help="TFLOP/s")
    add("--bus", type=positive, help="GB/s each way, when both run; else it is measured")
    sizes = ("GPU", "HOST", "DISK")
    add("--machine", type=positive, nargs=3, metavar=sizes, default=(85.5, 137, 68.7), help="GB")
