"""Compares two runs of a case, bin by bin."""

import math
from itertools import pairwise

from validation.optical.cases import Case
from validation.optical.counts import Counts
from validation.transport.check import Check, Value


def labels_of(case: Case, quantity: str) -> list[str]:
    if quantity == "detected":
        return [""]
    spans = pairwise(case.edges()[quantity])
    if quantity == "sensors":
        return [f"{low}" if high == low + 1 else f"{low} to {high - 1}" for low, high in spans]
    return [f"{low} to {high} {'ns' if quantity == 'time' else 'nm'}" for low, high in spans]


def checks_of(case: Case, ours: Counts, theirs: Counts) -> list[Check]:
    """Our errors are taken from Geant4's spread, so that a wrong result cannot excuse itself. Bins
    in which Geant4 has nothing are left out."""
    scale = ours.primaries / theirs.primaries
    return [
        Check(
            quantity,
            label,
            Value(own.mean, other.error / math.sqrt(scale)),
            other,
            case.tolerance,
            scale,
        )
        for quantity, expected in theirs.bins.items()
        for label, own, other in zip(
            labels_of(case, quantity), ours.bins[quantity], expected, strict=True
        )
        if other.mean > 0
    ]
