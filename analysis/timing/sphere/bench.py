"""Makes the runs that a part asks for, or finds them among those that were saved."""

import argparse
import hashlib
import json
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from timing.sphere.run import Record, Run, record_of
from validation import runner
from validation.radiation.bench import INPUTS, Array
from validation.radiation.meshes import ball_of_tetrahedra

ZONES = 100_000
TETRAHEDRA = 'mesh={file="SCRATCH/ball.msh"}'
FIELDS = ("temperature", "radiation_energy")


class GapError(Exception):
    """The rest of a part cannot be measured."""


@dataclass
class Archive:
    """For each part: the `setting` that it was measured in, and its `runs` by their changes."""

    parts: dict[str, dict[str, Any]] = field(default_factory=dict)
    path: Path | None = None
    # These are shared between parts, but not saved: a failed run is tried once in each invocation.
    attempts: dict[str, Record] = field(default_factory=dict)
    fields: dict[tuple[str, ...], list[Array]] = field(default_factory=dict)

    def merge(self, path: Path) -> None:
        try:
            for name, part in json.loads(path.read_text()).items():
                self.parts[name] = {key: dict(part[key]) for key in ("setting", "runs")}
        except (AttributeError, KeyError, TypeError, ValueError):
            raise SystemExit(f"{path} is not a file that this script saved") from None

    def save(self) -> None:
        if self.path:
            draft = self.path.with_name(f"{self.path.name}.part")
            draft.write_text(json.dumps(self.parts))
            draft.replace(self.path)

    def good_runs(self, setting: dict[str, Any]) -> dict[str, Record]:
        return {
            key: record
            for part in self.parts.values()
            if part["setting"] == setting
            for key, record in part["runs"].items()
            if "failure" not in record
        }


def setting_of(options: argparse.Namespace, program: str) -> dict[str, Any]:
    """All that a saved run must have in common with a wanted one, besides its changes."""
    digest = hashlib.sha256((INPUTS / "sphere.toml").read_bytes())
    digest.update(Path(shutil.which(program) or program).read_bytes())
    chosen = {name: getattr(options, name) for name in ("scale", "set", "launcher")}
    return chosen | {"program": digest.hexdigest()}


class Bench:
    """Serves one part. With no `program` it runs nothing, and gives the part's saved runs."""

    def __init__(
        self,
        options: argparse.Namespace,
        archive: Archive,
        part: str,
        program: str | None,
        scratch: Path,
    ) -> None:
        self.options, self.archive, self.program, self.scratch = options, archive, program, scratch
        self.earlier: dict[str, Record] = {}
        if program:
            setting = setting_of(options, program)
            self.earlier = archive.good_runs(setting) | archive.attempts
            before = archive.parts.get(part, {"runs": {}})
            kept = before["runs"].items() if before.get("setting") == setting else ()
            runs = {key: record for key, record in kept if "failure" not in record}
            archive.parts[part] = {"setting": setting, "runs": runs}
        self.setting = archive.parts[part]["setting"]
        self.runs: dict[str, Record] = archive.parts[part]["runs"]
        self.fields = archive.fields
        self.devices: set[str] = set()
        self.gaps: list[str] = []

    def scaled(self, size: float) -> int:
        return max(round(float(self.setting["scale"]) * size), 1)

    def zones(self, count: int) -> str:
        return f"mesh.sphere.zones={self.scaled(count)}"

    def note_gap(self, gap: str) -> None:
        if gap not in self.gaps:
            self.gaps.append(gap)

    def run(self, *changes: str) -> Run:
        return self.find(" ".join(changes), lambda: self.launch(changes))

    def need(self, *changes: str) -> Run:
        """A run from which others take their settings."""
        run = self.run(*changes)
        if run.failed:
            raise GapError("the rest depends on that run")
        return run

    def compare(self, changes: Sequence[str], reference: Sequence[str]) -> Run:
        """Adds differences/FIELD: the largest relative one of any zone, from the reference's."""

        def measure() -> Record:
            if tuple(reference) not in self.fields:
                self.launch(reference)
            record = self.launch(changes)
            ours, theirs = self.fields[tuple(changes)], self.fields[tuple(reference)]
            for name, a, b in zip(FIELDS, ours, theirs, strict=True):
                record[f"differences/{name}"] = float(np.abs(a / b - 1).max())
            return record

        return self.find(f"{' '.join(changes)}, against {' '.join(reference)}", measure)

    def find(self, key: str, measure: Callable[[], Record]) -> Run:
        if key not in self.runs and self.program:
            self.runs[key] = self.earlier.get(key) or attempt(key, measure)
            self.archive.attempts[key] = self.runs[key]
            self.archive.save()
        run = Run(self.runs.get(key, {"failure": "was not made"}), self.note_gap)
        if run.failed:
            self.note_gap(f"the run with `{key}` {run.record['failure']}")
        else:
            self.devices.add(f"{run.record['device']} ({run.record['backend']})")
        return run

    def launch(self, changes: Sequence[str], launcher: Sequence[str] | None = None) -> Record:
        """SCRATCH in a change stands for a folder."""
        if TETRAHEDRA in changes:
            cells = self.scaled(2 * ZONES) / 6  # of six tetrahedra each
            across = 2 * max(round(cells ** (1 / 3) / 2), 1)
            ball_of_tetrahedra(across).write(self.scratch / "ball.msh")
        every = [self.zones(ZONES), "output.xdmf=false", *self.setting["set"]]
        every += [change.replace("SCRATCH", str(self.scratch)) for change in changes]
        words = self.setting["launcher"] if launcher is None else shlex.join(launcher)
        how = argparse.Namespace(fluence=self.program, launcher=words)
        with runner.watch_gpu_memory() as used:
            output = self.scratch / "run.h5"
            result = runner.run(how, INPUTS / "sphere.toml", output, every, self.options.timeout)
        self.fields[tuple(changes)] = [result[f"zones/{name}"] for name in FIELDS]
        return record_of(result) | {"gpu_in_use": max(used, default=np.nan)}


def attempt(key: str, measure: Callable[[], Record]) -> Record:
    start = time.monotonic()
    try:
        record = measure()
    except runner.RunError as error:
        print(error, file=sys.stderr)
        record = {"failure": error.reason}
    except OSError as error:
        print(error, file=sys.stderr)
        record = {"failure": f"could not be made ({error.strerror})"}
    print(f"{time.monotonic() - start:6.1f} s  {key}", file=sys.stderr)
    return record


def budget(key: str, size: float) -> str:
    if not np.isfinite(size):
        raise GapError(f"there is no size for `sweep.{key}`")
    return f"sweep.{key}={size:.0f} B"
