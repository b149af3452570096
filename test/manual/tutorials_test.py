"""Follows each tutorial in an empty folder: saves its files, and runs its commands.

A block that follows a line ending in "as `NAME`:" is a file. Each tutorial's own script asserts
that its answer is right.
"""

import importlib.util
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from pages import CHECKOUT, blocks, text_at

FILE = re.compile(r"as `([\w.-]+)`:\n\n```\w+\n(.*?)^```$", re.DOTALL | re.MULTILINE)
PROGRAMS = """
fluence() { "$FLUENCE" "$@"; }
python3() { "$PYTHON" -B "$@"; }
fluence-analysis() { python3 -m fluence_analysis "$@"; }
"""


@unittest.skipUnless(importlib.util.find_spec("matplotlib"), "this Python has no matplotlib")
class Tutorials(unittest.TestCase):
    def follow(self, page: str) -> None:
        text = text_at(page)
        commands = PROGRAMS + "".join(blocks(text, "sh"))
        settings = os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(CHECKOUT / "analysis")}
        settings["CHECKOUT"] = str(CHECKOUT)
        with tempfile.TemporaryDirectory() as folder:
            for name, contents in FILE.findall(text):
                Path(folder, name).write_text(contents, encoding="utf-8")
            outcome = subprocess.run(
                ["bash", "-ec", commands], cwd=folder, env=settings, capture_output=True, text=True
            )
            self.assertEqual(outcome.returncode, 0, outcome.stdout + outcome.stderr)
            self.assertIn("exact", outcome.stdout)
            self.assertTrue(any(Path(folder).glob("*.png")))

    def test_transport(self) -> None:
        self.follow("tutorial-transport.md")

    def test_radiation(self) -> None:
        self.follow("tutorial-radiation.md")

    def test_hohlraum(self) -> None:
        self.follow("tutorial-hohlraum.md")
