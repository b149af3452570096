"""The steady homogeneous sphere, against its solution along rays."""

import numpy as np

from radiation import zones
from radiation.bench import RADIATION_CONSTANT, Array, Bench, Curve, Outcome, Panel, Row, size_of
from runner import Result

LIMIT = 0.01
RADII = np.sin(np.linspace(0, np.pi / 2, 1001))  # dense at the surface, where the field is steep


def mean_intensity(optical_radius: float) -> Array:
    """J / B at RADII: the mean over cosines of 1 - exp(-the optical length of the ray behind)."""
    nodes, weights = np.polynomial.legendre.leggauss(100)
    cosines = np.concatenate([nodes - 1, nodes + 1]) / 2  # at the surface there is a kink at 0
    r = RADII[:, None]
    lengths = r * cosines + np.sqrt(1 - r**2 * (1 - cosines**2))
    return np.asarray(-np.expm1(-optical_radius * lengths) @ np.tile(weights, 2) / 4)


def compare(result: Result, optical_radius: float) -> tuple[float, Curve]:
    profile = mean_intensity(optical_radius)
    exact = zones.means(
        lambda points: np.interp(np.linalg.norm(points, axis=1), RADII, profile),
        zones.vertices_of(result),
    )
    ours = result["zones/radiation_energy"] / RADIATION_CONSTANT
    error = np.average(np.abs(ours / exact - 1), weights=result["zones/volume"])
    radii = np.linalg.norm(result["zones/centre"], axis=1)
    outwards = np.argsort(radii)
    label = f"optical radius {optical_radius}"
    return float(error), Curve(label, (radii[outwards], ours[outwards]), (RADII, profile))


def run(bench: Bench) -> Outcome:
    hexahedra = f"mesh.sphere.zones={4000 if bench.quick else 100000}"
    angles = f"angles.order={6 if bench.quick else 12}"
    outcome = Outcome()
    for kind, problem, changes in (
        ("hexahedra", "homogeneous-sphere", [angles, hexahedra]),
        ("tetrahedra", "homogeneous-sphere-tetrahedra", [angles]),
    ):
        panel = Panel(kind.capitalize(), "r / R", "J / B")
        for optical_radius in (1, 10):
            result = bench.run(problem, f"material.absorption={optical_radius}", *changes)
            error, curve = compare(result, optical_radius)
            outcome.rows.append(
                Row(result, size_of(result, kind), f"J, {curve.label}", error, LIMIT)
            )
            panel.curves.append(curve)
        outcome.panels.append(panel)
    return outcome
