"""Runs small problems, and has the exact functions that their answers are checked against."""

import os
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.testing import assert_allclose
from numpy.typing import NDArray

Array = NDArray[Any]
Results = dict[str, Array]

A = 0.01372  # GJ/cm^3/keV^4
C = 29.9792458  # cm/ns

# An endless slab across z, 1 cm thick. It is steady unless it is given a time.
SLAB = """
solver = "radiation"
mesh.box = { zones = [1, 1, 40], size = "1 1 1 cm" }
angles = { polar = 8, azimuthal = 1 }
boundary = { default = "reflecting", "z-" = "vacuum", "z+" = "vacuum" }
[[material]]
"""

# One zone between mirrors, which is an endless medium.
ENDLESS = """
solver = "radiation"
mesh.box = { zones = [1, 1, 1], size = "1 1 1 cm" }
angles.order = 2
boundary.default = "reflecting"
[[material]]
"""

CUBE = """
solver = "radiation"
mesh.box = { zones = [4, 3, 3], size = "1 1 1 cm" }
angles.order = 4
time = { end = "0.04 ns", step = "0.02 ns", method = "euler" }
convergence.tolerance = 1e-10
boundary = { "y-" = "reflecting", "x-" = { temperature = "1 keV" } }
[[material]]
absorption = "3 / T"
scattering = 2
heat_capacity = 0.02
temperature = "0.3 keV"
"""
GROUPS = "groups={count=6, min='0.02 keV', max='20 keV', extend=false}"


def integral(function: Callable[[Array], Array], low: float, high: float) -> float:
    nodes, weights = np.polynomial.legendre.leggauss(200)
    return float((high - low) / 2 * weights @ function(low + (high - low) * (nodes + 1) / 2))


def exponential_integral(order: int, x: float) -> float:
    return integral(lambda mu: mu ** (order - 2) * np.exp(-x / mu), 0, 1)


def bose_einstein(energy: Array, temperature: float, potential: float = 0) -> Array:
    """GJ/cm^3/keV."""
    return (
        A * 15 / np.pi**4 * energy**3 / np.expm1(np.minimum(energy / temperature + potential, 700))
    )


def in_groups(function: Callable[[Array], Array], bounds: Array) -> Array:
    return np.array([integral(function, *ends) for ends in pairwise(bounds)])


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, text: str) -> None:
        (self.folder / name).write_text(text)

    def command(self, problem: str, words: list[str], ranks: int = 1) -> tuple[int, str]:
        self.write("in.toml", problem)
        launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
        command = [*launcher, os.environ["FLUENCE"], words[0], "in.toml", *words[1:]]
        ended = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=300, check=False
        )
        return ended.returncode, ended.stderr

    def solve(self, problem: str, *changes: str, ranks: int = 1, restart: bool = False) -> Results:
        words = ["run", "-o", "out.h5", *(f"--set={change}" for change in changes)]
        status, errors = self.command(problem, words + ["--restart"] * restart, ranks)
        self.assertFalse(status or errors, errors)
        found: Results = {}

        def add(name: str, item: object) -> None:
            if isinstance(item, h5py.Dataset):
                found[name] = item[()]

        with h5py.File(self.folder / "out.h5") as file:
            file.visititems(add)
        self.assertLess(found["history/energy_error"].max(), 1e-6)
        return found

    def refuses(
        self, message: str, problem: str, *changes: str, verb: str = "check", ranks: int = 1
    ) -> None:
        with self.subTest(changes):
            status, errors = self.command(
                problem, [verb, *(f"--set={each}" for each in changes)], ranks
            )
            self.assertIn(message, errors)
            self.assertEqual(status, 2)

    def check_same(self, results: Results, expected: Results, within: float = 1e-8) -> None:
        groups = (
            "zones/",
            "snapshots/",
            "detectors/",
            *(f"history/{each}/" for each in ("boundaries", "regions", "probes")),
        )
        for name in (name for name in expected if name.startswith(groups)):
            scale = np.abs(expected[name]).max()
            assert_allclose(results[name], expected[name], 0, within * scale, False, name)
