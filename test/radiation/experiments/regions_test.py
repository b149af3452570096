"""Boxes of several blocks, and round regions."""

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from runs import SLAB, Case

ONE_ZONE = "{edges='0 1 cm', zones=[1]}"


def blocks(axis: str) -> str:
    return f"mesh.box={{x={ONE_ZONE}, y={ONE_ZONE}, z={axis}}}"


class Regions(Case):
    def test_each_block_has_its_own_zones_and_grading(self) -> None:
        found = self.solve(SLAB, blocks("{edges='-10 0 7 10 mm', zones=[2,3,1], grading=[1,4,1]}"))
        planes = np.array([-1, -0.5, 0, 0.1, 0.3, 0.7, 1])
        assert_allclose(found["zones/volume"], np.diff(planes))
        assert_allclose(found["zones/centre"][:, 2], (planes[1:] + planes[:-1]) / 2)

    def test_round_regions_hold_the_centroids_inside(self) -> None:
        found = self.solve(
            SLAB,
            "mesh.box={zones=[10,10,10], size='1 1 1 cm'}",
            "angles={order=2}",
            "material.1={region={radius='0.9 cm', inner_radius='5 mm'}, temperature='1 keV'}",
            "material.2={region={centre='1 1 1 cm', radius='0.3 cm'}, temperature='2 keV'}",
            "material.3={region={from='0 0 0.45 cm', to='0.61 0.61 0.45 cm', radius='0.12 cm'},"
            "temperature='3 keV'}",
        )
        centres = found["zones/centre"]
        x, y, z = centres.T
        radius = np.linalg.norm(centres, axis=1)
        expected = np.where((radius > 0.5) & (radius < 0.9), 1, 0)
        expected[np.linalg.norm(centres - 1, axis=1) < 0.3] = 2
        expected[((x - y) ** 2 / 2 + (z - 0.45) ** 2 < 0.12**2) & (x + y < 1.22)] = 3
        assert_array_equal(np.round(found["zones/temperature"]), expected)

    def test_faults(self) -> None:
        for message, change in (
            ("does not ascend", blocks("{edges='0 2 1 cm', zones=[1,1]}")),
            ("for each of the 2 blocks", blocks("{edges='0 1 2 cm', zones=[3]}")),
            ("too many zones", blocks("{edges='0 1 cm', zones=[1e12]}")),
            ("comes with blocks", f"mesh.box.x={ONE_ZONE}"),
            ("box.y is missing", f"mesh.box={{x={ONE_ZONE}}}"),
            ("leaves no room", "material.region={radius='1 cm', inner_radius='2 cm'}"),
            ("same point", "material.region={radius='1 cm', from='0 0 0 cm', to='0 0 0 cm'}"),
            ("one shape", "material.region={radius='1 cm', min='0 0 0 cm'}"),
        ):
            self.refuses(message, SLAB, change)
