"""Runs and solvers: their results, faults, threads and ranks."""

import contextlib
import importlib.util
import io
import os
import signal
import sys
import threading
import unittest
import warnings

import numpy as np
from cases import FAST, RADIATION, TRANSPORT, Case

import fluence

GROUPS = """
import sys, fluence
from mpi4py import MPI
part = MPI.COMM_WORLD.Split(min(MPI.COMM_WORLD.rank, 1))
result = fluence.run(sys.argv[1], {"physics.list": "fast"}, comm=part)
assert result.attributes["ranks"] == part.size
deposits = MPI.COMM_WORLD.allgather(result.number("tallies/energy/deposited"))
assert len(set(deposits)) == 1 and deposits[0] > 0
"""


class Runs(Case):
    def test_a_run_is_the_command_lines(self) -> None:
        changes = ["--set=physics.list=fast", "--set=tallies.cells.0.per_event=true"]
        self.launch(os.environ["FLUENCE"], "run", TRANSPORT, "-o", "out.h5", *changes)
        result = fluence.run(TRANSPORT, FAST | {"tallies.cells.0.per_event": True})
        self.same_tallies(result, fluence.load(self.folder / "out.h5"))
        self.assertEqual(result.attributes["backend"], fluence.backend)
        self.assertEqual(len(fluence.Events(result)[:].totals()), 24)

        result.save(self.folder / "saved.h5")
        more = ["-o", "saved.h5", "--restart", "--set=run.events=25", *changes]
        self.assertIn("Continuing", self.launch(os.environ["FLUENCE"], "run", TRANSPORT, *more))

    def test_a_dict_is_as_its_file(self) -> None:
        problem = {
            "solver": "radiation",
            "mesh": {"box": {"zones": np.array([6, 2, 1]), "size": "0.3 0.1 0.1 cm"}},
            "angles.order": np.int64(2),
            "groups": {"bounds": "0.1 1 10 keV"},
            "material": [
                {
                    "absorption": {"table": RADIATION.with_name("opacity.csv")},
                    "heat_capacity": np.float64(0.03),
                    "temperature": "0.1 keV",
                }
            ],
            "boundary": {"default": "reflecting", "x-": {"temperature": "1 keV"}, "x+": "vacuum"},
            "time": {"end": "0.03 ns", "step": "0.01 ns"},
            "convergence": {"tolerance": 1e-9},
            "output": {"snapshots": "0.01 ns"},
        }
        found, expected = (fluence.run(each)["zones/temperature"] for each in (problem, RADIATION))
        np.testing.assert_allclose(found.values, expected.values, rtol=1e-12)

    def test_bad_input_has_the_command_lines_message(self) -> None:
        message = self.launch(
            os.environ["FLUENCE"], "run", TRANSPORT, "--set=run.evnts=3", status=2
        )
        for call in (fluence.run, fluence.validate, fluence.transport.Solver):
            with self.assertRaises(fluence.BadInput) as caught:
                call(TRANSPORT, {"run.evnts": 3})
            self.assertEqual(f"fluence: error: {caught.exception}\n", message)
        self.assertRaisesRegex(ValueError, "cannot open", fluence.run, "absent.toml")
        self.assertRaisesRegex(ValueError, "run.seed: None", fluence.run, {"run": {"seed": None}})

    def test_progress_is_shown_only_on_request(self) -> None:
        for progress, is_shown in ((None, False), (True, True)):
            with contextlib.redirect_stdout(io.StringIO()) as screen:
                fluence.run(RADIATION, progress=progress)
            self.assertEqual("\r100.0%" in screen.getvalue(), is_shown)
        self.assertRaises(ZeroDivisionError, fluence.run, RADIATION, progress=lambda done: done / 0)

    def test_another_thread_can_press_ctrl_c(self) -> None:
        solver = fluence.transport.Solver(TRANSPORT, FAST | {"tallies": {}})
        self.addCleanup(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
        self.assertRaises(KeyboardInterrupt, solver.run, 1e10)
        self.assertEqual(solver.run(2).number("counters/events"), 2)

    def test_primaries_come_from_arrays(self) -> None:
        solver = fluence.transport.Solver(TRANSPORT, FAST | {"tallies.cells.0.per_event": True})
        where = {"position": [[-200, 0, 0], [200, 0, 1], [200, 2, 0]], "direction": [2, 0, 0]}
        result = solver.run_primaries(["e-", "gamma", "e+"], [40, 41, 42], **where, event=[7, 7, 3])
        primaries = fluence.Events(result)[:].primaries
        self.assertEqual(primaries["offsets"].tolist(), [0, 2, 3])
        self.assertEqual(primaries["particle"].tolist(), [11, 22, -11])
        self.assertEqual(primaries["energy"].tolist(), [40, 41, 42])
        self.assertEqual(primaries["position"].tolist(), where["position"])

        for particle, energy, event, message in (
            ("proton", 1, None, "primary 0: its particle"),
            (22, [1, 2], None, "do not fit"),
            (22, 1, [0], "do not fit"),
            (22, 1, [0, 1, 0], "not together"),
        ):
            with self.assertRaisesRegex(fluence.BadInput, message):
                solver.run_primaries(particle, energy, **where, event=event)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            solver.run_primaries(22, 0.1, **where)
        self.assertEqual([each.filename for each in caught], [__file__])

    @unittest.skipUnless(importlib.util.find_spec("mpi4py"), "this Python has no mpi4py")
    def test_groups_of_ranks_agree(self) -> None:
        python = [sys.executable, "-B", "-m", "mpi4py", "-c", GROUPS]
        self.launch(os.environ["MPIEXEC"], "-n", 3, *python, TRANSPORT)
