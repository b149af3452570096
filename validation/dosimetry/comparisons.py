"""Lists every comparison."""

from validation.dosimetry import boundaries, measurements, showers, slabs
from validation.dosimetry.check import Comparison


def all_comparisons() -> list[Comparison]:
    return [
        each for kind in (slabs, measurements, boundaries, showers) for each in kind.comparisons()
    ]
