"""The order of the spatial error, against an exact solution of the discrete-ordinates equations.

In a unit cube of mirrors, the source is 1 + w, where w = cos(kx x) cos(ky y) cos(kz z). One flight
turns a source w into a scalar flux G w, where G is the mean over the ordinates of
total / (total^2 + (k . direction)^2). So the flux is 1 / absorption + w G / (1 - scattering G).
"""

from dataclasses import dataclass

import numpy as np

from validation.radiation import meshes, zones
from validation.radiation.bench import (
    AUTO,
    UPSTREAM,
    Array,
    Bench,
    Curve,
    Outcome,
    Panel,
    Row,
    scalar_flux,
    size_of,
)
from validation.runner import Result

ABSORPTION, SCATTERING = 3, 1  # 1/cm
POLAR, AZIMUTHAL = 2, 2
LEAST_ORDER = 1.8

PROBLEM = f"""solver = "radiation"
mesh.file = "cube.msh"
angles = {{ polar = {POLAR}, azimuthal = {AZIMUTHAL} }}
boundary.default = "reflecting"
convergence.tolerance = 1e-7

[[material]]
absorption = {ABSORPTION}
scattering = {SCATTERING}
"""


@dataclass(frozen=True)
class Series:
    """Ever finer meshes of one kind."""

    kind: str
    closure: str
    counts: tuple[int, ...]  # of zones across
    least: float | None = None  # the order that is asked for


def amplitude(wave: Array) -> float:
    cosines, weights = np.polynomial.legendre.leggauss(2 * POLAR)
    azimuths = (np.arange(4 * AZIMUTHAL)[:, None] + 0.5) * np.pi / (2 * AZIMUTHAL)
    across = wave[0] * np.cos(azimuths) + wave[1] * np.sin(azimuths)
    along = across * np.sqrt(1 - cosines**2) + wave[2] * cosines
    total = ABSORPTION + SCATTERING
    flight = (total / (total**2 + along**2)).mean(axis=0) @ weights / 2
    return float(flight / (1 - SCATTERING * flight))


def solve(bench: Bench, mesh: meshes.Mesh, wave: Array, closure: str) -> tuple[Result, float]:
    """The error is relative to the flux's varying part, as any mesh gets the constant right."""
    shape = zones.means(lambda points: np.cos(wave * points).prod(axis=1), mesh.vertices)
    sources = [
        f'[[material]]\nregion = "{zone}"\nsource = {source!r}\n'
        for zone, source in enumerate((1 + shape).tolist(), 1)
    ]
    problem = bench.scratch / "cube.toml"
    problem.write_text("".join([PROBLEM, *sources]))
    mesh.write(bench.scratch / "cube.msh", as_regions=True)
    result = bench.run(problem, f"sweep.closure={closure}")
    varying = scalar_flux(result) - 1 / ABSORPTION
    return result, zones.l1_error(result, varying, amplitude(wave) * shape)


def refine(bench: Bench, series: Series) -> tuple[list[Row], Curve]:
    """The order is that between the two finest meshes."""
    label = f"{series.kind}, {series.closure}"
    rows = []
    for across in series.counts:
        if series.kind == "slab":
            mesh, wave = meshes.hexahedra(1, 1, across), np.array([0, 0, np.pi])
        else:
            mesh, wave = meshes.cube_of(series.kind, across), np.full(3, np.pi)
        result, error = solve(bench, mesh, wave, series.closure)
        rows.append(Row(result, f"{label}: {size_of(result)}", "flux, L1", error, form=".2e"))
    counts, errors = np.array(series.counts), np.array([row.value for row in rows])
    order = np.log(errors[-2] / errors[-1]) / np.log(counts[-1] / counts[-2])
    rows.append(Row(result, rows[-1].settings, "order", order, least=series.least, form=".2f"))
    return rows, Curve(f"{label}: order {order:.2f}", (counts, errors))


def slab(bench: Bench) -> Outcome:
    return Outcome(refine(bench, Series("slab", AUTO, (32, 64, 128), LEAST_ORDER))[0])


def solid(bench: Bench) -> Outcome:
    """The upstream closure is there to compare with, and is of first order."""
    coarse, fine = (3, 6, 12), (5, 10, 20)  # six zones fill a cell of the first
    chosen = [Series("distorted hexahedra", AUTO, (6, 12) if bench.quick else fine, LEAST_ORDER)]
    if bench.quick:
        chosen.append(Series("distorted pyramids", AUTO, (5, 8), LEAST_ORDER))
    else:
        chosen += [
            Series("hexahedra", AUTO, fine, LEAST_ORDER),
            Series("tetrahedra", AUTO, coarse, LEAST_ORDER),
            Series("prisms", AUTO, fine, LEAST_ORDER),
            Series("distorted prisms", AUTO, fine, LEAST_ORDER),
            Series("pyramids", AUTO, coarse, LEAST_ORDER),
            Series("distorted pyramids", AUTO, coarse, LEAST_ORDER),
            Series("hexahedra", UPSTREAM, fine),
            Series("tetrahedra", UPSTREAM, coarse),
        ]
    panel = Panel("A cosine source in a cube", "zones across", "L1 error", log_x=True, log_y=True)
    outcome = Outcome(panels=[panel])
    for series in chosen:
        rows, curve = refine(bench, series)
        outcome.rows.extend(rows[-3:])
        panel.curves.append(curve)
    return outcome
