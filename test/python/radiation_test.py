"""The radiation solver, as a script drives it."""

import importlib.util
import re
import unittest

import numpy as np
from cases import CHECKOUT, RADIATION, TRANSPORT, Case

import fluence
from fluence.radiation import LocalMesh, Solver

SLAB = {
    "mesh": {"geometry": "xy"},
    "angles": {"order": 2},
    "groups": {"bounds": "0.01 1 30 keV"},
    "material": [
        {"absorption": 0, "heat_capacity": 0.1, "temperature": "0 keV"},
        {"region": "foil", "absorption": 5},
    ],
    "boundary": {"default": "reflecting", "hot": {"flux": 2}},
    "time": {"end": "1 ns", "step": "0.1 ns", "method": "euler"},
}
# A square and two triangles.
ZONES = LocalMesh(
    nodes=[[0, 0], [1, 0], [2, 0], [0, 1], [1, 1], [2, 1]],
    zones=[[0, 1, 4, 3], [1, 2, 5], np.array([1, 5, 4])],
    regions={"foil": [1]},
    boundaries={"hot": [[0, 3]]},
)


class Radiation(Case):
    def test_the_steps_of_an_input_give_its_run(self) -> None:
        result, solver = fluence.run(RADIATION), Solver(RADIATION)
        for length in result["history/step"].values:
            solver.step(length)
        self.assertAlmostEqual(solver.time, result["history/time"].values[-1])
        for name in ("temperature", "radiation_energy", "centre"):
            np.testing.assert_allclose(getattr(solver, name), result[f"zones/{name}"].values, 1e-6)

    def test_fields_are_arrays_to_read_and_set(self) -> None:
        solver = Solver(SLAB, mesh=ZONES, sums_momentum=True)
        np.testing.assert_allclose(solver.volume, [1, 0.5, 0.5])
        np.testing.assert_array_equal(solver.absorption, [[0, 0], [5, 5], [0, 0]])
        solver.source = [3, 0]  # for every zone
        solver.save()
        step = solver.step(0.1)
        self.assertAlmostEqual(step.source_energy, 3 * 2 * 0.1)
        self.assertAlmostEqual(step.inflow_energy, 2 * 2 * 0.1)
        np.testing.assert_allclose(solver.energy_given, [0, step.material_energy, 0])
        self.assertGreater(solver.momentum_given[1, 0], 0)

        temperature, energy = solver.temperature, solver.radiation_energy
        solver.temperature *= 1.1
        solver.nodes = solver.nodes * [0.5, 1, 1]
        np.testing.assert_allclose(solver.temperature, 1.1 * temperature)
        np.testing.assert_allclose(solver.radiation_energy, 2 * energy)
        solver.undo()
        self.assertEqual((solver.time, solver.radiation_energy.max()), (0, 0))
        solver.time = 5
        solver.step(solver.suggested_step)
        self.assertAlmostEqual(solver.time, 5.1)

    def test_faults_are_exceptions(self) -> None:
        solver = Solver(SLAB, mesh=ZONES)
        faults = {
            "has 2 numbers; give one of 3": ("temperature", [1, 1]),
            "zone 2 has -1": ("temperature", [1, 1, -1]),
            r"shape \(2, 3\)": ("spectrum", np.ones((2, 3))),
            "cannot be set": ("volume", 1),
            "inside out": ("nodes", -solver.nodes[:, ::-1][:, 1:]),
        }
        for message, (name, values) in faults.items():
            self.assertRaisesRegex(fluence.BadInput, message, setattr, solver, name, values)
        self.assertRaises(AttributeError, setattr, solver, "temperatures", 1)
        self.assertRaisesRegex(fluence.BadInput, "solver", Solver, TRANSPORT)
        with self.assertRaisesRegex(fluence.BadInput, "whole numbers"):
            Solver(SLAB, mesh=LocalMesh(ZONES.nodes, [[0, 1, -1]]))

    @unittest.skipUnless(importlib.util.find_spec("matplotlib"), "this Python has no matplotlib")
    def test_the_tutorial_finds_the_front(self) -> None:
        (front,) = re.findall(r"at (\S+) cm", self.follow("tutorial-marshak.md", "marshak.py"))
        reference = CHECKOUT / "validation/reference/radiation/marshak_summary.csv"
        exact = np.loadtxt(reference, delimiter=",", skiprows=1)[0, 1]
        self.assertAlmostEqual(float(front), exact, delta=0.01 * exact)
        self.assertTrue((self.folder / "marshak.png").exists())
