"""Runs each suite of benchmarks/ at a tiny size, and checks its tables, but for their speeds."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
OPTIONS = argparse.Namespace()
SMALL_SHOWERS = "--set=source.energy=10 MeV"
SMALL_SPHERE = ("--scale=0.0003", "--max-ranks=2")

Table = dict[str, dict[str, str]]


def tables_in(text: str) -> dict[str, Table]:
    """By the heading of their first column; each has its rows by title, and those by column."""
    tables = {}
    for block in re.findall(r"(?:^\|.*\n)+", text, re.MULTILINE):
        head, _, *rows = ([c.strip() for c in line.split("|")[1:-1]] for line in block.splitlines())
        tables[head[0]] = {row[0]: dict(zip(head[1:], row[1:], strict=True)) for row in rows}
    return tables


def number(cell: str) -> float:
    return float(cell.replace(",", "").removesuffix("%"))


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def module(self, *words: str, status: int = 0, **env: str) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            [sys.executable, "-B", "-m", *words],
            cwd=self.folder,
            env=os.environ | env | {"PYTHONPATH": str(CHECKOUT)},
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def suite(self, name: str, *flags: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        programs = f"--fluence={OPTIONS.fluence}", f"--mpirun={shlex.quote(OPTIONS.mpirun)} -n"
        return self.module("benchmarks", name, *programs, *flags, status=status)

    def tables(self, name: str, *flags: str) -> dict[str, Table]:
        return tables_in(self.suite(name, *flags).stdout)

    def script(self, name: str, line: str) -> Path:
        path = self.folder / name
        path.write_text(f"#!/bin/sh\n{line}\n")
        path.chmod(0o755)
        return path


class Transport(Case):
    def test_every_problem_runs(self) -> None:
        rates = self.tables("transport", "--only=rates", "--scale=1e-4", SMALL_SHOWERS)["Problem"]
        self.assertEqual(len(rates), 5)
        self.assertGreater(number(rates["Simple CMS, 1 T"]["Showers/s"]), 0)

    def test_scoring_counts_the_output(self) -> None:
        flags = "--only", "scoring", "voxels", "--scale=2e-4", SMALL_SHOWERS
        rates, growth = self.tables("transport", *flags).values()
        bare = rates["Bare"]
        for title, row in rates.items():
            with self.subTest(title):
                rate = number(row["Showers/s"])
                seconds = number(row["Solve (s)"]) + number(row["Output (s)"])
                self.assertAlmostEqual(rate * seconds, 10, delta=0.15)
                ratio = rate / number(bare["Showers/s"])
                self.assertAlmostEqual(
                    number(row["Against bare"]), ratio, delta=0.005 + 0.015 * ratio
                )
                if row is not bare:
                    self.assertGreater(number(row["Result (MB)"]), number(bare["Result (MB)"]))
        self.assertEqual(list(growth), ["2", "20"])
        self.assertGreater(number(growth["20"]["Peak host memory (MB)"]), 10)


class Radiation(Case):
    def test_streaming_agrees_and_the_phases_add_up(self) -> None:
        tables = self.tables("radiation", *SMALL_SPHERE, "--only", "phases", "streaming", "ranks")
        phases, streaming, ranks = tables.values()
        shares = [number(row["Share"]) for row in phases.values()]
        self.assertAlmostEqual(sum(shares[:-2]), 100, delta=0.5)
        self.assertGreater(shares[-3], -0.05, "the phases take more than the whole step")

        flux = streaming["Flux on the GPU / on the host (GB)"]
        self.assertEqual(flux["Resident"].split(" / "), flux["Per step"].split(" / ")[::-1])
        differences = streaming["Temperature, against resident"]
        self.assertLess(number(differences["Per step"]), 1e-5)
        self.assertTrue(0 < number(differences["Resident, single"]) < 1e-5)
        self.assertEqual(list(ranks), ["1", "2"])

    def test_geometries_are_compared_with_3d(self) -> None:
        (rows,) = self.tables("radiation", *SMALL_SPHERE, "--only=geometries").values()
        rates = {title: number(row["Sweeps (G unknowns/s)"]) for title, row in rows.items()}
        ratio = rates["RZ"] / rates["3D"]
        self.assertAlmostEqual(number(rows["RZ"]["Against 3D"]), ratio, delta=0.01 + 0.02 * ratio)

    def test_a_host_takes_the_sweeps_of_a_run(self) -> None:
        driver = f"--host-driver={Path(OPTIONS.fluence).with_name('host_driver')}"
        (rows,) = self.tables("radiation", *SMALL_SPHERE, "--only=host", driver).values()
        alone, driven = map(int, rows["Their sweeps"]["Resident"].split(" and "))
        self.assertAlmostEqual(driven, alone, delta=4)


class Scaling(Case):
    def test_strong_keeps_the_size_and_weak_multiplies_it(self) -> None:
        flags = "--only=transport", "--scale=0.05", "--max-ranks=2", SMALL_SHOWERS
        sizes = {k: row["Primaries"] for k, row in self.tables("scaling", *flags)["Ranks"].items()}
        self.assertEqual(
            sizes, {"Strong, 1": "32", "Strong, 2": "32", "Weak, 1": "5", "Weak, 2": "10"}
        )

    def test_a_rank_of_two_needs_less_memory(self) -> None:
        (table,) = self.tables("scaling", "--only=memory", "--scale=0.05", "--max-ranks=2").values()
        (peaks,) = table.values()
        self.assertLess(number(peaks["2"]), number(peaks["1"]))


class Offload(Case):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "geometry").mkdir()
        for name in ("testem3-flat", "atlas-tilecal-testbeam"):
            detector = self.folder / "geometry" / f"{name}.gdml"
            shutil.copy(CHECKOUT / "inputs/transport/testem3.gdml", detector)
        mock = shlex.join([sys.executable, str(Path(__file__).with_name("mock_example.py"))])
        example = self.script("example", f'exec {mock} "$@"')
        self.flags = (f"--example={example}", "--reference=.", "--scale=0.01")

    def test_rates_are_compared(self) -> None:
        tables = self.tables("offload", *self.flags, SMALL_SHOWERS, "--only", "electrons", "core")
        sums = tables["Electrons in TestEM3"]["Offload, sums on the GPU, 416 an event"]
        columns = "Events", "Primaries/s", "Against Geant4 alone", "Of the speed of light"
        self.assertEqual([sums[column] for column in columns], ["4", "40.0", "4.00", "40.0%"])
        self.assertEqual(tables["TestEM3 on one core"]["Fluence, standalone"]["Showers"], "2")

    def test_the_validation_fails_a_biased_offload(self) -> None:
        command = "validation.offload", *self.flags, "--only=agreement"
        self.assertIn("For electrons, 8 of 8 checks agree", self.module(*command).stdout)
        self.assertIn("**failed**", self.module(*command, status=1, OFFLOAD_BIAS="1.1").stdout)


class Harness(Case):
    one_run = ("radiation", "--only=phases", "--scale=0.0001")
    empty_page = "Before\n<!-- radiation-phases -->\nOld\n<!-- end -->\nAfter\n"

    def setUp(self) -> None:
        super().setUp()
        self.page = self.folder / "page.md"
        self.page.write_text(self.empty_page)

    def test_saved_runs_are_reused_and_written_to_a_page(self) -> None:
        first = self.suite(*self.one_run, "--save=runs.json")
        again = self.suite(*self.one_run, "--save=runs.json")
        self.assertEqual(again.stdout, first.stdout)
        self.suite("radiation", "--load=runs.json", "--fluence=absent", "--page=page.md")
        text = first.stdout.removeprefix("## phases\n")
        self.assertEqual(self.page.read_text(), self.empty_page.replace("Old\n", text))

        other = self.suite(*self.one_run, "--save=runs.json", "--scale=0.001", status=1)
        self.assertIn("was made with scale = 0.0001", other.stderr)
        failing = f"--fluence={self.script('failing', 'exit 3')}"
        rerun = self.suite(*self.one_run, "--save=runs.json", failing, status=1)
        self.assertIn("ended with status 3", rerun.stdout)

    def test_a_run_that_is_too_slow_is_stopped_and_leaves_the_page(self) -> None:
        slow = f"--fluence={self.script('slow', 'exec sleep 1000')}"
        done = self.suite(*self.one_run, slow, "--timeout=0.2", "--page=page.md", status=1)
        self.assertRegex(done.stdout, "Not measured: .* took more than 0.2 s")
        self.assertEqual(self.page.read_text(), self.empty_page)

    def test_wrong_files_are_refused_and_kept(self) -> None:
        done = self.suite(*self.one_run, "--save=page.md", status=1)
        self.assertIn("page.md is not a file that --save wrote", done.stderr)
        done = self.suite("radiation", "--only=rates", "--page=page.md", status=1)
        self.assertIn("page.md has no lines <!-- radiation-rates -->", done.stderr)
        self.assertEqual(self.page.read_text(), self.empty_page)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", required=True, help="the program")
    parser.add_argument("--mpirun", default="mpirun", help="MPI's launcher")
    _, cases = parser.parse_known_args(namespace=OPTIONS)
    unittest.main(argv=[sys.argv[0], *cases])
