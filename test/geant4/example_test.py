"""Tests the offload through examples/geant4. The checkout and analysis/ must be on PYTHONPATH."""

import argparse
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import h5py
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from fluence_analysis.result import Array
from validation.offload.checks import electron_checks, pion_checks
from validation.offload.summary import read_summary
from validation.transport.check import Check, made

INPUTS = Path(__file__).resolve().parents[2] / "inputs/transport"
TESTEM3 = (str(INPUTS / "testem3.gdml"), "--position=-22 0 0 cm")


class Case(unittest.TestCase):
    program: str

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.output = self.folder / "run.h5"

    def launch(self, *flags: str) -> subprocess.CompletedProcess[str]:
        command = [self.program, f"--output={self.output}", *flags]
        return subprocess.run(command, capture_output=True, text=True, timeout=200)

    def simulate(self, *flags: str) -> Path:
        done = self.launch(*flags)
        self.assertEqual(done.returncode, 0, done.stderr)
        return self.output

    def events(self, *flags: str) -> dict[str, Array]:
        with h5py.File(self.simulate(*flags), "r") as file:
            return {name: column[()] for name, column in file["events"].items()}

    def assert_balanced(self, events: dict[str, Array]) -> None:
        found = events["deposited"] + events["escaped"] + events["killed"]
        assert_allclose(found, events["source"], rtol=1e-9)

    def assert_passed(self, checks: list[Check], widest: dict[str, float]) -> None:
        """Each kind in `widest` must have a check that is made, and no looser than that."""
        self.assertEqual([check for check in made(checks) if not check.passed], [])
        for kind, limit in widest.items():
            limits = [check.limit for check in made(checks) if check.kind == kind]
            self.assertLess(min(limits, default=1), limit, kind)


class Agreement(Case):
    def test_electrons(self) -> None:
        beam = (*TESTEM3, "--energy=100 MeV", "--events=100", "--primaries=10", "--threads=2")
        off = read_summary(self.simulate(*beam, "--mode=off"))
        for hits in ("steps", "sums"):
            with self.subTest(hits):
                offload = read_summary(self.simulate(*beam, f"--hits={hits}"))
                self.assertLess(offload["imbalance"], 1e-9)
                checks = electron_checks(offload, off)
                self.assertLessEqual({"lead", "argon"}, {check.label for check in made(checks)})
                kinds = ("total deposit", "material deposit", "track length", "volume deposit")
                self.assert_passed(checks, dict.fromkeys(kinds, 0.025))

    def test_pions(self) -> None:
        beam = (*TESTEM3, "--particle=pi-", "--energy=1 GeV", "--events=2000", "--sensitive=argon")
        off = read_summary(self.simulate(*beam, "--mode=off", "--threads=2"))
        self.assertGreater(self.events(*beam, "--threads=2")["offloaded"].sum(), 0)
        checks = pion_checks(read_summary(self.output), off)
        self.assert_passed(checks, {"mean response": 0.08, "resolution": 0.08})
        # The check must notice if the offloaded showers are lost.
        killed = read_summary(self.simulate(*beam, "--mode=speed-of-light", "--threads=2"))
        self.assertFalse(pion_checks(killed, off)[0].passed)


class Events(Case):
    """Empty, tiny and huge events, mixed."""

    sizes = (0, 1, 3000, 0, 2, 1, 500, 0, 0, 30, 1)
    beam = (
        *TESTEM3,
        "--energy=10 MeV",
        f"--primaries={','.join(map(str, sizes))}",
    )

    def test_balance_and_do_not_depend_on_threads(self) -> None:
        for hits, manager in (("steps", "mt"), ("sums", "tasking")):
            with self.subTest(hits):
                flags = (*self.beam, f"--hits={hits}")
                events = self.events(*flags, f"--run-manager={manager}", "--threads=4")
                assert_array_equal(events["source"], 10 * np.array(self.sizes))
                assert_allclose(events["offloaded"], events["source"], rtol=1e-9)
                assert_allclose(events["response"], events["deposited"], rtol=1e-9)
                self.assert_balanced(events)
                for name, column in self.events(*flags, "--run-manager=serial").items():
                    assert_array_equal(column, events[name], name)

    def test_light_does_not_depend_on_threads(self) -> None:
        tank = (
            str(INPUTS / "water-tank.gdml"),
            "--optical",
            "--energy=5 MeV",
            "--primaries=40,0,1,9",
        )
        hits = []
        for flags in (("--run-manager=serial",), ("--run-manager=tasking", "--threads=3")):
            with h5py.File(self.simulate(*tank, "--events=8", *flags), "r") as file:
                self.assertEqual(file.attrs["differences"], "")
                hits.append({name: column[()] for name, column in file["photons"].items()})
        self.assertGreater(len(hits[0]["time"]), 1000)
        for name, column in hits[0].items():
            assert_array_equal(column, hits[1][name], name)

    def test_speed_of_light_kills_all(self) -> None:
        events = self.events(*self.beam, "--mode=speed-of-light", "--threads=4")
        assert_allclose(events["killed"], events["source"], rtol=1e-9)
        assert_array_equal(events["response"], 0)

    def test_from_a_generator(self) -> None:
        detector, file = INPUTS / "simple-cms.gdml", INPUTS / "decays.hepmc3"
        events = self.events(str(detector), f"--hepmc={file}", "--field=0 0 1 T", "--threads=2")
        assert_array_equal(events["primaries"], [2, 2, 3])
        # J/psi to two electrons and to two muons; rho+ to a pion and two photons.
        assert_allclose(events["source"], [3096.9, 3096.9 - 2 * 105.658, 775.11 - 139.57], 1e-3)
        self.assert_balanced({name: column[:1] for name, column in events.items()})


class Faults(Case):
    def test_are_named(self) -> None:
        broken = self.folder / "broken.gdml"
        broken.write_text(Path(TESTEM3[0]).read_text().replace('ref="lead_shape"', 'ref="nothing"'))
        cut = self.folder / "cut.hepmc3"
        cut.write_text("".join((INPUTS / "decays.hepmc3").read_text().splitlines(True)[:6]))
        unclosed = self.folder / "unclosed.gdml"
        unclosed.write_text("<gdml>\n<solids>\n</gdml>")
        faults = {
            "unclosed.gdml:3": (str(unclosed),),
            "absent.gdml": ("absent.gdml",),
            "nothing": (str(broken),),
            "10 GeV": (*TESTEM3, "--energy=10"),
            "--threads": (*TESTEM3, "--threads=0"),
            "speed-of-light": (*TESTEM3, "--mode=fast"),
            "--sensitive": (*TESTEM3, "--sensitive=gold"),
            "inside the world": (TESTEM3[0], "--position=1 0 0 m"),
            "event 1": (TESTEM3[0], f"--hepmc={cut}"),
        }
        self.output.write_text("earlier")
        for cause, flags in faults.items():
            with self.subTest(cause):
                done = self.launch(*flags)
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn(cause, done.stderr)
                self.assertEqual(self.output.read_text(), "earlier")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--example", required=True, help="the program")
    parser.add_argument("--fluence", help="not used")
    options, cases = parser.parse_known_args()
    Case.program = options.example
    unittest.main(argv=[sys.argv[0], *cases])
