"""Tests that the validation fails a wrong result. The checkout must be on PYTHONPATH."""

import argparse
import math
import sys
import tempfile
import unittest
from dataclasses import dataclass, replace
from pathlib import Path

from validation import runner
from validation.radiation import reed
from validation.radiation.bench import Bench, Outcome, Row
from validation.transport.cases import Case, read_cases
from validation.transport.check import Check, Value, agree, made
from validation.transport.quantities import TOLERANCES, checks_of

OPTIONS = argparse.Namespace(launcher="", quick=True)


def simulate(name: str, primaries: int, *changes: str) -> tuple[Case, runner.Result]:
    case = next(case for case in read_cases(Path()) if case.name.startswith(name))
    with tempfile.TemporaryDirectory() as folder:
        problem = Path(folder, "case.toml")
        problem.write_text(case.input_text(primaries))
        return case, runner.run(OPTIONS, problem, problem.with_suffix(".h5"), changes)


def scaled(result: runner.Result, path: str, factor: float) -> runner.Result:
    return result | {path: factor * result[path]}


class Transport(unittest.TestCase):
    def test_a_wrong_tally_fails_its_checks(self) -> None:
        """Each is a third too low, or a half too high, whatever error it claims."""
        runs = {
            ("d-testem3", 5000): {
                "total deposit": "energy/deposited",
                "leakage": "energy/deposited",
                "material deposit": "materials/energy_deposit",
                "track length": "materials/track_length",
                "volume deposit": "cells/0/energy_deposit",
            },
            ("f-testem15", 100): {
                "depth profile": "depth/energy_deposit",
                "radius profile": "radius/energy_deposit",
            },
            ("al-1mm-e1MeV", 20000): {
                "angle bin": "exit_angle/fraction",
                "fate": "exit_angle/backscattered",
                "energy lost": "exit_angle/transmitted_energy",
            },
        }
        kinds = {kind for paths in runs.values() for kind in paths}
        self.assertEqual(TOLERANCES.keys() - kinds, {"mean exit angle"})
        for run, paths in runs.items():
            case, result = simulate(*run)
            self.assertTrue(agree(checks_of(case, result)), run)
            for kind, path in paths.items():
                for factor in (2 / 3, 3 / 2):
                    wrong = scaled(result, f"tallies/{path}", factor)
                    wrong = scaled(wrong, f"tallies/{path}_error", 100)
                    failed = {c.kind for c in made(checks_of(case, wrong)) if not c.passed}
                    self.assertIn(kind, failed, factor)

    def test_a_beam_of_slightly_too_much_energy_fails(self) -> None:
        case, result = simulate("au-10um", 100000, "source.energy=16.5 MeV")
        failed = {check.kind for check in made(checks_of(case, result)) if not check.passed}
        self.assertLessEqual({"mean exit angle", "angle bin"}, failed)

    def test_a_check_without_statistics_is_not_made(self) -> None:
        loopers = Check("track length", "", Value(6, 0.1), Value(51, 42), 0.02, scale=40)
        self.assertEqual(made([loopers]), [])
        self.assertFalse(agree([loopers]))
        layer = Check("volume deposit", "", Value(100, 1), Value(100, 1), 0.02, scale=1)
        self.assertTrue(agree([layer, loopers]))
        self.assertEqual(made([replace(layer, scale=0.01)]), [])

    def test_what_is_not_a_number_fails(self) -> None:
        for ours in (Value(math.nan, 1), Value(100, math.nan), Value(100, math.inf)):
            self.assertFalse(agree([Check("total deposit", "", ours, Value(100, 1), 0.02, 1)]))


@dataclass(frozen=True)
class BrightBench(Bench):
    """Its radiation is 2% too bright."""

    def run(self, problem: str | Path, *changes: str) -> runner.Result:
        return scaled(super().run(problem, *changes), "zones/radiation_energy", 1.02)


class Radiation(unittest.TestCase):
    def test_a_wrong_flux_fails(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            self.assertFalse(reed.run(BrightBench(OPTIONS, Path(folder))).passed)

    def test_a_wide_limit_is_refused(self) -> None:
        with self.assertRaisesRegex(ValueError, "65% on mean error"):
            Row({}, "", "mean error", 0.1, most=0.65)

    def test_a_case_must_check_something(self) -> None:
        self.assertFalse(Outcome([Row({}, "", "error", 0.001)]).passed)
        self.assertTrue(Outcome([Row({}, "", "error", 0.001, most=0.01)]).passed)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", required=True, help="the program")
    parser.parse_args(namespace=OPTIONS)
    unittest.main(argv=sys.argv[:1])
