"""The thick diffusion limit, on meshes that stay fixed while their zones grow opaque.

With a total opacity of 1 / eps, and an absorption and a source of eps, the flux tends to the
solution of -(1/3) laplacian(flux) + flux = 1 that is zero on the surface.
"""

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

ACROSS = 20
TERMS = 20  # of the series, along each axis
EPSILONS = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5)
CHECKED = EPSILONS[-2:]  # at the others, transport itself differs from diffusion by O(eps)

# Second-order differences on this mesh would themselves be out by about 0.3% and 1.3%.
SLAB_LIMIT, CUBE_LIMIT = 0.01, 0.02
SETTINGS = (
    ("slab", AUTO, SLAB_LIMIT),
    ("hexahedra", AUTO, CUBE_LIMIT),
    ("distorted hexahedra", AUTO, CUBE_LIMIT),
    ("tetrahedra", UPSTREAM, None),  # corner balance does not have the limit on these
    ("tetrahedra", AUTO, CUBE_LIMIT),
)


def profile(decay: Array, z: Array) -> Array:
    """Solves -u'' + decay^2 u = 3, with u = 0 at z = 0 and 1."""
    walls = (np.exp(-decay * z) + np.exp(-decay * (1 - z))) / (1 + np.exp(-decay))
    return np.asarray(3 * (1 - walls) / decay**2)


def slab_flux(points: Array) -> Array:
    return profile(np.sqrt(3), points[:, 2])


def cube_flux(points: Array) -> Array:
    """A sine series in x and y, each of whose terms is a profile in z."""
    waves = np.pi * np.arange(1, 2 * TERMS, 2)
    x, y = (4 / waves * np.sin(waves * points[:, [axis]]) for axis in (0, 1))
    depths, depth_of = np.unique(points[:, 2], return_inverse=True)  # few, on most meshes
    flux = np.zeros(len(points))
    for i, wave in enumerate(waves):
        profiles = profile(np.sqrt(3 + wave**2 + waves**2), depths[:, None])
        flux += x[:, i] * (y * profiles[depth_of]).sum(axis=1)
    return flux


def mesh_changes(bench: Bench, kind: str) -> list[str]:
    if kind == "slab":
        sides = "boundary={default='reflecting','z-'='vacuum','z+'='vacuum'}"
        return [f"mesh.box.zones={[1, 1, ACROSS]}", sides]
    path = bench.scratch / "cube.msh"
    meshes.cube_of(kind, ACROSS).write(path)
    return [f"mesh={{file='{path}'}}"]


def solve(bench: Bench, changes: list[str], eps: float) -> Result:
    material = {"absorption": eps, "scattering": 1 / eps - eps, "source": eps}
    scaled = [f"material.{key}={value}" for key, value in material.items()]
    return bench.run("diffusion-limit", *changes, *scaled)


def run(bench: Bench) -> Outcome:
    title = f"Against diffusion, with {ACROSS} zones across"
    panel = Panel(title, "ε", "L1 difference", log_x=True, log_y=True)
    outcome = Outcome(panels=[panel])
    epsilons = EPSILONS[-1:] if bench.quick else EPSILONS
    for kind, closure, limit in SETTINGS[: 2 if bench.quick else None]:
        changes = [*mesh_changes(bench, kind), f"sweep.closure={closure}"]
        results = [solve(bench, changes, eps) for eps in epsilons]
        field = slab_flux if kind == "slab" else cube_flux
        exact = zones.means(field, zones.vertices_of(results[0]))
        errors = [zones.l1_error(result, scalar_flux(result), exact) for result in results]
        label = f"{kind}, {closure}"
        outcome.rows.extend(
            Row(result, f"{label}: {size_of(result)}", f"flux, L1, ε = {eps:.0e}", error, limit)
            for eps, result, error in zip(epsilons, results, errors, strict=True)
            if eps in CHECKED
        )
        panel.curves.append(Curve(label, (np.array(epsilons), np.array(errors))))
    return outcome
