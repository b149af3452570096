"""Makes the runs of a scaling study, and keeps what is needed of them."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from timing.sphere.run import Record, Run, record_of
from validation import runner

INPUTS = Path(__file__).resolve().parents[3] / "inputs"


@dataclass(frozen=True)
class Case:
    """An input, the key that sets its size, and the counter that gives the size it had."""

    problem: Path
    size_key: str
    counter: str
    changes: tuple[str, ...] = ()

    def sized(self, size: int) -> list[str]:
        return [f"{self.size_key}={size}", *self.changes]


SHOWERS = Case(INPUTS / "transport/testem3.toml", "run.events", "counters/primaries")
SPHERE = Case(
    INPUTS / "radiation/sphere.toml",
    "mesh.sphere.zones",
    "counters/zones",
    ("time.end=0.02 ns", "output.xdmf=false"),
)


def refuse(gap: str) -> None:
    raise SystemExit(gap)


class Lab:
    """Builds are named as their options are. What the saved file has is not measured again."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        path: Path | None = options.save
        self.saved: dict[str, Record] = (
            json.loads(path.read_text()) if path and path.exists() else {}
        )

    def run(self, build: str, case: Case, size: int, ranks: int = 1, threads: int = 1) -> Run:
        changes = case.sized(self.scaled(size))
        record = self.recall(
            f"{build} -n {ranks} x {threads} {' '.join(changes)}",
            lambda: self.launch(build, case, changes, self.launcher(ranks, threads), "run"),
        )
        return Run(record, refuse)

    def copies(self, case: Case, size: int, count: int) -> list[Run]:
        """So many one-rank runs at once, which share nothing but the machine."""
        if count == 1:
            return [self.run("cpu", case, size)]
        changes = case.sized(self.scaled(size))

        def launch(copy: int) -> Record:
            return self.launch("cpu", case, changes, self.launcher(1), f"copy-{copy}")

        with ThreadPoolExecutor(count) as pool:
            records = self.recall(
                f"{count} copies {' '.join(changes)}",
                lambda: {"runs": list(pool.map(launch, range(count)))},
            )
        return [Run(record, refuse) for record in records["runs"]]

    def check(self, case: Case, size: int, ranks: int = 1, flags: Sequence[str] = ()) -> Record:
        """What `fluence check` prints, and the most memory that any rank took."""
        words = [*(f"--set={change}" for change in case.sized(self.scaled(size))), *flags]

        def measure() -> Record:
            command = [*self.launcher(ranks), self.program("cpu"), "check", str(case.problem)]
            with subprocess.Popen([*command, *words], stdout=subprocess.PIPE, text=True) as process:
                text = process.stdout.read() if process.stdout else ""
                _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                raise runner.RunError([*command, *words], "failed")
            return {"text": text, "bytes": 1024 * usage.ru_maxrss}

        return self.recall(f"check -n {ranks} {' '.join(words)}", measure)

    def sharing(self, zones: int, counts: Sequence[int]) -> dict[int, list[float]]:
        """For each count: a rank's zones, shared faces and neighbours; the stages; the balance."""
        text = self.check(SPHERE, zones, flags=[f"--ranks={','.join(map(str, counts))}"])["text"]
        rows = [row.split() for row in re.findall(r"^[ \d.]+$", text, re.MULTILINE)]
        return {int(row[0]): [float(word) for word in row[1:]] for row in rows}

    def scaled(self, size: int) -> int:
        return max(round(float(self.options.scale) * size), 1)

    def program(self, build: str) -> str:
        program: str | None = getattr(self.options, build)
        if not program:
            raise SystemExit(f"name a build with --{build}, or choose other parts with --only")
        return program

    def launcher(self, ranks: int, threads: int = 1) -> list[str]:
        mpirun = [*shlex.split(self.options.mpirun), str(ranks)] if ranks > 1 else []
        return ["env", f"OMP_NUM_THREADS={threads}", *mpirun]

    def launch(
        self, build: str, case: Case, changes: list[str], launcher: list[str], name: str
    ) -> Record:
        how = argparse.Namespace(fluence=self.program(build), launcher=shlex.join(launcher))
        output = self.scratch / f"{name}.h5"
        return record_of(runner.run(how, case.problem, output, changes, self.options.timeout))

    def recall(self, key: str, measure: Callable[[], Record]) -> Record:
        if key not in self.saved:
            start = time.monotonic()
            self.saved[key] = measure()
            print(f"{time.monotonic() - start:6.1f} s  {key}", file=sys.stderr)
            if self.options.save:
                self.options.save.write_text(json.dumps(self.saved))
        return self.saved[key]
