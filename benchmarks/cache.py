"""Keeps the values of each run, in memory and in the JSON file of --save or --load."""

import argparse
import json
from pathlib import Path

from benchmarks.measurement import Values

# The options that decide which runs a suite makes, and how. A file holds one choice of them.
SETTINGS = ("suite", "scale", "set", "repeats", "launcher", "mpirun", "max_ranks", "threads")


class RunCache:
    def __init__(self, options: argparse.Namespace) -> None:
        """With --load, this sets the options to those that the file was made with."""
        self.path: Path | None = options.save
        self.settings = {name: value for name, value in vars(options).items() if name in SETTINGS}
        self.benchmarks: list[str] = []  # the names of those that were begun
        self.runs: dict[str, Values] = {}
        if options.load:
            self.read(options.load, must_match=("suite",))
            vars(options).update(self.settings)
        elif self.path and self.path.exists():
            self.read(self.path, must_match=tuple(self.settings))
        self.write()

    def read(self, path: Path, must_match: tuple[str, ...]) -> None:
        try:
            saved = json.loads(path.read_text())
            self.benchmarks, self.runs = list(saved["benchmarks"]), dict(saved["runs"])
            for name in self.settings:
                value = saved["settings"][name]
                if name in must_match and value != self.settings[name]:
                    raise SystemExit(
                        f"{path} was made with {name} = {value!r}, not {self.settings[name]!r};"
                        " give the same options, or another file"
                    )
                self.settings[name] = value
        except OSError as error:
            raise SystemExit(f"{path} cannot be read: {error.strerror}") from None
        except (KeyError, TypeError, ValueError):
            raise SystemExit(f"{path} is not a file that --save wrote") from None

    def write(self) -> None:
        if not self.path:
            return
        saved = {"settings": self.settings, "benchmarks": self.benchmarks, "runs": self.runs}
        draft = self.path.with_name(f"{self.path.name}.part")
        try:
            draft.write_text(json.dumps(saved))
            draft.replace(self.path)
        except OSError as error:
            raise SystemExit(f"{self.path} cannot be written: {error.strerror}") from None
