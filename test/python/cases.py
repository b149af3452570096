"""What the tests of the package share."""

import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np

import fluence

CHECKOUT = Path(__file__).resolve().parents[2]
TRANSPORT = CHECKOUT / "test/formats/1/transport.toml"
RADIATION = CHECKOUT / "test/formats/1/radiation.toml"
FAST = {"physics.list": "fast"}  # whose tables are quick to build
# From before this process starts MPI, which sets variables that would mislead a child's.
ENVIRONMENT = dict(os.environ)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def launch(self, *command: object, status: int = 0) -> str:
        """Gives all that a command prints."""
        words = [str(word) for word in command]
        done = subprocess.run(
            words, cwd=self.folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=600
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def follow(self, page: str, script: str) -> str:
        """Saves each block of a tutorial that follows "as `NAME`:", and runs its script."""
        text = (CHECKOUT / "docs" / page).read_text(encoding="utf-8")
        files = dict(re.findall(r"as `([\w.-]+)`:\n\n```\w+\n(.*?)^```$", text, re.S | re.M))
        self.assertLess(files[script].count("\n"), 40)
        for name, contents in files.items():
            (self.folder / name).write_text(contents, encoding="utf-8")
        return self.launch(sys.executable, "-B", script)

    def same_tallies(self, first: fluence.Result, second: fluence.Result) -> None:
        self.assertIn("tallies/volumes/energy_deposit", first)
        for name in {*first.datasets, *second.datasets, *first.event_lists}:
            if name.startswith("tallies/"):
                np.testing.assert_array_equal(first[name].values, second[name].values, name)
