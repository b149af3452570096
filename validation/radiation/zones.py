"""Averages exact solutions over zones, so that they compare with Fluence's zone means."""

import itertools
from collections.abc import Callable

import numpy as np

from validation.radiation.bench import Array
from validation.runner import Result

Field = Callable[[Array], Array]  # from points, as rows, to values

# The corners of a hexahedron, in the order of both Gmsh and XDMF.
CORNERS = np.array([(x, y, z) for z in (0, 1) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))])
# Tetrahedra, pyramids and prisms, by their numbers of nodes, as hexahedra with some nodes repeated.
AS_HEXAHEDRON = {
    4: [0, 1, 2, 2, 3, 3, 3, 3],
    5: [0, 1, 2, 3, 4, 4, 4, 4],
    6: [0, 1, 2, 2, 3, 4, 5, 5],
}
XDMF_NODE_COUNTS = {6: 4, 9: 8}


def vertices_of(result: Result) -> Array:
    """Zones x vertices x 3, for a mesh of only tetrahedra or only hexahedra."""
    topology = result["mesh/topology"]
    zones = topology.reshape(-1, 1 + XDMF_NODE_COUNTS[topology[0]])
    return np.asarray(result["mesh/nodes"][zones[:, 1:]])


def means(field: Field, vertices: Array) -> Array:
    """By a Gauss rule of 27 points on the trilinear map of each zone."""
    if vertices.shape[1] in AS_HEXAHEDRON:
        vertices = vertices[:, AS_HEXAHEDRON[vertices.shape[1]]]
    nodes, weights = np.polynomial.legendre.leggauss(3)
    signs = 2 * CORNERS - 1
    integrals, volumes = np.zeros(len(vertices)), np.zeros(len(vertices))
    for point in map(list, itertools.product(range(3), repeat=3)):
        factors = (1 + signs * nodes[point]) / 2
        shapes = factors.prod(axis=1)
        slopes = signs / 2 * shapes[:, None] / factors
        u, v, w = np.moveaxis(slopes.T @ vertices, 1, 0)
        volume = weights[point].prod() * (np.cross(u, v) * w).sum(axis=1)
        integrals += volume * field(shapes @ vertices)
        volumes += volume
    return integrals / volumes


def l1_error(result: Result, ours: Array, exact: Array) -> float:
    """The sum of volume x |ours - exact| over that of volume x |exact|."""
    volumes = result["zones/volume"]
    return float(volumes @ np.abs(ours - exact) / (volumes @ np.abs(exact)))
