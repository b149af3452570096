"""Tests of how electrons cross boundaries, whose answers theory gives."""

import numpy as np

from validation.dosimetry.check import Comparison, Findings, Runs, relative
from validation.dosimetry.measurements import centres
from validation.dosimetry.results import exactly
from validation.dosimetry.setup import Layer, Score, Setup

DEPOSIT = Score("deposit", "deposit", volume="slab")


def water(name: str, density: float) -> str:
    return (
        f'<material name="{name}"><MEE value="78" unit="eV"/><D value="{density}" unit="g/cm3"/>'
        '<fraction n="1" ref="G4_WATER"/></material>'
    )


def fano() -> Comparison:
    """Where every gram emits alike, every gram absorbs alike, whatever its density.

    The electrons are too slow for a density effect, and the walls are thicker than their range of
    0.084 cm. The 0.1% of the energy that leaves as bremsstrahlung is taken off the expected dose.
    """
    energy, densities = 0.3, (1, 0.001, 1)
    layers = (Layer("wall", 0.09, "first"), Layer("gas", 1), Layer("wall", 0.09, "second"))
    edges = tuple(np.geomspace(0.001, energy, 30).tolist())
    escapes = [Score(side, "photons", edges, side) for side in ("front", "back")]
    materials = water("wall", densities[0]) + water("gas", densities[1])
    scores = (DEPOSIT, *escapes)
    setup = Setup(
        "fano-cavity", "e-", energy, layers, scores, 3e7, 0, (), materials, uniform_source=densities
    )

    def compare(ours: Runs, _: Runs) -> Findings:
        found = ours[setup.name].scores
        escaped = sum(float(found[side.name].mean @ centres(edges)) for side in escapes)
        masses = [d * layer.thickness for d, layer in zip(densities, layers, strict=True)]
        expected = exactly((energy - escaped) * masses[1] / sum(masses))
        return Findings([relative("cavity's dose", found["deposit"], expected, 0.003, "theory")])

    return Comparison(setup.name, [setup], compare)


def layered(element: str, thickness: float) -> Comparison:
    """Cutting a slab changes nothing."""
    name = f"layers-{element}-1MeV"
    whole, cut = (
        Setup(
            f"{name}-{n}",
            "e-",
            1,
            (Layer(f"G4_{element}", thickness / n, copies=n),),
            (DEPOSIT,),
            2e6,
        )
        for n in (1, 100)
    )

    def compare(ours: Runs, _: Runs) -> Findings:
        doses = [ours[setup.name].scores["deposit"] for setup in (cut, whole)]
        return Findings([relative("dose in 100 layers", doses[0], doses[1], 0.005, "one layer")])

    return Comparison(name, [whole, cut], compare)


def comparisons() -> list[Comparison]:
    return [fano(), layered("Al", 0.06), layered("Au", 0.005)]
