"""The steady homogeneous sphere, against its solution along rays."""

import itertools

import numpy as np

from validation.radiation import zones
from validation.radiation.bench import (
    AUTO,
    RADIATION_CONSTANT,
    UPSTREAM,
    Array,
    Bench,
    Curve,
    Outcome,
    Panel,
    Row,
    size_of,
)
from validation.runner import Result

LIMIT, CENTRE_LIMIT = 0.01, 0.02
RADII = np.sin(np.linspace(0, np.pi / 2, 1001))  # dense at the surface, where the field is steep


def mean_intensity(optical_radius: float) -> Array:
    """J / B at RADII: the mean over cosines of 1 - exp(-the optical length of the ray behind)."""
    nodes, weights = np.polynomial.legendre.leggauss(100)
    cosines = np.concatenate([nodes - 1, nodes + 1]) / 2  # at the surface there is a kink at 0
    r = RADII[:, None]
    lengths = r * cosines + np.sqrt(1 - r**2 * (1 - cosines**2))
    return np.asarray(-np.expm1(-optical_radius * lengths) @ np.tile(weights, 2) / 4)


def compare(result: Result, optical_radius: float) -> tuple[float, float, Curve]:
    """The mean error, and that of the zone nearest the centre."""
    profile = mean_intensity(optical_radius)
    exact = zones.means(
        lambda points: np.interp(np.linalg.norm(points, axis=1), RADII, profile),
        zones.vertices_of(result),
    )
    ours = result["zones/radiation_energy"] / RADIATION_CONSTANT
    errors = np.abs(ours / exact - 1)
    error = np.average(errors, weights=result["zones/volume"])
    radii = np.linalg.norm(result["zones/centre"], axis=1)
    outwards = np.argsort(radii)
    label = f"optical radius {optical_radius}"
    curve = Curve(label, (radii[outwards], ours[outwards]), (RADII, profile))
    return float(error), float(errors[outwards[0]]), curve


def run(bench: Bench) -> Outcome:
    angles = f"angles.order={6 if bench.quick else 8}"
    size = f"mesh.sphere.zones={6000 if bench.quick else 100000}"
    closures = (AUTO,) if bench.quick else (AUTO, UPSTREAM)
    outcome = Outcome()
    for kind, problem, changes in (
        ("hexahedra", "homogeneous-sphere", [angles, size]),
        ("tetrahedra", "homogeneous-sphere-tetrahedra", [angles]),
    ):
        panel = Panel(f"{kind.capitalize()}, {closures[0]}", "r / R", "J / B")
        for closure, optical_radius in itertools.product(closures, (1, 10)):
            absorption = f"material.absorption={optical_radius}"
            result = bench.run(problem, absorption, f"sweep.closure={closure}", *changes)
            error, central, curve = compare(result, optical_radius)
            # The upstream closure is there to compare with.
            limit, centre_limit = (None, None) if closure == UPSTREAM else (LIMIT, CENTRE_LIMIT)
            settings = f"{closure}: {size_of(result, kind)}"
            outcome.rows.append(Row(result, settings, f"J, {curve.label}", error, limit))
            outcome.rows.append(Row(result, settings, "J at the centre", central, centre_limit))
            if closure == closures[0]:
                panel.curves.append(curve)
        outcome.panels.append(panel)
    return outcome
