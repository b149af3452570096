"""Showers of 10 GeV electrons: their rates, the cost of scoring, and the ways of stepping."""

import argparse

from benchmarks.transport.counters import kernel
from benchmarks.transport.physics import lists, phantom
from benchmarks.transport.speed import launches, plot, rates, scaling, sorts, techniques
from benchmarks.transport.tallies import examples, scoring, voxels
from validation import arguments

BENCHMARKS = (
    rates,
    examples,
    scoring,
    voxels,
    lists,
    phantom,
    sorts,
    techniques,
    launches,
    plot,
    scaling,
    kernel,
)


def add_options(parser: argparse.ArgumentParser) -> None:
    arguments.add_reference(parser)
    text = "the Geant4 application that is built from validation/dosimetry/geant4/"
    parser.add_argument("--slabs", type=arguments.program, help=text)
