"""Showers of 10 GeV electrons: their rates, the cost of scoring, and the ways of stepping."""

import argparse

from benchmarks.transport.counters import kernel
from benchmarks.transport.speed import launches, plot, rates, scaling, sorts, techniques
from benchmarks.transport.tallies import examples, scoring, voxels
from validation import arguments

BENCHMARKS = (rates, examples, scoring, voxels, sorts, techniques, launches, plot, scaling, kernel)


def add_options(parser: argparse.ArgumentParser) -> None:
    arguments.add_reference(parser)
