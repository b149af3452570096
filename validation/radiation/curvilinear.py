"""Spherical and RZ geometry, against solutions along rays, diffusion, and the same bodies in 3D."""

from collections.abc import Callable
from functools import partial

import numpy as np

from validation.radiation import meshes, polygons, sphere, zones
from validation.radiation.bench import (
    EULER,
    RADIATION_CONSTANT,
    Array,
    Bench,
    Curve,
    Outcome,
    Panel,
    Row,
    product_angles,
    scalar_flux,
    size_of,
)
from validation.radiation.convergence import LEAST_ORDER
from validation.runner import Result

SPHERE_LIMIT, LIMIT = 0.005, 0.01
HEIGHT = 2  # of the finite cylinder; all radii are 1
ENDLESS = "boundary={'z-'='reflecting','z+'='reflecting'}"
COOLING = (
    "groups={count=4,min='0.1 keV',max='10 keV',extend=false}",
    "material={absorption='3 / (E + T)',scattering=1,heat_capacity=0.02,temperature='1 keV'}",
    "time={end='0.06 ns',step='0.02 ns'}",
    EULER,
)

Emission = Callable[[Array, Array], Array]  # T^4, from r and z


def shells(count: int) -> str:
    return f"mesh={{geometry='spherical',box={{zones=[{count}],size='1 cm'}}}}"


def rings(across: int, along: int) -> str:
    return f"mesh={{geometry='rz',box={{zones=[{across},{along}],size='1 {HEIGHT} cm'}}}}"


def polygon_mesh(bench: Bench, kind: str, across: int, height: float = HEIGHT) -> str:
    path = bench.scratch / "rings.msh"
    path.write_text(polygons.rectangle(across, kind, height=height))
    return f"mesh={{geometry='rz',file='{path}'}}"


def solve(bench: Bench, *changes: str) -> Result:
    return bench.run("homogeneous-sphere", "material.absorption=1", *changes)


def intensity(result: Result) -> Array:
    return np.asarray(result["zones/radiation_energy"] / RADIATION_CONSTANT)


def gauss(count: int) -> tuple[Array, Array]:
    """On the interval from 0 to 1."""
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return (nodes + 1) / 2, weights / 2


def in_cylinder(points: Array, height: float, emission: Emission | None, count: int) -> Array:
    """J / B(1 keV) for a unit opacity: the mean over directions of the integral along each ray."""
    turns, weights = gauss(count)
    polar, azimuth = np.pi * turns[:, None], np.pi * (np.arange(count) + 0.5) / count
    r, z = points[:, 0, None, None], points[:, 1, None, None]
    x, y, up = np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth), np.cos(polar)
    length = (np.sqrt(1 - (r * np.sin(azimuth)) ** 2) - r * np.cos(azimuth)) / np.sin(polar)
    if np.isfinite(height):
        length = np.minimum(length, (height * (up > 0) - z) / up)
    rays = -np.expm1(-length)
    if emission:
        rays = np.zeros_like(length)
        for share, weight in zip(*gauss(10), strict=True):
            s = share * length
            rays += weight * length * np.exp(-s) * emission(np.hypot(r + s * x, s * y), z + s * up)
    return np.asarray(rays.mean(axis=2) @ (np.pi / 2 * weights * np.sin(np.pi * turns)))


def in_sphere(radii: Array) -> Array:
    """The same in a sphere, where T^4 = (1 - r^2)^2."""
    (shares, weights), r = gauss(24), radii[:, None, None]
    cosine = 2 * shares[:, None] - 1
    length = np.sqrt(1 - r**2 * (1 - cosine**2)) - r * cosine
    s = shares * length
    rays = length * np.exp(-s) * (1 - r**2 - 2 * r * s * cosine - s**2) ** 2
    return np.asarray(rays @ weights @ weights)


def ring_means(result: Result, field: zones.Field) -> Array:
    """Over the volumes of a box's zones, by a Gauss rule of 4 points."""
    corners = result["mesh/nodes"][result["mesh/topology"].reshape(-1, 5)[:, 1:]]
    low, high = corners.min(axis=1), corners.max(axis=1)
    points = [low + [u, v, 0] * (high - low) for u in gauss(2)[0] for v in gauss(2)[0]]
    radii = np.array(points)[:, :, 0]
    return np.asarray(np.average([field(each) for each in points], axis=0, weights=radii))


def homogeneous(bench: Bench) -> Outcome:
    """Each is checked in its worst zone."""
    outcome = Outcome(panels=[Panel("Homogeneous bodies", "r / R", "J / B")])
    shares, weights = gauss(4)
    for optical_radius in 1, 10:
        result = solve(bench, shells(100), "angles={}", f"material.absorption={optical_radius}")
        radii = (np.arange(100)[:, None] + shares) / 100
        profile = sphere.mean_intensity(optical_radius)
        exact = (
            (radii**2 * np.interp(radii, sphere.RADII, profile)) @ weights / (radii**2 @ weights)
        )
        label = f"sphere of optical radius {optical_radius}"
        error = np.abs(intensity(result) / exact - 1).max()
        outcome.rows.append(Row(result, size_of(result), f"J, {label}", error, SPHERE_LIMIT))
        ours = result["zones/centre"][:, 0], intensity(result)
        outcome.panels[0].curves.append(Curve(label, ours, (sphere.RADII, profile)))
    for label, height, changes in (
        ("infinite cylinder", np.inf, (rings(40, 1), ENDLESS)),
        ("finite cylinder", HEIGHT, (rings(20, 40),)),
    ):
        result = solve(bench, *changes, product_angles(12, 12))
        exact = ring_means(result, partial(in_cylinder, height=height, emission=None, count=48))
        error = np.abs(intensity(result) / exact - 1).max()
        outcome.rows.append(Row(result, size_of(result), f"J, {label}", error, LIMIT))
    return outcome


def order(bench: Bench) -> Outcome:
    """With a smooth temperature. The angles are refined with the zones."""

    def error(kind: str, across: int) -> Row:
        angles = product_angles(across // 2, across // 2)
        if kind == "shells":
            result = solve(bench, shells(across), angles, "material.temperature=sqrt(1 - r^2)")
            exact = in_sphere(result["zones/centre"][:, 0])
        else:
            mesh = (
                rings(across, across) if kind == "rectangles" else polygon_mesh(bench, kind, across)
            )
            formula = f"sqrt((1 - r^2) * z * ({HEIGHT} - z))"
            result = solve(bench, mesh, angles, f"material.temperature={formula}")
            exact = in_cylinder(
                result["zones/centre"],
                HEIGHT,
                lambda r, z: ((1 - r**2) * z * (HEIGHT - z)) ** 2,
                32,
            )
        value = zones.l1_error(result, intensity(result), exact)
        return Row(result, f"{kind}: {size_of(result)}", "J, L1", value, form=".2e")

    outcome = Outcome()
    for kind in "shells", "rectangles", "triangles", "quadrilaterals":
        coarse, fine = (error(kind, across) for across in (16, 32))
        found = np.log2(coarse.value / fine.value)
        checked = Row(fine.result, fine.settings, "order", found, least=LEAST_ORDER, form=".2f")
        outcome.rows.extend([coarse, fine, checked])
    return outcome


def diffusion(bench: Bench) -> Outcome:
    """As in diffusion_limit.py: -(1/3) laplacian(flux) + flux = 1, with a flux of 0 at r = 1."""
    eps, decay = 1e-5, np.sqrt(3)
    thick = f"material={{absorption={eps},scattering={1 / eps - eps},source={eps}}}"
    outcome = Outcome()
    for kind in "shells", "triangles", "quadrilaterals":
        if kind == "shells":
            result = solve(bench, shells(20), thick)
            r = result["zones/centre"][:, 0]
            exact = 1 - np.sinh(decay * r) / (r * np.sinh(decay))
        else:
            sides = "boundary={top='reflecting',bottom='reflecting'}"
            result = solve(bench, polygon_mesh(bench, kind, 20, 1), sides, "angles.order=4", thick)
            exact = 1 - np.i0(decay * result["zones/centre"][:, 0]) / np.i0(decay)
        error = zones.l1_error(result, scalar_flux(result), exact)
        outcome.rows.append(Row(result, f"{kind}: {size_of(result)}", "flux, L1", error, LIMIT))
    return outcome


def against_3d(bench: Bench) -> Outcome:
    """Hot bodies cool in four groups. A faceted one is compared by the share of its energy lost."""

    def lost(result: Result) -> float:
        start = result["initial/material_energy"] + result["initial/radiation_energy"]
        return float(result["history/outflow_energy"].sum() / start)

    path = bench.scratch / "cylinder.msh"
    meshes.cylinder(10 if bench.quick else 20, HEIGHT).write(path)
    outcome = Outcome()
    angles = f"angles.order={6 if bench.quick else 8}"
    for label, reduced, solid in (
        ("sphere", shells(40), f"mesh.sphere.zones={1500 if bench.quick else 10000}"),
        ("cylinder", rings(12, 24), f"mesh={{file='{path}'}}"),
    ):
        ours = solve(bench, reduced, "angles={}", *COOLING)
        theirs = solve(bench, solid, angles, *COOLING)
        settings = f"{label}: {size_of(ours)}; in 3D, {size_of(theirs)}"
        outcome.rows.append(
            Row(ours, settings, "energy lost", lost(ours) / lost(theirs) - 1, LIMIT)
        )
    return outcome
