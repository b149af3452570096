"""Runs a few dosimetry checks, and tests how they decide. The checkout must be on PYTHONPATH."""

import argparse
import sys
import unittest
from pathlib import Path

import numpy as np

from validation.dosimetry import fluence, results
from validation.dosimetry.check import Verdict, pointwise, relative, rms_from
from validation.dosimetry.comparisons import all_comparisons
from validation.dosimetry.results import Result, exactly

OPTIONS = argparse.Namespace(launcher="")


def verdicts(name: str, scale: float, *changes: str) -> list[Verdict]:
    (comparison,) = (each for each in all_comparisons(Path()) if each.name == name)
    (setup,) = comparison.setups
    ours = fluence.run(setup, argparse.Namespace(**vars(OPTIONS), scale=scale, set=changes))
    stored = results.read(setup, results.geant4_folder(setup))
    assert stored
    return [check.verdict for check in comparison.compare({name: ours}, {name: stored}).checks]


class DefaultPhysics(unittest.TestCase):
    def test_pulse_heights_agree(self) -> None:
        self.assertEqual(set(verdicts("silicon-20um-5GeV", 0.1)), {Verdict.AGREES})
        full_energy, escape_peaks = verdicts("photons-NaI-59.5keV", 0.02)
        self.assertIs(full_energy, Verdict.AGREES)
        self.assertIsNot(escape_peaks, Verdict.DISAGREES)

    def test_small_runs_do_not_disagree_where_those_of_the_fast_list_do(self) -> None:
        for name, scale in (
            ("photons-Pb-100keV", 0.005),
            ("photons-water-30keV", 0.005),
            ("lockwood-Ta-1.033MeV", 0.02),
        ):
            with self.subTest(name):
                self.assertNotIn(Verdict.DISAGREES, verdicts(name, scale))
                self.assertIn(Verdict.DISAGREES, verdicts(name, scale, "physics.list=fast"))


class Verdicts(unittest.TestCase):
    def test_a_number_agrees_only_if_its_error_allows(self) -> None:
        for mean, error, verdict in (
            (1.01, 0.001, Verdict.AGREES),
            (1.0, 0.02, Verdict.UNDECIDED),
            (1.021, 0.001, Verdict.UNDECIDED),
            (0.97, 0.001, Verdict.DISAGREES),
            (np.nan, 0.001, Verdict.DISAGREES),
        ):
            self.assertIs(relative("", exactly(mean, error), exactly(1), 0.02).verdict, verdict)
        self.assertIs(relative("", exactly(1), None, 0.02).verdict, Verdict.UNDECIDED)

    def test_one_wrong_point_fails_a_curve(self) -> None:
        right = exactly(np.array([1, 2, 0.1]), 0.001)
        wrong = exactly(np.array([1, 2, 0.16]), 0.001)
        self.assertIs(pointwise("", right, right, 0.02).verdict, Verdict.AGREES)
        self.assertIs(pointwise("", wrong, right, 0.02).verdict, Verdict.DISAGREES)

    def test_the_rms_leaves_noise_out_and_knows_its_error(self) -> None:
        random = np.random.default_rng(1)
        measured = np.zeros(20)
        trials = [exactly(random.normal(0.03, 0.02, 20), 0.02) for _ in range(1000)]
        values, errors = np.array([rms_from(measured, trial, 20) for trial in trials]).T
        self.assertAlmostEqual(values.mean(), 0.03, delta=0.001)
        self.assertAlmostEqual(errors.mean() / values.std(), 1, delta=0.25)

    def test_runs_add_by_their_primaries(self) -> None:
        """A standard deviation of 2 gives an error of 0.1 with 400 primaries."""
        small = Result("", 100, {"x": exactly(1, 2 / 100**0.5)})
        total = small.merged(Result("", 300, {"x": exactly(2, 2 / 300**0.5)})).scores["x"]
        self.assertAlmostEqual(total.mean[0], 1.75)
        self.assertAlmostEqual(total.error[0], 0.1)

    def test_stored_results_agree_with_themselves_and_not_with_a_wrong_copy(self) -> None:
        prefixes = ("photons-NaI-59", "electrons-water", "lockwood-Al-0.521", "hanson-10")
        chosen = [each for each in all_comparisons(Path()) if each.name.startswith(prefixes)]
        self.assertEqual(len(chosen), len(prefixes))
        for comparison in chosen:
            (setup,) = comparison.setups
            stored = results.read(setup, results.geant4_folder(setup))
            assert stored
            for factor in (1, 0.8, 1.2):
                scores = {name: values.times(factor) for name, values in stored.scores.items()}
                ours = Result("", stored.primaries, scores)
                for check in comparison.compare({setup.name: ours}, {setup.name: stored}).checks:
                    self.assertEqual(check.verdict is Verdict.DISAGREES, factor != 1, check)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--fluence", required=True)
    parser.parse_args(namespace=OPTIONS)
    unittest.main(argv=sys.argv[:1])
