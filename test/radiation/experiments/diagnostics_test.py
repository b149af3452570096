"""Probes, the flows through boundaries, regions' energies, flux, heating and detectors."""

import numpy as np
from numpy.testing import assert_allclose

from runs import CUBE, GROUPS, SLAB, A, C, Case, exponential_integral

EVERYTHING = (
    GROUPS,
    "material.name=gas",
    "material.1={name='wall', region={min='0.5 0 0 cm', max='1 1 1 cm'}, heat_capacity=0.05}",
    "probe=[{name='deep', position='0.6 0.5 0.9 cm'}, {name='corner', position='0 0 0 cm'}]",
    "detector=[{name='camera', direction=[3,1,2], pixels=[9,7], band='0.5 5 keV'}]",
    "output={flux=true, heating=true, boundary_spectra=true, snapshots='0 0.02 ns'}",
)
BALL = """
solver = "radiation"
mesh.box = { zones = [8, 8, 8], size = "1 1 1 cm" }
angles.order = 2
[[material]]
absorption = 1.5
temperature = "1 keV"
"""


class Histories(Case):
    def test_the_parts_add_up(self) -> None:
        found = self.solve(CUBE, *EVERYTHING, "time.method=auto", "convergence.tolerance=1e-6")
        for flow in ("inflow", "outflow"):
            sides = [
                found[f"history/boundaries/{axis}{sign}/{flow}"] for axis in "xyz" for sign in "-+"
            ]
            assert_allclose(sum(sides), found[f"history/{flow}_energy"], 1e-12)
            assert_allclose(sides[2], 0)  # a mirror
            assert_allclose(found[f"history/boundaries/x-/{flow}_spectrum"].sum(axis=1), sides[0])
        assert_allclose(found["history/boundaries/x-/inflow"], 0.02 * A * C / 4)

        x, volume = found["zones/centre"][:, 0], found["zones/volume"]
        for name, zones, capacity in (("gas", x < 0.5, 0.02), ("wall", x > 0.5, 0.05)):
            for row, group in enumerate(("snapshots/1", "zones")):
                energies = {
                    "material": capacity * found[f"{group}/temperature"],
                    "radiation": found[f"{group}/radiation_energy"],
                }
                for kind, energy in energies.items():
                    assert_allclose(
                        found[f"history/regions/{name}/{kind}_energy"][row],
                        (volume * energy)[zones].sum(),
                    )
        for name, zone in (("deep", 2 + 4 + 24), ("corner", 0)):
            for field in ("temperature", "radiation_energy", "radiation_temperature"):
                expected = [found[f"{group}/{field}"][zone] for group in ("snapshots/1", "zones")]
                assert_allclose(found[f"history/probes/{name}/{field}"], expected)

    def test_ranks_streaming_and_a_restart_change_nothing(self) -> None:
        longer = "time.end=0.08 ns"
        expected = self.solve(CUBE, *EVERYTHING, longer)
        changes = (*EVERYTHING, "checkpoint.keep=true", "sweep.mode=streamed")
        self.solve(CUBE, *changes, "time.end=0.06 ns", ranks=2)
        self.check_same(self.solve(CUBE, *changes, longer, ranks=3, restart=True), expected)

    def test_a_meshs_regions_and_boundaries_have_theirs(self) -> None:
        self.write(
            "one.msh",
            '$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n2\n2 1 "in/out"\n3 2 "core"\n'
            "$EndPhysicalNames\n$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 0 1 0\n4 0 0 1\n$EndNodes\n"
            "$Elements\n2\n1 2 2 1 1 1 2 3\n2 4 2 2 1 1 2 3 4\n$EndElements\n",
        )
        found = self.solve(CUBE, "mesh={file='one.msh'}", "boundary={default={flux=3}}")
        assert_allclose(found["history/boundaries/in_out/inflow"], 3 * 0.5 * 0.02)
        assert_allclose(
            found["history/regions/core/material_energy"], found["history/material_energy"]
        )


class Fields(Case):
    def test_an_emitting_slab_has_the_exact_flux_and_cooling(self) -> None:
        slab = SLAB + "absorption = 2\ntemperature = '1 keV'"
        fields = ("output={flux=true, heating=true}", "angles.polar=24")
        steady = self.solve(slab, *fields)
        depths = 2 * steady["zones/centre"][4:-4, 2]
        e2, e3 = (np.array([exponential_integral(n, depth) for depth in depths]) for n in (2, 3))
        assert_allclose(
            steady["zones/flux"][4:-4],
            np.outer(A * C / 2 * (e3[::-1] - e3), [0, 0, 1]),
            1e-3,
            1e-12,
        )
        assert_allclose(steady["zones/heating"][4:-4], -A * C * (e2 + e2[::-1]), 2e-3)

        later = self.solve(
            slab,
            *fields,
            "material.heat_capacity=1e5",
            "time={end='2 ns', step='1 ns'}",
            "sweep.precision=single",
        )
        for name in ("zones/flux", "zones/heating"):
            assert_allclose(later[name], steady[name], 1e-3, 1e-7)


class Detectors(Case):
    def test_each_pixel_has_the_emission_along_its_chord(self) -> None:
        found = self.solve(BALL, "detector={name='d', direction=[1,1,0], pixels=[10,2]}")
        edges = found["detectors/d/column_edges"]
        chords = 2**0.5 - np.abs(edges[1:] + edges[:-1])
        assert_allclose(
            found["detectors/d/image"][0, 1], -A * C / (4 * np.pi) * np.expm1(-1.5 * chords), 1e-5
        )
        assert_allclose(found["detectors/d/spectrum"], found["detectors/d/image"].mean() * 2**0.5)

    def test_mirrors_are_unfolded(self) -> None:
        view = "detector={name='d', direction=[1,2,3], pixels=[12,12]}"
        axis = "{edges='-1 1 cm', zones=[4]}"
        matter = (view, "material.scattering=2", "material.temperature=1 - r / 2")
        whole = self.solve(BALL, *matter, f"mesh.box={{x={axis}, y={axis}, z={axis}}}")
        mirrors = [f"boundary.{each}-=reflecting" for each in "xyz"]
        octant = self.solve(BALL, *matter, "mesh.box.zones=[2,2,2]", *mirrors)
        assert_allclose(octant["detectors/d/image"], whole["detectors/d/image"], 1e-4)

    def test_a_wall_shines_through_cold_matter(self) -> None:
        view = "detector={name='d', direction=[0,0,1], pixels=[1,1]}"
        for wall, emissivity in (
            ("temperature='1 keV'", 1),
            ("temperature='1 keV', albedo=0.3", 0.7),
        ):
            found = self.solve(
                SLAB + "absorption = 2", view, f"boundary.z-={{{wall}}}", "angles.polar=32"
            )
            assert_allclose(
                found["detectors/d/image"], emissivity * A * C / (4 * np.pi) * np.exp(-2), 1e-3
            )

    def test_a_grey_atmosphere_is_darker_at_its_limb(self) -> None:
        """Milne's problem: the normal intensity is H(1) sqrt(3) / 4 of the flux over pi."""
        found = self.solve(
            SLAB + "scattering = 20",
            "mesh.box={zones=[1,1,100], size='1 1 1 cm', grading=[1,1,0.02]}",
            "boundary.z-={flux=1}",
            "detector={name='d', direction=[0,0,1], pixels=[1,1]}",
        )
        flux = found["history/boundaries/z+/outflow"][0]
        assert_allclose(found["detectors/d/image"], 2.9078 * 3**0.5 / 4 * flux / np.pi, 1e-3)


class Faults(Case):
    def test_faults(self) -> None:
        probe = "{name='a', position='0 0 0 cm'}"
        for message, change in (
            ("is outside the mesh", "probe={name='a', position='0 0 1.01 cm'}"),
            ("is used twice", f"probe=[{probe}, {probe}]"),
            ("cannot name a group", "material.name=a/b"),
            ("do not unfold", "detector={name='d', direction=[1,0,1]}"),
            ("along the line of sight", "detector={name='d', direction=[0,0,1], up=[0,0,2]}"),
            ("two whole numbers", "detector={name='d', direction=[0,0,1], pixels=[0,1]}"),
            ("a problem with groups", "detector={name='d', direction=[0,0,1], band='1 2 keV'}"),
        ):
            self.refuses(message, SLAB, change)
