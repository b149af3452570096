"""Densities, tables in density, equations of state and starting fields."""

from pathlib import Path

import h5py
import numpy as np
from numpy.testing import assert_allclose

from runs import CUBE, ENDLESS, GROUPS, SLAB, A, Case

BEAM = "boundary.z-={flux=1, direction=[0,0,1]}"
RAMP = "material.density=1 + z / 5 mm"  # its square has the integral 13 / 3
ONE_STEP = "time={end='1e-6 ns', step='1e-6 ns', method='euler'}"


class Opacities(Case):
    def test_every_form_attenuates_a_beam_alike(self) -> None:
        """Each is 0.25 rho^2 / T, in 1/cm."""
        rows = [(t, rho, 25 * rho / t) for t in (100, 4000) for rho in (0.5, 2, 9)]
        self.write(
            "table.csv",
            "T [eV],rho [kg/m^3],value [m^2/kg]\n"
            + "".join(f"{t},{1e3 * rho},{v}\n" for t, rho, v in rows),
        )
        for form in (
            "0.25 * rho^2 / T",
            "0.25 * rho / T cm^2/g",
            "{table='table.csv'}",
            "{T=[0.5, 1], rho=[1, 4], values=[[0.5, 0.25], [2, 1]], unit='cm^2/g'}",
            "{T=[0.5, 1], rho='1 4 g/cc', values='0.5 0.25 8 4 /cm'}",
        ):
            with self.subTest(form):
                found = self.solve(
                    SLAB,
                    BEAM,
                    RAMP,
                    "material.temperature=0.5 keV",
                    f"material.absorption={form}",
                    "boundary.z-.flux=1e9",
                )
                passed = found["history/boundaries/z+/outflow"] / 1e9
                assert_allclose(passed, np.exp(-0.5 * 13 / 3), 3e-4)

    def test_a_table_in_three_axes_is_its_formula(self) -> None:
        rows = [
            f"{e},{t},{rho},{rho**0.5 / t / e}\n"
            for e in (1e-3, 1, 99)
            for t in (0.1, 2)
            for rho in (1, 2, 4)
        ]
        self.write("table.csv", "E,T,rho,value (cm2/g)\n" + "".join(rows))
        common = ("groups={count=3, min='0.3 keV', max='2 keV'}", RAMP)
        expected = self.solve(CUBE, *common, "material.absorption=rho^1.5 / T / E")
        self.assertGreater(len(expected["groups/bounds"]), 4)  # so the table is regrouped
        self.check_same(
            self.solve(CUBE, *common, "material.absorption={table='table.csv'}"), expected
        )


class Energies(Case):
    def test_each_zone_holds_the_energy_of_its_density(self) -> None:
        """Hammer and Rosen's gold, 3.4 MJ/g (T / 100 eV)^1.6 rho^-0.14."""
        rows = [
            f"{t},{rho},{3.4 * (t / 0.1) ** 1.6 * rho**-0.14}\n"
            for t in (0, 1e-9, 0.2, 3)
            for rho in (0.1, 19)
        ]
        self.write("eos.csv", "T,rho,value [MJ/g]\n" + "".join(rows))
        for form in (
            "internal_energy={table='eos.csv'}",
            "heat_capacity=0.0544 * (T / 100 eV)^0.6 * rho^-0.14 GJ/g/keV",
        ):
            for density, within in ((RAMP, 1e-4), ("material.density=2 g/cm^3", 1e-9)):
                found = self.solve(
                    SLAB, ONE_STEP, density, "material.temperature=0.1 + z keV", f"material.{form}"
                )
                rho, temperature = found["zones/density"], 0.1 + found["zones/centre"][:, 2]
                energy = 3.4e-3 * (temperature / 0.1) ** 1.6 * rho**0.86
                assert_allclose(found["initial/material_energy"], energy.mean(), within)

    def test_matter_settles_where_its_table_says(self) -> None:
        found = self.solve(
            ENDLESS + "absorption = '50 cm^2/g'\ndensity = 2\ntemperature = '0.1 keV'",
            "material.internal_energy={T=[0.1, 0.4, 0.5, 2], values='1 2 9 12 MJ/g'}",
            f"material.radiation_temperature={((2 * 8e-3 + A * 0.5**4) / A) ** 0.25} keV",
            "time={end='1 ns', step='1 ns'}",
        )
        assert_allclose(found["zones/temperature"], 0.5, 1e-5)


class StartingFields(Case):
    FIELDS = (
        "material.temperature=0.2 + 0.3 * exp(-(r / 7 mm)^2)",
        "material.radiation_temperature=300 + 400 * x * y eV",
        RAMP,
        "material.heat_capacity=0.01 GJ/g/keV",
        "output.snapshots=0 ns",
    )

    def test_formulas_hold_at_the_centroids(self) -> None:
        found = self.solve(CUBE, GROUPS, *self.FIELDS)
        x, y, z = found["zones/centre"].T
        assert_allclose(
            found["snapshots/0/temperature"], 0.2 + 0.3 * np.exp(-(x * x + y * y + z * z) / 0.49)
        )
        assert_allclose(found["snapshots/0/radiation_temperature"], 0.3 + 0.4 * x * y)
        assert_allclose(found["zones/density"], 1 + 2 * z)
        self.check_same(
            self.solve(CUBE, GROUPS, *self.FIELDS, "sweep.mode=streamed", ranks=3), found
        )

    def test_a_flat_formula_is_its_value(self) -> None:
        self.check_same(self.solve(CUBE, "material.temperature=0.3 + 0 * x"), self.solve(CUBE))

    def test_a_run_starts_from_a_result_or_a_dataset(self) -> None:
        earlier = self.solve(CUBE, *self.FIELDS)
        (self.folder / "out.h5").rename(self.folder / "earlier.h5")
        keys = ("temperature", "radiation_temperature", "density")
        changes = [f"material.{key}={{file='earlier.h5'}}" for key in keys]
        found = self.solve(CUBE, *self.FIELDS, *changes, ranks=2)
        for name in ("material_energy", "radiation_energy"):
            assert_allclose(found[f"initial/{name}"], earlier[f"history/{name}"][-1], 1e-12)
        self.refuses("is of another mesh", CUBE, changes[0], "mesh.box.zones=[3,4,3]")
        self.refuses("the mesh has 27 zones", CUBE, changes[0], "mesh.box.zones=[3,3,3]")
        self.refuses(
            "in 'keV'", CUBE, "material.density={file='earlier.h5', field='zones/temperature'}"
        )

        with h5py.File(self.folder / "start.h5", "w") as file:
            file["hydro/Te"] = np.arange(100, 136).reshape(3, 3, 4)
        found = self.solve(
            CUBE,
            self.FIELDS[-1],
            "material.temperature={file='start.h5', field='hydro/Te', unit='eV'}",
        )
        assert_allclose(found["snapshots/0/temperature"], np.arange(100, 136) / 1e3)
        self.refuses("no dataset 'density'", CUBE, "material.density={file='start.h5'}")

    def test_a_field_comes_from_a_view_of_gmshs(self) -> None:
        data = Path(__file__).resolve().parents[1] / "mesh/data"
        problem = "solver = 'radiation'\nangles.order = 2\n[[material]]\nabsorption = 1"
        mesh = f"mesh.file='{data}/shapes-4.1-text.msh'"
        views = f"material.temperature={{unit='eV', file='{data}/views-4.1-binary.msh'"
        both = data / "view-with-mesh.msh"
        for ranks, *changes in (
            (1, f"mesh.file='{both}'", f"material.temperature={{unit='eV', file='{both}'}}"),
            (3, mesh, views + ", field='mass density'}"),
        ):
            found = self.solve(problem, *changes, ranks=int(ranks))
            assert_allclose(1e3 * found["zones/temperature"], 1 + found["zones/centre"] @ [1, 2, 4])

        self.refuses("'mass density', 'velocity'", problem, mesh, views + "}")
        self.refuses("no view 'Te'", problem, mesh, views + ", field='Te'}")
        self.refuses("has 3 components", problem, mesh, views + ", field='velocity'}")
        self.refuses("only for a mesh from a file", CUBE, views + "}")
        self.write("views.msh", "$ElementData\n0\n0\n3\n0\n1\n1\n1 5\n$EndElementData\n")
        self.refuses("no value for element", problem, mesh, "material.density={file='views.msh'}")


class Faults(Case):
    def test_faults(self) -> None:
        table = "material.absorption={T=[1], rho=[1, 2], values=[1, 2]}"
        for message, *changes in (
            ("depends on the density, and there is none", "material.absorption=2 cm^2/g"),
            ("depends on the density", "material.heat_capacity=rho"),
            ("from 1 to 2 g/cm^3, and a zone has 2.667", table, RAMP),
            ("a zone has 0.5 g/cm^3", table, "material.density=0.5"),
            ("is negative", "material.density=-1"),
            ("uses 'rho'", "material.source=rho"),
            (
                "per mass in only some groups",
                "groups.bounds=1 2 3 keV",
                "material.scattering=['1 cm2/g', 2]",
            ),
            ("comes with heat_capacity", "material.internal_energy={T=[1, 2], values=[1, 2]}"),
            (
                "falls as the temperature rises from 1 keV",
                "material.0={temperature='1 keV', internal_energy={T=[0, 1, 2], values=[0, 3, 2]}}",
            ),
        ):
            self.refuses(message, CUBE, *changes)
        self.refuses(
            "is -0.075 in the zone at 0.875", CUBE, "material.temperature=0.8 - x", ranks=2
        )
