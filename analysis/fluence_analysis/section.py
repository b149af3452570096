"""Cuts a radiation mesh with a plane, or outlines one that is 2D."""

import numpy as np

from fluence_analysis.result import Array, Result

# Each XDMF cell type as a hexahedron, some of whose nodes coincide. The first two are polygons.
AS_HEXAHEDRON = {
    4: (0, 1, 2, 2, 0, 1, 2, 2),
    5: (0, 1, 2, 3, 0, 1, 2, 3),
    6: (0, 1, 2, 2, 3, 3, 3, 3),
    7: (0, 1, 2, 3, 4, 4, 4, 4),
    9: (0, 1, 2, 3, 4, 5, 6, 7),
}
EDGE_STARTS = (0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3)
EDGE_ENDS = (1, 2, 3, 0, 5, 6, 7, 4, 4, 5, 6, 7)


def zone_nodes(result: Result) -> Array:
    """The indices of each zone's nodes (zones x 8)."""
    topology = result.numbers("mesh/topology", None).astype(np.int64)
    starts, at = [], 0
    while at < len(topology) and (order := AS_HEXAHEDRON.get(topology[at])):
        starts.append(at)
        at += order[-1] + 2
    if at != len(topology) or len(starts) != len(result.numbers("zones/volume", None)):
        raise result.damaged("mesh/topology does not list the zones")
    first = np.array(starts, dtype=np.int64)
    nodes = np.empty((len(first), 8), dtype=np.int64)
    for cell_type, order in AS_HEXAHEDRON.items():
        alike = topology[first] == cell_type
        nodes[alike] = topology[first[alike, None] + 1 + np.array(order)]
    if np.any((nodes < 0) | (nodes >= len(result.positions("mesh/nodes")))):
        raise result.damaged("mesh/topology names nodes that do not exist")
    return nodes


def polygons(result: Result) -> Array:
    """The outlines of a 2D mesh's zones (zones x 4 x 2)."""
    return np.asarray(result.positions("mesh/nodes")[zone_nodes(result)[:, :4], :2])


def section(result: Result, normal: int, at: float) -> tuple[Array, Array]:
    """The zones that a plane cuts, and their outlines in its other two axes (zones x 12 x 2).

    A plane along a face takes the zone above it, unless it is the top of the mesh.
    """
    points = result.positions("mesh/nodes")
    height = points[:, normal] - at
    above = height > 0 if np.any(height > 0) else height >= 0
    nodes = zone_nodes(result)
    zones = np.flatnonzero(above[nodes].any(axis=1) & ~above[nodes].all(axis=1))
    start, end = nodes[zones][:, EDGE_STARTS], nodes[zones][:, EDGE_ENDS]

    # An edge that the plane misses repeats one that it cuts, so that all outlines are as long.
    is_cut = above[start] != above[end]
    edge = np.where(is_cut, np.arange(len(EDGE_STARTS)), is_cut.argmax(axis=1)[:, None])
    start, end = np.take_along_axis(start, edge, 1), np.take_along_axis(end, edge, 1)
    flat = np.delete(points, normal, axis=1)
    share = height[start] / (height[start] - height[end])
    corners = flat[start] + share[..., None] * (flat[end] - flat[start])

    offset = corners - corners.mean(axis=1, keepdims=True)
    by_angle = np.argsort(np.arctan2(offset[..., 1], offset[..., 0]), axis=1)
    return zones, np.take_along_axis(corners, by_angle[..., None], 1)
