"""Writes 2D meshes in Gmsh's format."""

import numpy as np


def rectangle(count: int, kind: str, height: float = 1, start: float = 0, slant: float = 0) -> str:
    """Of unit width, with `count` zones each way: "triangles", "quadrilaterals" or "both".

    The inner nodes are moved at random by up to a quarter of a zone, and half of the zones run
    clockwise. The sides are named, and so is the "lower" half. `slant` widens the top.
    """
    random = np.random.default_rng(count)
    points = np.stack(np.meshgrid(*2 * [np.arange(count + 1.0)]), axis=-1)
    points[1:-1, 1:-1] += random.uniform(-0.25, 0.25, (count - 1, count - 1, 2))
    points = points.reshape(-1, 2) / count
    points[:, 0] = start + points[:, 0] * (1 + slant * points[:, 1])
    points[:, 1] *= height
    tags = np.arange(1, len(points) + 1).reshape(count + 1, count + 1)
    sides = {"left": tags[:, 0], "right": tags[:, -1], "bottom": tags[0], "top": tags[-1]}
    elements = [
        (1, group, side[i : i + 2].tolist())
        for group, side in enumerate(sides.values(), 1)
        for i in range(count)
    ]
    for j, i in np.ndindex(count, count):
        corners = [tags[j, i], tags[j, i + 1], tags[j + 1, i + 1], tags[j + 1, i]]
        corners = np.roll(corners[:: random.choice([1, -1])], random.integers(4)).tolist()
        group = 5 if 2 * j < count else 6
        if kind == "quadrilaterals" or (kind == "both" and random.random() < 0.5):
            elements.append((3, group, corners))
        else:
            elements += [(2, group, corners[:3]), (2, group, [*corners[2:], corners[0]])]
    names = [f'1 {group} "{name}"' for group, name in enumerate(sides, 1)] + ['2 5 "lower"']
    sections = {
        "PhysicalNames": names,
        "Nodes": [f"{tag} {x:.17g} {y:.17g} 0" for tag, (x, y) in enumerate(points, 1)],
        "Elements": [
            f"{tag} {shape} 2 {group} {group} {' '.join(map(str, nodes))}"
            for tag, (shape, group, nodes) in enumerate(elements, 1)
        ],
    }
    return "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" + "".join(
        "\n".join([f"${name}", str(len(lines)), *lines, f"$End{name}\n"])
        for name, lines in sections.items()
    )
