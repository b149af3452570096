"""Walls with a given flux or spectrum, beams, and albedos."""

import numpy as np
from numpy.testing import assert_allclose

from runs import CUBE, GROUPS, SLAB, A, C, Case, exponential_integral


class Fluxes(Case):
    def test_a_flux_is_isotropic(self) -> None:
        found = self.solve(SLAB + "absorption = 1", "boundary.z-={flux='2e6 TW/cm^2'}")
        assert_allclose(found["history/inflow_energy"], 2)
        assert_allclose(
            found["history/boundaries/z+/outflow"], 4 * exponential_integral(3, 1), 4e-3
        )

    def test_a_spectrum_is_integrated_over_groups_and_steps(self) -> None:
        """A triangle from 0 to 2 keV, whose height is t in ps until it stays at 10."""
        self.write("drive.csv", "t [ps],E,value\n0,0,0\n0,1,0\n0,2,0\n10,0,0\n10,1,10\n10,2,0\n")
        found = self.solve(
            CUBE,
            "groups.bounds=0.01 0.5 1.5 4 keV",
            "time.method=auto",
            "convergence.tolerance=1e-6",
            "boundary.x-={spectrum={table='drive.csv'}}",
            "output.boundary_spectra=true",
        )
        expected = np.outer([0.15, 0.2], [0.125, 0.75, 0.125])
        assert_allclose(found["history/boundaries/x-/inflow_spectrum"], expected, 1e-10)

    def test_a_flux_stays_in_the_listed_groups(self) -> None:
        found = self.solve(
            CUBE,
            "groups.bounds=0.5 1 2 keV",
            "material.absorption=1 / E^2",
            "boundary.x+={flux=[0.1, '5 * t']}",
            "output.boundary_spectra=true",
        )
        inflow = found["history/boundaries/x+/inflow_spectrum"].sum(axis=0)
        assert_allclose(inflow[inflow > 0], [0.004, 0.004])
        assert_allclose(found["groups/bounds"][:-1][inflow > 0], [0.5, 1])


class Beams(Case):
    def test_an_oblique_beam_follows_beers_law(self) -> None:
        found = self.solve(
            SLAB + "absorption = 2",
            "boundary.z-={temperature='1 keV', direction=[3,0,4]}",
            "output.flux=true",
        )
        assert_allclose(found["history/inflow_energy"], 0.8 * A * C / 4)
        beam = A * C / 4 * np.exp(-2.5 * found["zones/centre"][:, 2])
        assert_allclose(C * found["zones/radiation_energy"], beam, 2e-3)
        assert_allclose(found["zones/flux"][:, 2], 0.8 * beam, 2e-3)

    def test_a_beam_casts_a_sharp_shadow_and_comes_back_from_a_mirror(self) -> None:
        found = self.solve(
            SLAB,
            "mesh.box.zones=[4,4,4]",
            "angles={order=2}",
            "boundary={'z-'={flux=1, direction=[0,0,1]}, 'z+'='reflecting', 'x-'='reflecting'}",
            "material.1={region={min='0 0 0.25 cm', max='0.5 0.5 0.5 cm'}, absorption=1e6}",
            ranks=2,
        )
        x, y, z = found["zones/centre"].T
        expected = np.where((x < 0.5) & (y < 0.5), z < 0.25, 2)
        assert_allclose(C * found["zones/radiation_energy"], expected, atol=1e-4)

    def test_a_scattering_half_space_reflects_as_chandrasekhar_found(self) -> None:
        """H(1) is 1.8501 for an albedo of 0.9 in one scattering."""
        found = self.solve(
            SLAB + "absorption = 3\nscattering = 27",
            "mesh.box={zones=[1,1,200], size='1 1 1 cm', grading=[1,1,100]}",
            "angles.polar=24",
            "boundary.z-={flux=1, direction=[0,0,1]}",
        )
        assert_allclose(found["history/boundaries/z-/outflow"], 1 - 1.8501 * 0.1**0.5, 1e-3)


class Albedos(Case):
    def test_grey_plates_exchange_the_textbook_power(self) -> None:
        found = self.solve(
            SLAB, "boundary.z-={temperature='1 keV', albedo=0.6}", "boundary.z+={albedo=0.9}"
        )
        assert_allclose(
            found["history/boundaries/z+/outflow"], A * C / 4 / (1 / 0.4 + 1 / 0.1 - 1), 3e-3
        )

    def test_a_beam_is_reflected_diffusely(self) -> None:
        found = self.solve(
            SLAB + "absorption = 0.5",
            "boundary.z-={flux=1, direction=[0,0,1]}",
            "boundary.z+={albedo=0.7}",
        )
        returned = 0.7 * np.exp(-0.5) * 2 * exponential_integral(3, 0.5)
        assert_allclose(found["history/boundaries/z-/outflow"], returned, 4e-3)

    def test_an_oven_of_any_albedo_is_black_inside(self) -> None:
        found = self.solve(
            SLAB,
            "mesh={sphere={zones=50, radius='1 cm'}}",
            "angles={order=4}",
            "boundary={default={temperature='2 keV', albedo=0.95}}",
        )
        assert_allclose(found["zones/radiation_temperature"], 2, 1e-5)

    def test_ranks_and_streaming_change_nothing(self) -> None:
        walls = (
            GROUPS,
            "boundary.default={albedo=0.8}",
            "boundary.z+={flux=0.01, direction=[1,1,-2]}",
        )
        self.check_same(
            self.solve(CUBE, *walls, "sweep.mode=streamed", ranks=3), self.solve(CUBE, *walls)
        )


class Faults(Case):
    def test_faults(self) -> None:
        for message, *changes in (
            ("out of range", "boundary.z-={albedo=1.1}"),
            ("comes with temperature", "boundary.z-={temperature='1 keV', flux=1}"),
            ("through none of this boundary's faces", "boundary.z-={flux=1, direction=[0,0,-1]}"),
            ("comes with a beam", "boundary.z-={flux=1, direction=[0,0,1], albedo=0.5}"),
            ("no steady state", "boundary={default={albedo=1}}"),
            ("the problem is steady", "boundary.z-={spectrum={t=[0], E=[1,2], values=[1,1]}}"),
            (
                "has 50% of its energy beyond",
                "groups.bounds=1 2 keV",
                "boundary.z-={spectrum={E=[1,3], values=[1,1]}}",
            ),
        ):
            self.refuses(message, SLAB, *changes)
