"""Self-consistent electron densities of free atoms, from the Dirac equation.

Exchange is local, with Perdew and Zunger's self-interaction correction, which gives densities close
to Dirac-Fock ones.
"""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicSpline

from dirac import LIGHT_SPEED, Array, compiled, integrate, with_midpoints

STEP = 0.025
RADII = np.exp(np.arange(np.log(1e-10), np.log(60), STEP))

# Ground states that depart from Madelung's order: electrons move from one (n, l) to another.
MOVED = {
    **dict.fromkeys((24, 29), ((4, 0), (3, 2), 1)),
    **dict.fromkeys((41, 42, 44, 45, 47), ((5, 0), (4, 2), 1)),
    46: ((5, 0), (4, 2), 2),
    **dict.fromkeys((57, 58, 64), ((4, 3), (5, 2), 1)),
    **dict.fromkeys((78, 79), ((6, 0), (5, 2), 1)),
    **dict.fromkeys((89, 91, 92, 93, 96), ((5, 3), (6, 2), 1)),
    90: ((5, 3), (6, 2), 2),
}


@dataclass
class Atom:
    """Functions of RADII."""

    density: Array  # electrons per unit volume
    charge: Array  # r times the electrostatic potential: Z at the nucleus, and 0 far away


def occupations(z: int) -> dict[tuple[int, int], float]:
    """Return the electrons in each (n, kappa). An open shell is filled evenly."""
    order = sorted(((n, ell) for n in range(1, 8) for ell in range(n)), key=lambda s: (sum(s), s))
    shells: dict[tuple[int, int], int] = {}
    for n, ell in order:
        shells[n, ell] = min(4 * ell + 2, z - sum(shells.values()))
    if z in MOVED:
        source, target, count = MOVED[z]
        shells[source] -= count
        shells[target] += count
    return {
        (n, kappa): count * abs(kappa) / (2 * ell + 1)
        for (n, ell), count in shells.items()
        for kappa in (ell, -ell - 1)
        if count and kappa
    }


@compiled
def bound_state(n: int, kappa: int, energy: float, r: Array, rv: Array) -> tuple[float, Array]:
    """Return an orbital's energy and its probability per unit radius, from a guessed energy."""
    ell = kappa if kappa > 0 else -kappa - 1
    radii, potential = r[::2], rv[::2] / r[::2]
    steps = np.full(radii.size, STEP)
    low, high = -(rv[0] ** 2), 0.0
    for _ in range(200):
        allowed = np.nonzero(energy > potential + ell * (ell + 1) / (2 * radii**2))[0]
        turn = min(allowed[-1], radii.size - 3) if allowed.size else 1
        large, small = integrate(kappa, energy, r[: 2 * turn + 1], rv[: 2 * turn + 1], steps[:turn])
        excess = np.sum(large[1:] * large[:-1] < 0) - (n - ell - 1) if allowed.size else -1
        change = -1e30 * excess  # with the wrong number of nodes, bisect
        if not excess:
            far = min(np.searchsorted(radii, radii[turn] + 40 / np.sqrt(-energy)), radii.size - 1)
            inward = np.arange(2 * far, 2 * turn - 1, -1)
            tail_large, tail_small = integrate(
                kappa, energy, r[inward], rv[inward], -steps[turn:far]
            )
            radial = np.zeros(radii.size)
            radial[turn : far + 1] = ((tail_large**2 + tail_small**2) / tail_large[-1] ** 2)[::-1]
            radial[: turn + 1] = (large**2 + small**2) / large[-1] ** 2
            norm = np.sum(radial * radii) * STEP
            change = LIGHT_SPEED * (small[-1] / large[-1] - tail_small[-1] / tail_large[-1]) / norm
            if abs(change) < -1e-7 * energy:
                return energy, radial / norm
        low, high = (energy, high) if change > 0 else (low, energy)
        energy = energy + change if low < energy + change < high else (low + high) / 2
    raise RuntimeError("an orbital's energy did not converge")


def missing_charge(radial: Array) -> Array:
    """Return the number of electrons less r times their potential, for each row of `radial`."""

    def beyond(values: Array) -> Array:
        x = -np.log(RADII[::-1])
        return np.asarray(CubicSpline(x, values[:, ::-1], axis=1).antiderivative()(x)[:, ::-1])

    return np.asarray(beyond(radial * RADII) - RADII * beyond(radial))


def exchange(radial: Array) -> Array:
    """Return r times the exchange potential of these electrons of one spin per unit radius."""
    return np.asarray(-np.cbrt(1.5 / np.pi**2 * radial * RADII))


def solve_atom(z: int) -> Atom:
    """Return the ground state."""
    electrons = occupations(z)
    counts = np.array(list(electrons.values()))
    energies = [-0.2 * (z / n) ** 2 for n, _ in electrons]
    r = with_midpoints(RADII)
    # Each orbital has a row of its own in these.
    rv = np.tile(-1 - (z - 1) / (1 + 0.6 * RADII * np.cbrt(z)) ** 2, (counts.size, 1))
    orbitals = np.zeros_like(rv)
    for _ in range(300):
        fine = np.ascontiguousarray(CubicSpline(np.log(RADII), rv, axis=1)(np.log(r)))
        for i, shell in enumerate(electrons):
            energies[i], orbitals[i] = bound_state(*shell, energies[i], r, fine[i])
        radial, missing = counts @ orbitals, missing_charge(orbitals)
        atom = Atom(radial / (4 * np.pi * RADII**2), counts @ missing)
        # Half of the electrons share an orbital's spin, and at least the orbital itself does.
        others = exchange(np.maximum(radial / 2, orbitals)) - exchange(orbitals)
        change = others - atom.charge - (1 - missing) - rv
        if np.max(np.sum(np.abs(change) * orbitals * RADII, axis=1)) * STEP < 1e-4:
            return atom
        rv += 0.3 * change
    raise RuntimeError(f"the potential of Z = {z} did not converge")
