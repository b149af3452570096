"""The package on the results that earlier releases wrote."""

import h5py

from fluence_analysis import Result, load
from support import INPUTS, Case


class FirstFormat(Case):
    version = 1

    def stored(self, solver: str) -> Result:
        return load(INPUTS.parent / f"test/formats/{self.version}/{solver}.h5")

    def test_every_dataset_is_loaded_with_its_units(self) -> None:
        for solver in ("transport", "radiation"):
            result = self.stored(solver)
            self.assertEqual(
                (result.solver, result.attributes["format_version"]), (solver, self.version)
            )
            with h5py.File(result.path) as file:
                names: list[str] = []
                file.visit(names.append)
                names = [name for name in names if not name.startswith("restart/")]
                stored = [name for name in names if isinstance(file[name], h5py.Dataset)]
            self.assertEqual(list(result.datasets), stored)
            self.assertTrue(all(each.units for each in result.datasets.values()))
            self.command("report", result.path, "-o", self.folder / "report.html")

    def test_the_numbers_are_those_of_the_inputs(self) -> None:
        showers = self.stored("transport")
        positron = 30 + 2 * 0.51099895
        in_iron = showers.numbers("tallies/events/iron/energy_deposit", 24)
        positrons = int((in_iron > 0).sum())
        self.assertAlmostEqual(in_iron.sum(), positrons * positron, 5)
        total = positrons * positron + (24 - positrons) * 50
        self.assertAlmostEqual(showers.number("tallies/energy/deposited"), total, 5)
        slab = self.stored("radiation")
        self.assertAlmostEqual(slab.numbers("zones/volume", 12).sum(), 0.003)
        self.assertAlmostEqual(slab.number("initial/material_energy"), 0.003 * 0.03 * 0.1)


class SecondFormat(FirstFormat):
    version = 2
