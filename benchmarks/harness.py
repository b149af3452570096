"""Makes the runs that a benchmark asks for: each once, unless --repeats asks for more."""

import argparse
import hashlib
import shlex
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from benchmarks import peak_memory
from benchmarks.cache import RunCache
from benchmarks.gpu_memory import watch_gpu_memory
from benchmarks.measurement import Measurement, Values, is_gpu
from validation import runner

Benchmark = Callable[["Harness"], Iterator[str]]  # yields tables and paragraphs of Markdown
AnyMeasurement = TypeVar("AnyMeasurement", bound=Measurement)

# The datasets that are read from each result. None grows with the zones or the events.
SMALL_DATASETS = ("(timings|ranks|counters|history)/.*",)


class NotMeasuredError(Exception):
    """A run cannot be made, or the rest of a benchmark cannot."""


@dataclass(frozen=True)
class Problem:
    """An input file, with `changes` of the form section.key=value. --set overrides those."""

    title: str
    path: Path
    changes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Launch:
    """Which build runs, and on what."""

    build: str = "fluence"  # the option that names it
    ranks: int | None = None  # None leaves the ranks and threads to --launcher
    threads: int = 1
    network: str = ""  # to emulate, as FLUENCE_NETWORK takes it

    def __str__(self) -> str:
        ranks = f" on {self.ranks} x {self.threads}" if self.ranks else ""
        return f"--{self.build}{ranks}" + (f" at {self.network}" if self.network else "")


DEFAULT_LAUNCH = Launch()


class Harness:
    def __init__(self, options: argparse.Namespace, saved: RunCache, scratch: Path) -> None:
        self.options, self.saved, self.scratch = options, saved, scratch
        self.tried: set[str] = set()
        # Of the benchmark in progress.
        self.missing: list[str] = []
        self.hardware: set[str] = set()

    def scaled(self, size: float) -> int:
        return max(round(float(self.options.scale) * size), 1)

    def rank_counts(self) -> list[int]:
        return [1 << power for power in range(self.options.max_ranks.bit_length())]

    def run(
        self,
        problem: Problem,
        *changes: str,
        launch: Launch = DEFAULT_LAUNCH,
        watch_gpu: bool = False,
    ) -> Measurement:
        """A measurement of `solve`."""
        return self.measure(
            " ".join([problem.title, *changes, *(["with nvidia-smi"] if watch_gpu else [])]),
            lambda: self.solve(problem, changes, launch, watch_gpu=watch_gpu),
            problem.path,
            launch,
        )

    def measure(
        self, name: str, make: Callable[[], Values], source: Path, launch: Launch = DEFAULT_LAUNCH
    ) -> Measurement:
        """Calls `make`, unless it has run already, or was saved with this program and source."""
        key = name if launch == DEFAULT_LAUNCH else f"{name}, {launch}"
        if not self.options.load and key not in self.tried:
            self.tried.add(key)
            self.saved.runs[key] = self.reuse_or_repeat(key, make, source, launch.build)
            self.saved.write()
        values = self.saved.runs.get(key, {"failure": "was not saved"})
        if "failure" in values:
            self.note_missing(f"`{key}` {values['failure']}")
        self.hardware.update(values.get("hardware", ()))
        return Measurement(values, self.note_missing)

    def reuse_or_repeat(
        self, key: str, make: Callable[[], Values], source: Path, build: str
    ) -> Values:
        start = time.monotonic()
        try:
            digests = [digest(self.program(build)), digest(source)]
            if self.saved.runs.get(key, {}).get("digests") == digests:
                return self.saved.runs[key]
            repeats = [make() for _ in range(self.options.repeats)]
            repeats.sort(key=lambda values: values["seconds"])
            values = repeats[len(repeats) // 2] | {"digests": digests}
        except runner.RunError as error:
            print(error, file=sys.stderr)
            values = {"failure": error.reason}
        except NotMeasuredError as error:
            values = {"failure": str(error)}
        except OSError as error:
            values = {"failure": f"could not be made ({error})"}
        print(f"{time.monotonic() - start:6.1f} s  {key}", file=sys.stderr, flush=True)
        return values

    def solve(
        self,
        problem: Problem,
        changes: Sequence[str],
        launch: Launch = DEFAULT_LAUNCH,
        *,
        profiler: Sequence[str] = (),
        datasets: Sequence[str] = (),
        watch_gpu: bool = False,
        keep: Path | None = None,
    ) -> Values:
        """Runs `fluence run` now. Its "seconds" are those of solving and writing the result."""
        every = self.all_changes(problem, changes)
        with runner.scratch_folder(self.scratch) as folder:
            output = keep or folder / "result.h5"
            command = self.command(launch, profiler)
            command += runner.run_arguments(problem.path, output, every)
            with watch_gpu_memory() if watch_gpu else nullcontext([np.nan]) as gpu_bytes:
                _, usage = self.execute(command)
            result = runner.load(output, "|".join([*SMALL_DATASETS, *datasets]))
            file_bytes = output.stat().st_size
        if launch.build == "cpu" and is_gpu(result["backend"]):
            raise NotMeasuredError("needs a CPU build, which `--cpu` names")
        values = {name: np.asarray(item).tolist() for name, item in result.items() if "/" in name}
        values |= {
            "backend": result["backend"],
            "hardware": [f"{result['device']} ({result['backend']})"],
            "seconds": max(values["timings/solve"]) + max(values["timings/output"]),
            "gpu_in_use_bytes": max(gpu_bytes, default=np.nan),
            "file_bytes": file_bytes,
        }
        return values | usage

    def check(
        self, problem: Problem, *changes: str, launch: Launch, flags: Sequence[str] = ()
    ) -> Measurement:
        """A measurement of `check_now`."""
        name = " ".join(["check", problem.title, *changes, *flags])
        return self.measure(
            name, lambda: self.check_now(problem, changes, launch, flags), problem.path, launch
        )

    def check_now(
        self, problem: Problem, changes: Sequence[str], launch: Launch, flags: Sequence[str]
    ) -> Values:
        """The "text" that `fluence check` prints."""
        command = [*self.command(launch), "check", str(problem.path), *flags]
        command += [f"--set={change}" for change in self.all_changes(problem, changes)]
        text, usage = self.execute(command)
        return usage | {"text": text, "seconds": usage["wall_seconds"]}

    def execute(self, command: list[str]) -> tuple[str, Values]:
        """What the command prints, and the time and host memory that it takes."""
        with runner.scratch_folder(self.scratch) as folder:
            peak = folder / "peak"
            wrapper = [sys.executable, "-I", "-S", peak_memory.__file__, str(peak)]
            start = time.monotonic()
            try:
                text = runner.execute([*wrapper, *command], self.options.timeout)
            except runner.RunError as error:
                raise runner.RunError(command, error.reason) from None
            seconds = time.monotonic() - start
            return text, {"wall_seconds": seconds, "process_peak_bytes": int(peak.read_text())}

    def all_changes(self, problem: Problem, changes: Sequence[str]) -> list[str]:
        """SCRATCH in a change stands for the scratch folder, whose name differs each time."""
        own = [change.replace("SCRATCH", str(self.scratch)) for change in changes]
        return [*problem.changes, *self.options.set, *own]

    def command(self, launch: Launch, profiler: Sequence[str] = ()) -> list[str]:
        """The words up to the program's name. A profiler takes the place of --launcher."""
        if launch.ranks is None:
            launcher = list(profiler) or shlex.split(self.options.launcher)
        else:
            launcher = [
                "env",
                f"OMP_NUM_THREADS={launch.threads}",
                f"FLUENCE_NETWORK={launch.network}",
            ]
            if launch.ranks > 1:
                launcher += [*shlex.split(self.options.mpirun), str(launch.ranks)]
        return [*launcher, str(self.program(launch.build))]

    def program(self, build: str) -> Path:
        name: str | None = getattr(self.options, build)
        if not name:
            raise NotMeasuredError(f"needs `--{build}`")
        if not (path := shutil.which(name)):
            raise SystemExit(f"{name} is not a program; build it, or name another with --{build}")
        return Path(path).absolute()

    def note_missing(self, note: str) -> None:
        if note not in self.missing:
            self.missing.append(note)

    def report(self, benchmark: Benchmark) -> tuple[str, bool]:
        """The benchmark's Markdown, with what it ran on, and whether all of it was measured."""
        self.missing, self.hardware = [], set()
        if benchmark.__name__ not in self.saved.benchmarks:
            self.saved.benchmarks.append(benchmark.__name__)
        blocks: list[str] = []
        try:
            for block in benchmark(self):
                blocks.append(block)
        except NotMeasuredError as error:
            self.note_missing(str(error))
        if self.missing:
            blocks.append(f"Not measured: {'; '.join(self.missing)}.")
        if self.hardware:
            hardware = " and ".join(sorted(self.hardware))
            given = ", ".join(self.given_options())
            blocks.append(f"Measured on {hardware}" + (f", with {given}." if given else "."))
        self.saved.write()
        return "\n\n".join(blocks), not self.missing

    def given_options(self) -> list[str]:
        """Those that change what the figures mean."""
        options = self.options
        given = [f"`--set {change}`" for change in options.set]
        given += [f"`--scale {options.scale:g}`"] if options.scale != 1 else []
        given += [f"`--repeats {options.repeats}`"] if options.repeats != 1 else []
        return given + ([f"`{options.launcher}`"] if options.launcher else [])


def require(run: AnyMeasurement) -> AnyMeasurement:
    """For a run from which the rest of a benchmark takes its settings."""
    if run.failed:
        raise NotMeasuredError("the rest depends on that run")
    return run


@cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
