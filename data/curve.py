"""Positive functions given at points, which are joined by straight lines on log-log axes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def log_grid(low: float, high: float, per_decade: int) -> Array:
    """Return points from `low` to `high`, both included, in equal ratios."""
    return np.geomspace(low, high, 2 + int(per_decade * np.log10(high / low)), dtype=np.float64)


@dataclass(frozen=True)
class Curve:
    """The points, in ascending order of x. Two with the same x make a jump."""

    x: Array
    y: Array

    def __call__(self, x: Array) -> Array:
        """Interpolate; beyond the ends the curve is flat."""
        y: Array = np.exp(np.interp(np.log(x), np.log(self.x), np.log(self.y)))
        return y

    def thinned(self, tolerance: float) -> "Curve":
        """Keep the jumps, and enough points to be within a relative `tolerance` of the rest."""
        u, v = np.log(self.x), np.log(self.y)

        def chord_fits(first: int, last: int) -> bool:
            span = slice(first, last + 1)
            if np.any(np.diff(u[span]) == 0):
                return False
            chord = np.interp(u[span], u[[first, last]], v[[first, last]])
            return bool(np.max(np.abs(chord - v[span])) <= tolerance)

        kept = [0]
        for i in range(1, len(u)):
            if i == len(u) - 1 or not chord_fits(kept[-1], i + 1):
                kept.append(i)
        return Curve(self.x[kept], self.y[kept])

    def lines(self) -> Iterator[str]:
        """Yield a line of text for each point."""
        return (f"{x:.6g} {y:.5g}" for x, y in zip(self.x, self.y, strict=True))
