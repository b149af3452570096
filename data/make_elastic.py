"""Write elastic.txt, the cross sections for the elastic scattering of electrons and positrons.

The grids and the reference cross section must match elastic_scattering.cpp. Units are atomic.
"""

from collections.abc import Iterator

import numpy as np

from atom import RADII, Atom, solve_atom
from dirac import LIGHT_SPEED, Array
from partial_waves import Scattering, mott_cross_section, wave_number_squared
from table_file import ATOMIC_NUMBERS, write_table

HARTREE_EV = 27.211386245988
ENERGIES = np.geomspace(1e2, 1e7, 21) / HARTREE_EV
NODES = np.linspace(0, 1, 41)
RESOLUTION = 0.002


def angles(width: float) -> Array:
    """Return mu at the nodes, which crowd into a forward peak of this width in sin(theta / 2)."""
    low, high = np.zeros(NODES.size), np.ones(NODES.size)
    for _ in range(50):
        sine = (low + high) / 2
        even = (1 + sine - np.sqrt(1 - sine**2)) / 2
        below = (even + np.log1p(sine / width) / np.log1p(1 / width)) / 2 < NODES
        low, high = np.where(below, sine, low), np.where(below, high, sine)
    return high**2


def reference(z: int, energy: float, screening: float, mu: Array) -> Array:
    """Return the screened Rutherford dsigma/dmu, with the first Born approximation's spin term."""
    k2 = wave_number_squared(energy)
    gamma = 1 + energy / LIGHT_SPEED**2
    return np.asarray(np.pi * (z * gamma / k2 / (mu + screening)) ** 2 * (1 - mu + mu / gamma**2))


def potential(atom: Atom, charge: int, energy: float) -> Array:
    """Return r V(r), with Furness and McCarthy's exchange potential for an electron."""
    if charge > 0:
        return atom.charge
    kinetic, source = energy + atom.charge / RADII, 4 * np.pi * atom.density
    return np.asarray(-atom.charge - RADII * source / (kinetic + np.sqrt(kinetic**2 + source)) / 2)


def encode(ratios: Array) -> str:
    """Return the logarithms as whole multiples of RESOLUTION, each less the one before."""
    counts = np.rint(np.log(ratios) / RESOLUTION).astype(int)
    return " ".join(map(str, np.diff(counts, prepend=0)))


def element_lines(z: int) -> Iterator[str]:
    yield f"[{z}]"
    atom = solve_atom(z)
    for charge in (-1, 1):
        for energy in ENERGIES:
            scattering = Scattering(energy, potential(atom, charge, energy))
            width = 0.5 / scattering.k
            mu = angles(width)
            screening = (np.cbrt(z) * width) ** 2
            yield encode(scattering.cross_section(mu) / reference(z, energy, screening, mu))
        mu = np.sin(NODES[1:] * np.pi / 2) ** 2
        mott = mott_cross_section(ENERGIES[-1], charge * z, mu) / reference(z, ENERGIES[-1], 0, mu)
        yield encode(np.r_[1, mott])


def main() -> None:
    write_table(
        "elastic",
        "Elastic scattering by neutral atoms, from Dirac partial waves. See README.md.\n"
        "For each Z, electrons and then positrons: a line for each of 21 energies, one for the\n"
        "bare nucleus. The running sums of a line are 500 ln(cross section / reference).",
        (line for z in ATOMIC_NUMBERS for line in element_lines(z)),
    )


if __name__ == "__main__":
    main()
