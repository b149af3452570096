"""Write photoelectric.txt, rayleigh.txt, form_factor.txt and incoherent.txt from xraylib.

Energies and momenta are in keV, and cross sections in barns per atom.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import xraylib
from scipy.interpolate import PchipInterpolator

from curve import Array, Curve, log_grid
from table_file import ATOMIC_NUMBERS, write_table

PLANCK_C = 12.39841984  # h c in keV angstrom
ELECTRON_RADIUS_SQUARED = 0.07940787682  # barn

LOWEST_ENERGY = 0.1
LAST_PHOTOELECTRIC = 800.0  # the end of Elam's range
LAST_RAYLEIGH = 9999.0  # the end of the anomalous factors

# The x = sin(theta / 2) / lambda, per angstrom, at which Hubbell et al. list the form factor.
FORM_FACTOR_NODES = (
    *(0.005, 0.01, 0.015, 0.02, 0.025, 0.03, 0.04, 0.05, 0.07, 0.09, 0.1, 0.125, 0.15, 0.175),
    *(0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0),
    *(5.0, 6.0, 7.0, 8.0, 10.0, 15.0, 20.0, 50.0, 80.0, 100.0, 1e3, 1e6),
)

SHELLS = range(xraylib.K_SHELL, xraylib.Q3_SHELL + 1)
EUROPIUM = 63


def shell_cross_section(z: int, shell: int, energy: float) -> float:
    """Return Kissel's cross section of one shell, or 0 if it is closed or not listed."""
    if z == EUROPIUM and shell in (xraylib.N6_SHELL, xraylib.N7_SHELL):
        # xraylib has no edge for this 4f shell, so it is interpolated between the neighbours.
        below, above = (shell_cross_section(z + step, shell, energy) for step in (-1, 1))
        return float(np.sqrt(below * above))
    try:
        return float(xraylib.CSb_Photo_Partial(z, shell, energy))  # per electron
    except ValueError:
        return 0


def occupied_shells(z: int) -> dict[int, float]:
    """Return the number of electrons in each shell that has any."""
    electrons = {}
    for shell in SHELLS:
        try:
            electrons[shell] = float(xraylib.ElectronConfig(z, shell))
        except ValueError:
            continue
    return electrons


def edge_energies(z: int) -> list[float]:
    """Return the distinct binding energies within the table's range, in ascending order."""
    edges = set()
    for shell in occupied_shells(z):
        try:
            edges.add(float(xraylib.EdgeEnergy(z, shell)))
        except ValueError:
            continue
    return sorted(edge for edge in edges if edge > LOWEST_ENERGY)


def photoelectric(z: int) -> Curve:
    """Return the photoelectric cross section.

    Kissel's set, which resolves the structure above each edge, is sound only up to some 30 times
    the K edge and to 300 keV. Well inside those limits it fades into Elam's.
    """
    shells = occupied_shells(z)
    fade_end = min(15 * float(xraylib.EdgeEnergy(z, xraylib.K_SHELL)), 280)

    def total(energy: float) -> float:
        weight = float(np.clip(2 * (1 - energy / fade_end), 0, 1))
        elam = float(xraylib.CSb_Photo(z, energy)) if weight < 1 else 0
        if weight == 0:
            return elam
        kissel = sum(count * shell_cross_section(z, s, energy) for s, count in shells.items())
        return weight * kissel + (1 - weight) * elam

    energies: list[float] = []
    values: list[float] = []
    for low, high in pairwise([LOWEST_ENERGY, *edge_energies(z), LAST_PHOTOELECTRIC]):
        grid = log_grid(low, high, 200)
        inside = np.clip(grid, low * (1 + 1e-7), high * (1 - 1e-7))
        piece = [total(float(energy)) for energy in inside]
        # A jump of under 0.1% would be lost in the precision of the table.
        first = 1 if values and piece[0] < 1.001 * values[-1] else 0
        energies.extend(grid[first:])
        values.extend(piece[first:])
    return Curve(np.array(energies), np.array(values))


def form_factor(z: int) -> Curve:
    """Return F against the momentum transfer q = 2 h c x."""
    # Between the sparse nodes at large x, xraylib's own spline oscillates and turns negative.
    nodes = np.array([xraylib.FF_Rayl(z, x) for x in FORM_FACTOR_NODES])
    smooth = PchipInterpolator(np.log(FORM_FACTOR_NODES), np.log(nodes))
    x = log_grid(FORM_FACTOR_NODES[0], FORM_FACTOR_NODES[-1], 100)
    return Curve(2 * PLANCK_C * x, np.exp(smooth(np.log(x))))


def incoherent_function(z: int) -> Curve:
    """Return S against the momentum transfer q = 2 h c x."""
    # At the first nodes, Hubbell's table has too few digits.
    listed = [x for x in FORM_FACTOR_NODES if 0.02 <= x <= 1e3]
    nodes = np.array([min(xraylib.SF_Compt(z, x), z) for x in listed])
    smooth = PchipInterpolator(np.log(listed), np.log(nodes))
    x = log_grid(listed[0], listed[-1], 100)
    return Curve(2 * PLANCK_C * x, np.exp(smooth(np.log(x))))


def rayleigh_energies(edges: Array) -> Array:
    """Return a grid that steps over the narrow resonances within 2% of an edge."""
    beside_edges = np.outer(edges, [0.979, 1.021])
    grid = np.append(log_grid(LOWEST_ENERGY, LAST_RAYLEIGH, 100), beside_edges)
    clear = np.all(np.abs(grid[:, None] / edges - 1) > 0.02, axis=1) & (grid > LOWEST_ENERGY)
    return np.unique([LOWEST_ENERGY, *(float(f"{energy:.4g}") for energy in grid[clear])])


def lowest_m_edge(z: int) -> float:
    """Return the binding energy of the M5 shell, or 0 if the atom has none."""
    try:
        return float(xraylib.EdgeEnergy(z, xraylib.M5_SHELL))
    except ValueError:
        return 0


def rayleigh(z: int, form: Curve) -> Curve:
    """Return the Thomson cross section times |F + f' + i f''|^2, integrated over angle."""
    energies = rayleigh_energies(np.array(edge_energies(z)))
    # xraylib's f' tends to a constant, a relativistic correction to forward scattering. Applied at
    # all angles it would keep the cross section from falling, so it is taken out. Below the M edges
    # it stays: scattering is all but forward there, and f' cancels much of F.
    f1 = np.array([xraylib.Fi(z, e) for e in energies.tolist()])
    f1[energies > lowest_m_edge(z)] -= xraylib.Fi(z, LAST_RAYLEIGH)
    f2 = np.array([xraylib.Fii(z, e) for e in energies.tolist()])

    sine = log_grid(1e-7, 1, 200)  # of half the angle
    intensity = (form(2 * np.outer(energies, sine)) + f1[:, None]) ** 2 + f2[:, None] ** 2
    polarisation = 1 + (1 - 2 * sine**2) ** 2
    integral = np.trapezoid(polarisation * intensity * 4 * sine**2, np.log(sine), axis=1)
    return Curve(energies, np.asarray(np.pi * ELECTRON_RADIUS_SQUARED * integral))


def blocks(curves: dict[int, Curve], tolerance: float) -> Iterator[str]:
    """Yield each element's heading and points."""
    for z, curve in curves.items():
        yield f"[{z}]"
        yield from curve.thinned(tolerance).lines()


def main() -> None:
    absorption = {z: photoelectric(z) for z in ATOMIC_NUMBERS}
    form = {z: form_factor(z) for z in ATOMIC_NUMBERS}
    coherent = {z: rayleigh(z, form[z]) for z in ATOMIC_NUMBERS}
    write_table(
        "photoelectric",
        "Photoelectric cross sections of Kissel and of Elam et al., via xraylib. See README.md.\n"
        "For each Z, lines of energy in keV and barns per atom. An energy given twice is an edge.",
        blocks(absorption, 0.002),
    )
    write_table(
        "rayleigh",
        "Coherent cross sections, from xraylib's form and anomalous factors. See README.md.\n"
        "For each Z, lines of energy in keV and barns per atom.",
        blocks(coherent, 0.005),
    )
    write_table(
        "form_factor",
        "Atomic form factors of Hubbell et al., via xraylib. See README.md.\n"
        "For each Z, lines of momentum transfer in keV and F.",
        blocks(form, 0.003),
    )
    write_table(
        "incoherent",
        "Incoherent scattering functions of Hubbell et al., via xraylib. See README.md.\n"
        "For each Z, lines of momentum transfer in keV and S.",
        blocks({z: incoherent_function(z) for z in ATOMIC_NUMBERS}, 0.001),
    )


if __name__ == "__main__":
    main()
