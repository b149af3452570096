"""Lists every comparison."""

from pathlib import Path

from validation.dosimetry import boundaries, measurements, showers, slabs
from validation.dosimetry.check import Comparison


def all_comparisons(reference: Path) -> list[Comparison]:
    """`reference` is the folder that holds others' detectors."""
    slab_cases = [*slabs.comparisons(), *measurements.comparisons(), *boundaries.comparisons()]
    return slab_cases + showers.comparisons(reference)
