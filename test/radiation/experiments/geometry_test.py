"""RZ, spherical and xy geometry. Their accuracy is in validation/radiation/curvilinear.py."""

import numpy as np
from numpy.testing import assert_allclose

from runs import GROUPS, A, Array, C, Case, Results, exponential_integral, integral
from validation.radiation.polygons import rectangle

SPHERE = "mesh={geometry='spherical', box={zones=[24], size='1 cm'}}"
CYLINDER = "mesh={geometry='rz', box={zones=[6, 5], size='1 1 cm'}}"
RINGS = "mesh={geometry='rz', file='m.msh'}"
PLANE = "mesh={file='m.msh'}"

STEADY = """
solver = "radiation"
angles.order = 4
convergence.tolerance = 1e-10
[[material]]
"""
HOT = ("material.absorption=1", "material.temperature=1 keV")

COOLING = """
solver = "radiation"
angles.order = 4
time = { end = "0.04 ns", step = "0.02 ns", method = "euler" }
convergence.tolerance = 1e-11
output = { flux = true, heating = true }
probe = { name = "p", position = "0.31 0 0 cm" }
detector = { name = "d", direction = [1, 2, 0], pixels = [8, 8] }
[[material]]
absorption = "3 / T"
scattering = 2
heat_capacity = 0.02
temperature = "1 - r / 2"
"""


def mean_intensity(results: Results) -> Array:
    return np.asarray(results["zones/radiation_energy"] / A)


class Geometries(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("m.msh", rectangle(6, "both"))

    def test_an_oven_is_uniform(self) -> None:
        oven = "boundary.default={temperature='1 keV'}"
        shell = "mesh={geometry='spherical', box.r={edges='1 2 cm', zones=[3]}}"
        volumes = {SPHERE: 4 / 3 * np.pi, shell: 28 / 3 * np.pi, RINGS: np.pi, PLANE: 1}
        for mesh, volume in volumes.items():
            results = self.solve(STEADY, mesh, oven, "output.flux=true")
            assert_allclose(mean_intensity(results), 1, 1e-9, err_msg=mesh)
            assert_allclose(results["zones/flux"], 0, atol=1e-9, err_msg=mesh)
            assert_allclose(results["zones/volume"].sum(), volume, 1e-13, err_msg=mesh)

    def test_curved_mirrors_keep_an_equilibrium(self) -> None:
        self.write("m.msh", rectangle(4, "both", slant=0.7))
        for mesh in RINGS, SPHERE, PLANE:
            results = self.solve(STEADY, mesh, "boundary.default=reflecting", *HOT)
            assert_allclose(mean_intensity(results), 1, 1e-8, err_msg=mesh)

    def test_a_mirror_stands_for_the_other_half(self) -> None:
        whole = self.solve(STEADY, CYLINDER, "mesh.box.zones=[6, 10]", "mesh.box.size=1 2 cm", *HOT)
        half = self.solve(STEADY, CYLINDER, "boundary={'z+'='reflecting'}", *HOT)
        assert_allclose(mean_intensity(half), mean_intensity(whole)[:30], 1e-8)

    def test_xy_has_the_solution_along_its_ordinates(self) -> None:
        zones = "mesh.box={zones=[24, 24], size='1 1 cm'}"
        results = self.solve(STEADY, zones, "angles={polar=1, azimuthal=2}", *HOT)
        azimuths = np.pi / 8 * np.arange(1, 16, 2)
        along_x, along_y = np.sqrt(2 / 3) * np.cos(azimuths), np.sqrt(2 / 3) * np.sin(azimuths)
        x = (np.arange(240)[:, None] + 0.5) / 240
        behind = np.minimum((x - (along_x < 0)) / along_x, ((x - (along_y < 0)) / along_y)[:, None])
        exact = -np.expm1(-behind).reshape(24, 10, 24, -1).mean(axis=(1, 3))
        assert_allclose(mean_intensity(results), exact.ravel(), 0.01)  # it has kinks along the rays
        self.assertEqual(results["counters/angles"], 8)

    def test_a_beam_runs_down_the_axis(self) -> None:
        results = self.solve(
            STEADY,
            CYLINDER,
            "mesh.boundaries.Hole={min='0 0 cm', max='0.5 0 cm'}",
            "boundary.Hole={flux=1, direction=[0, 0, 1]}",
            "material.absorption=1",
        )
        assert_allclose(results["history/boundaries/Hole/inflow"], np.pi / 4, 1e-12)
        assert_allclose(results["history/boundaries/z+/outflow"], np.pi / 4 / np.e, 1e-3)

    def test_the_flux_carries_the_source_away(self) -> None:
        tube = (
            CYLINDER,
            "mesh.box.zones=[24, 1]",
            "boundary={default='reflecting', 'r+'='vacuum'}",
        )
        for changes, dimensions in ((SPHERE,), 3), (tube, 2):
            results = self.solve(STEADY, *changes, "material.source=1", "output.flux=true")
            exact = results["zones/centre"] * [1 / dimensions, 0, 0]
            assert_allclose(results["zones/flux"][8:], exact[8:], 5e-3, 1e-12)

    def test_detectors_see_the_whole_body(self) -> None:
        def power(mesh: str, direction: list[float], *changes: str) -> float:
            detector = f"detector={{name='d', direction={direction}, pixels=[150, 150]}}"
            results = self.solve(STEADY, mesh, detector, *changes)
            return float(results["detectors/d/spectrum"].sum()) / (A * C / (4 * np.pi))

        def chords(weight: float) -> float:
            return integral(
                lambda t: -np.expm1(-2 * np.cos(t)) * np.cos(t) * np.sin(t) ** weight, 0, np.pi / 2
            )

        assert_allclose(power(SPHERE, [1, 2, 3], *HOT), 2 * np.pi * chords(1), 2e-3)
        assert_allclose(power(RINGS, [1, 1, 0], *HOT), 2 * chords(0), 2e-3)
        assert_allclose(power(RINGS, [0, 0, 1], *HOT), np.pi * (1 - 1 / np.e), 3e-3)
        assert_allclose(power(PLANE, [1, 0, 0], *HOT), 1 - 1 / np.e, 1e-9)
        # A clear body sends its volume's emission every way.
        mirror = "boundary.top=reflecting"
        clear = power(RINGS, [1, 0, 2], mirror, f"material.source={A * C}")
        assert_allclose(clear, 2 * np.pi, 2e-3)

    def test_one_layer_is_a_slab(self) -> None:
        results = self.solve(
            STEADY,
            "mesh.box={zones=[1, 40], size='1e-3 1 cm'}",
            "angles={polar=8, azimuthal=8}",
            "boundary={'x-'='reflecting', 'x+'='reflecting'}",
            *HOT,
        )
        escaping = 1e-3 * A * C / 4 * (1 - 2 * exponential_integral(3, 1))
        assert_allclose(results["history/boundaries/y+/outflow"], escaping, 3e-3)
        self.assertLessEqual(results["history/iterations"][0], 3)

    def test_ranks_batches_and_streaming_change_nothing(self) -> None:
        streamed = ("sweep.mode=streamed", "sweep.batch_groups=5")
        for mesh in RINGS, SPHERE:
            expected = self.solve(COOLING, mesh, GROUPS)
            self.check_same(self.solve(COOLING, mesh, GROUPS, *streamed), expected)
            self.check_same(self.solve(COOLING, mesh, GROUPS, *streamed, ranks=3), expected)
        expected = self.solve(COOLING, CYLINDER)
        lagged = self.solve(COOLING, CYLINDER, "sweep.rank_boundaries=lagged", ranks=2)
        self.check_same(lagged, expected)

    def test_a_run_goes_on_from_its_checkpoint(self) -> None:
        saves = "checkpoint.keep=true"
        for mesh in RINGS, SPHERE:
            expected = self.solve(COOLING, mesh)
            self.solve(COOLING, mesh, "time.end=0.02 ns", saves)
            self.check_same(self.solve(COOLING, mesh, saves, restart=True, ranks=2), expected)
            (self.folder / "out.checkpoint").unlink()

    def test_sets_and_fields_are_in_the_meshs_coordinates(self) -> None:
        results = self.solve(
            STEADY + "temperature = 'r + 10 * z'\n[[material]]\nregion = 'lower'\nsource = 1\n"
            "[[material]]\nregion = { min = '0.5 0 cm', max = '1 1 cm' }\nscattering = 1",
            RINGS,
        )
        r, z, third = results["zones/centre"].T
        assert_allclose(results["zones/temperature"], r + 10 * z, 1e-12)
        self.assertFalse(third.any())
        lower = results["zones/volume"][z < 0.5].sum()
        assert_allclose(results["history/source_energy"], lower, 1e-12)
        self.assertEqual(len(set(zip(results["zones/material"], r > 0.5, z > 0.5, strict=True))), 4)
        self.assertEqual(results["history/boundaries/left/outflow"], 0)

    def test_faults(self) -> None:
        self.write("across.msh", rectangle(3, "triangles", start=-0.5))
        across = "mesh={geometry='rz', file='across.msh'}"
        self.refuses("has a negative radius", STEADY, across, ranks=2)
        blocks = "mesh={geometry='spherical', box.r={edges='-1 1 cm', zones=[2]}}"
        self.refuses("has a negative radius", STEADY, blocks)
        self.refuses("the mesh is 2D", STEADY, PLANE, "mesh.geometry=xyz")
        self.refuses("is not for spherical", STEADY, PLANE, "mesh.geometry=spherical")
        self.refuses("two whole numbers", STEADY, CYLINDER, "mesh.box.zones=[2, 2, 2]")
        self.refuses("names none", STEADY, CYLINDER, "boundary={'r-'='reflecting'}")
        self.refuses("no steady state", STEADY, SPHERE, "boundary={'r+'='reflecting'}")
        self.refuses("only for 3D", STEADY, CYLINDER, "sweep.closure=upstream")
        self.refuses("feed each other", STEADY, CYLINDER, "sweep.batch_angles=2")
        beam = "boundary={'z-'={flux=1, direction=[1, 0, 1]}}"
        self.refuses("not along the axis", STEADY, CYLINDER, beam)
        self.refuses("not in the plane", STEADY, CYLINDER, "probe={name='p', position='0 0 1 cm'}")
        inside = "mesh.boundaries.b={min='0.2 0.2 cm', max='0.8 0.8 cm'}"
        self.refuses("the centre of no face", STEADY, CYLINDER, inside)
        detector = "detector={name='d', direction=[1, 0, 0]}"
        self.refuses("finite body", STEADY, CYLINDER, detector, "boundary={'r+'='reflecting'}")
