"""The order of the spatial error, against an exact solution of the discrete-ordinates equations.

In a unit cube of mirrors, the source is 1 + w, where w = cos(kx x) cos(ky y) cos(kz z). One flight
turns a source w into a scalar flux G w, where G is the mean over the ordinates of
total / (total^2 + (k . direction)^2). So the flux is 1 / absorption + w G / (1 - scattering G).
"""

import numpy as np

from radiation import cube, zones
from radiation.bench import Array, Bench, Curve, Outcome, Panel, Row, scalar_flux, size_of
from runner import Result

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


def amplitude(wave: Array) -> float:
    cosines, weights = np.polynomial.legendre.leggauss(2 * POLAR)
    azimuths = (np.arange(4 * AZIMUTHAL)[:, None] + 0.5) * np.pi / (2 * AZIMUTHAL)
    across = wave[0] * np.cos(azimuths) + wave[1] * np.sin(azimuths)
    along = across * np.sqrt(1 - cosines**2) + wave[2] * cosines
    total = ABSORPTION + SCATTERING
    flight = (total / (total**2 + along**2)).mean(axis=0) @ weights / 2
    return float(flight / (1 - SCATTERING * flight))


def solve(bench: Bench, mesh: cube.Mesh, wave: Array) -> tuple[Result, float]:
    """The error is relative to the flux's varying part, as any mesh gets the constant right."""
    shape = zones.means(lambda points: np.cos(wave * points).prod(axis=1), mesh.vertices)
    sources = [
        f'[[material]]\nregion = "{zone}"\nsource = {source!r}\n'
        for zone, source in enumerate((1 + shape).tolist(), 1)
    ]
    problem = bench.scratch / "cube.toml"
    problem.write_text("".join([PROBLEM, *sources]))
    mesh.write(bench.scratch / "cube.msh")
    result = bench.run(problem)
    varying = scalar_flux(result) - 1 / ABSORPTION
    return result, zones.l1_error(result, varying, amplitude(wave) * shape)


def refine(
    bench: Bench, kind: str, meshes: dict[int, cube.Mesh], wave: Array, least: float | None
) -> tuple[list[Row], Curve]:
    """`meshes` are by their zones across. The order is that between the finest two."""
    rows = []
    for mesh in meshes.values():
        result, error = solve(bench, mesh, wave)
        rows.append(Row(result, size_of(result, kind), "flux, L1", error, form=".2e"))
    across, errors = np.array(list(meshes)), np.array([row.value for row in rows])
    order = np.log(errors[-2] / errors[-1]) / np.log(across[-1] / across[-2])
    rows.append(Row(result, rows[-1].settings, "order", order, least=least, form=".2f"))
    return rows, Curve(f"{kind}: order {order:.2f}", (across, errors))


def slab(bench: Bench) -> Outcome:
    meshes = {across: cube.hexahedra(1, 1, across) for across in (16, 32, 64, 128)}
    return Outcome(refine(bench, "zones", meshes, np.array([0, 0, np.pi]), LEAST_ORDER)[0])


def solid(bench: Bench) -> Outcome:
    panel = Panel("A cosine source in a cube", "zones across", "L1 error", log_x=True, log_y=True)
    outcome = Outcome(panels=[panel])
    for kind in cube.KINDS:
        is_split = kind == "tetrahedra"
        if is_split and bench.quick:
            continue
        counts = (4, 8, 16) if is_split else (8, 16) if bench.quick else (6, 12, 24)
        meshes = {across: cube.mesh_of(kind, across) for across in counts}
        least = None if is_split else LEAST_ORDER
        rows, curve = refine(bench, kind, meshes, np.full(3, np.pi), least)
        outcome.rows.extend(rows)
        panel.curves.append(curve)
    return outcome
