"""Meshes of the unit cube, ball and cylinder, written as Gmsh files."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from validation.radiation.bench import Array
from validation.radiation.zones import CORNERS

# Six tetrahedra about the diagonal from corner 0 to corner 6. Neighbours' faces match.
SPLIT = [(0, a, b, 6) for a, b in itertools.pairwise((1, 2, 3, 7, 4, 5, 1))]
PRISMS = [(0, 1, 2, 4, 5, 6), (0, 2, 3, 4, 6, 7)]
# Each is anticlockwise, seen from inside.
FACES = [(0, 1, 2, 3), (7, 6, 5, 4), (0, 4, 5, 1), (1, 5, 6, 2), (2, 6, 7, 3), (3, 7, 4, 0)]
GMSH_TYPES = {4: 4, 5: 7, 6: 6, 8: 5}  # by the number of nodes


@dataclass(frozen=True)
class Mesh:
    nodes: Array
    zones: Array

    @property
    def vertices(self) -> Array:
        return np.asarray(self.nodes[self.zones])

    def write(self, path: Path, as_regions: bool = False) -> None:
        """As MSH 2.2, with each zone a region named by its number from 1, or all in region 1."""
        kind = GMSH_TYPES[self.zones.shape[1]]
        lines = ["$MeshFormat", "2.2 0 8", "$EndMeshFormat", "$Nodes", str(len(self.nodes))]
        lines += [f"{i} {x!r} {y!r} {z!r}" for i, (x, y, z) in enumerate(self.nodes.tolist(), 1)]
        lines += ["$EndNodes", "$Elements", str(len(self.zones))]
        for i, zone in enumerate((self.zones + 1).tolist(), 1):
            lines.append(" ".join(map(str, (i, kind, 2, i if as_regions else 1, 1, *zone))))
        path.write_text("\n".join([*lines, "$EndElements", ""]))


def hexahedra(nx: int, ny: int, nz: int) -> Mesh:
    counts = np.array([nx, ny, nz])
    nodes = np.indices((nx + 1, ny + 1, nz + 1)).reshape(3, -1).T / counts
    corners = np.indices((nx, ny, nz)).reshape(3, -1).T[:, None] + CORNERS
    return Mesh(nodes, corners @ np.array([(ny + 1) * (nz + 1), nz + 1, 1]))


def distorted(mesh: Mesh) -> Mesh:
    """Moves the inner nodes smoothly. Faces warp, and grid lines turn by up to 20 degrees."""
    bump = np.sin(2 * np.pi * mesh.nodes).prod(axis=1, keepdims=True)
    return Mesh(mesh.nodes + bump * np.array([0.04, -0.03, 0.02]), mesh.zones)


def pyramids(mesh: Mesh) -> Mesh:
    """Six for each hexahedron, about its centre."""
    apexes = len(mesh.nodes) + np.arange(len(mesh.zones)).repeat(len(FACES))
    zones = np.column_stack([mesh.zones[:, FACES].reshape(-1, 4), apexes])
    return Mesh(np.concatenate([mesh.nodes, mesh.vertices.mean(axis=1)]), zones)


def cube_of(kind: str, across: int) -> Mesh:
    """`kind` is "hexahedra", "tetrahedra", "prisms" or "pyramids", perhaps after "distorted"."""
    mesh = hexahedra(across, across, across)
    if kind.startswith("distorted"):
        mesh = distorted(mesh)
    if kind.endswith("tetrahedra"):
        return Mesh(mesh.nodes, mesh.zones[:, SPLIT].reshape(-1, 4))
    if kind.endswith("prisms"):
        return Mesh(mesh.nodes, mesh.zones[:, PRISMS].reshape(-1, 6))
    return pyramids(mesh) if kind.endswith("pyramids") else mesh


def cylinder(across: int, height: float) -> Mesh:
    """Of unit radius: a box of hexahedra, with its sides made round."""
    cube = hexahedra(across, across, across)
    points = 2 * cube.nodes[:, :2] - 1
    rounded = points * np.sqrt(1 - 0.5 * points[:, ::-1] ** 2)
    return Mesh(np.column_stack([rounded, height * cube.nodes[:, 2]]), cube.zones)


def ball_of_tetrahedra(across: int) -> Mesh:
    """A cube of an even number of cells `across`, with its concentric shells made round."""
    cube = hexahedra(across, across, across)
    points = 2 * cube.nodes - 1
    # Each cell is split about its outward diagonal, so no tetrahedron lies wholly in one shell.
    mirrors = points[cube.zones].mean(axis=1) < 0
    mirrored = ((CORNERS ^ mirrors[:, None])[:, :, None] == CORNERS).all(axis=3).argmax(axis=2)
    zones = np.take_along_axis(cube.zones, mirrored, axis=1)[:, SPLIT]
    inside_out = mirrors.sum(axis=1) % 2 == 1
    zones[inside_out] = zones[inside_out][:, :, [1, 0, 2, 3]]
    lengths = np.maximum(np.linalg.norm(points, axis=1), 1 / across)  # but for the centre's
    return Mesh(points * (np.abs(points).max(axis=1) / lengths)[:, None], zones.reshape(-1, 4))
