"""The radial Dirac equation in a central potential, in Hartree's atomic units."""

import math
from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Function = TypeVar("Function", bound=Callable[..., object])

LIGHT_SPEED = 137.035999084


def compiled(function: Function) -> Function:
    """Compile with Numba, which has no type annotations."""
    return cast(Function, numba.njit(fastmath=True)(function))


def with_midpoints(radii: Array) -> Array:
    """Return the radii with their geometric means between them."""
    return np.exp(np.interp(np.arange(2 * radii.size - 1) / 2, range(radii.size), np.log(radii)))


@compiled
def integrate(kappa: int, energy: float, r: Array, rv: Array, steps: Array) -> tuple[Array, Array]:
    """Return the large and small components of the solution that grows from r[0].

    The radii come from `with_midpoints`, in either order, and `rv` is r V(r) at them. `steps` holds
    the steps in ln r, each of which is taken with the fourth-order Magnus expansion. The results
    are at every second radius. `energy` excludes the rest energy.
    """
    # The derivative by ln r is the matrix [[-kappa, upper], [lower, kappa]] times the solution.
    lower = (rv - r * energy) / LIGHT_SPEED
    upper = 2 * LIGHT_SPEED * r - lower
    large, small = np.zeros(steps.size + 1), np.zeros(steps.size + 1)
    # A small start leaves room for growth as r^|kappa|.
    (large if kappa < 0 or steps[0] < 0 else small)[0] = 10.0 ** (-5 * abs(kappa))
    for n, h in enumerate(steps):
        i, m, j = 2 * n, 2 * n + 1, 2 * n + 2
        a = -kappa * h - h * h / 12 * (upper[i] * lower[j] - upper[j] * lower[i])
        b = h / 6 * (upper[i] + 4 * upper[m] + upper[j] + h * kappa * (upper[j] - upper[i]))
        c = h / 6 * (lower[i] + 4 * lower[m] + lower[j] - h * kappa * (lower[j] - lower[i]))
        square = a * a + b * c
        root = math.sqrt(abs(square))
        if square > 0:
            even, odd = math.cosh(root), math.sinh(root) / root
        else:
            even, odd = math.cos(root), math.sin(root) / root
        large[n + 1] = even * large[n] + odd * (a * large[n] + b * small[n])
        small[n + 1] = even * small[n] + odd * (c * large[n] - a * small[n])
    return large, small
