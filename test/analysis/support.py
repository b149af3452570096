"""Results for the tests: some from the program, and some written here with known numbers."""

import io
import os
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import ClassVar

import h5py

from fluence_analysis import Result, load
from fluence_analysis.cli import main

INPUTS = Path(__file__).resolve().parents[2] / "inputs"


class Case(unittest.TestCase):
    folder: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)

    @classmethod
    def solve(cls, problem: Path, *changes: str) -> Result:
        path = cls.folder / f"{problem.stem}.h5"
        command = [os.environ["FLUENCE"], "run", str(problem), "-o", str(path)]
        command += [f"--set={change}" for change in changes]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return load(path)

    def write(self, name: str, datasets: Mapping[str, object], **attributes: object) -> Path:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        with h5py.File(path, "w") as file:
            file.attrs.update({"format_version": 1, "solver": "transport", **attributes})
            for key, values in datasets.items():
                file[key] = values
        return path

    def command(self, *words: object, status: int = 0) -> str:
        """Runs the command. Gives its output, or its message if it is meant to fail."""
        with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
            try:
                ended: object = main([str(word) for word in words])
            except SystemExit as stop:
                ended = stop.code
        self.assertEqual(ended, status, errors.getvalue())
        return (errors if status else output).getvalue()

    def refuses(self, message: str, *words: object) -> None:
        self.assertIn(message, self.command(*words, status=2))
