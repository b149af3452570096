"""Lists every comparison."""

from validation.dosimetry import boundaries, measurements, slabs
from validation.dosimetry.check import Comparison


def all_comparisons() -> list[Comparison]:
    return [*slabs.comparisons(), *measurements.comparisons(), *boundaries.comparisons()]
