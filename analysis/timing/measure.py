"""Runs the benchmarks. Each part returns a table: its rows by title, each a dict by column."""

import argparse
import shutil
import statistics
import subprocess
from collections.abc import Iterable
from pathlib import Path

from timing import ncu
from timing.problems import REAL_DETECTORS, TESTEM3, Problem
from validation import runner

Table = dict[str, dict[str, float]]

SORTS = ("none", "action", "volume", "energy", "interaction", "particle", "shuffle")
LAUNCHES = ("synchronised", "streamed", "graph")
PLAIN = ("sort=none", "launch=streamed", "steps_per_launch=1")
TECHNIQUES = {
    "Graphs": ("launch=graph",),
    "Sort by action": ("sort=action",),
    "The same, every 4 steps": ("sort=action", "sort_every=4"),
    "The same, before the interactions": ("sort=action", "sort_before=interact"),
    "Sort by volume": ("sort=volume",),
    "The same, and compact the state": ("sort=volume", "compact=true"),
    "Two steps to a launch": ("steps_per_launch=2",),
    "Half the slots": (f"track_slots={1 << 20}",),
}
METRICS = {
    "Instructions (M)": (("smsp__inst_executed.sum",), 1e-6),
    "Branches (M)": (("smsp__inst_executed_op_branch.sum",), 1e-6),
    "Active threads per warp": (("smsp__thread_inst_executed_per_inst_executed.ratio",), 1),
    "Cycles per instruction": (("smsp__average_warp_latency_per_inst_issued.ratio",), 1),
    "Memory traffic (MB)": (("dram__bytes_read.sum", "dram__bytes_write.sum"), 1e-6),
    "Time (ms)": (("gpu__time_duration.sum",), 1e-6),
}


class Bench:
    def __init__(self, options: argparse.Namespace, problems: list[Problem], scratch: Path) -> None:
        self.options = options
        self.problems = problems
        self.output = scratch / "run.h5"
        self.device = ""

    def events(self, problem: Problem) -> int:
        return max(round(self.options.scale * problem.events), 1)

    def seconds(
        self, problem: Problem, events: int, stepping: Iterable[str], repeats: int
    ) -> float:
        """The median time to solve, which leaves out the set-up."""
        changes = changes_for(problem, events, stepping)
        runs = [
            runner.run(self.options, problem.path, self.output, changes) for _ in range(repeats)
        ]
        self.device = f"{runs[0]['ranks']} x {runs[0]['device']} ({runs[0]['backend']})"
        return float(statistics.median(run["timings/solve"].max() for run in runs))

    def rate(self, problem: Problem, *stepping: str) -> float:
        events = self.events(problem)
        return events / self.seconds(problem, events, stepping, self.options.repeats)

    def rates(self) -> Table:
        return {problem.title: {"Showers/s": self.rate(problem)} for problem in self.problems}

    def sorts(self) -> Table:
        """Each fixed sort, as a multiple of the rate with everything on auto."""
        table: Table = {}
        for problem in self.problems:
            auto = self.rate(problem)
            table[problem.title] = {key: self.rate(problem, f"sort={key}") / auto for key in SORTS}
        return table

    def techniques(self) -> Table:
        table: Table = {title: {} for title in TECHNIQUES}
        for problem in (TESTEM3, self.problems[-1]):
            plain = self.rate(problem, *PLAIN)
            for title, stepping in TECHNIQUES.items():
                table[title][problem.title] = self.rate(problem, *PLAIN, *stepping) / plain
        return table

    def launches(self) -> Table:
        """Milliseconds for a few showers."""
        rows: dict[str, tuple[str, ...]] = {
            mode: ("sort=none", f"launch={mode}") for mode in LAUNCHES
        }
        rows["graph, one step to a launch"] = (*rows["graph"], "steps_per_launch=1")
        return {
            title: {
                f"{events:,}": 1e3 * self.seconds(TESTEM3, events, stepping, self.options.repeats)
                for events in (1, 16, 100, round(10000 * min(self.options.scale, 1)) or 1)
            }
            for title, stepping in [*rows.items(), ("auto", ())]
        }

    def scaling(self) -> Table:
        table: Table = {}
        for events in (self.events(TESTEM3) // 2 or 1, 5 * self.events(TESTEM3)):
            with runner.watch_gpu_memory() as used:
                seconds = self.seconds(TESTEM3, events, (), 1)
            table[f"{events:,}"] = {"Time (s)": seconds}
            if used:
                table[f"{events:,}"]["GPU memory (MB)"] = 1e-6 * max(used)
        return table

    def kernel(self) -> Table:
        """Nsight Compute's counters for advance_charged, if that is installed."""
        if not shutil.which("ncu"):
            return {}
        titles = (TESTEM3.title, *REAL_DETECTORS.values())
        return {
            f"{problem.title}, {key}": self.profile(problem, key)
            for problem in self.problems
            if problem.title in titles
            for key in ("none", "action" if problem is TESTEM3 else "volume")
        }

    def profile(self, problem: Problem, sort: str) -> dict[str, float]:
        """The mean of a few launches, once the showers have filled the slots."""
        log = self.output.with_suffix(".csv")
        names = [name for parts, _ in METRICS.values() for name in parts]
        command = ncu.command(names, "run/step/advance_charged", log)
        # Every launch is slow under ncu, so the run ends with the last that is wanted.
        command += ["--launch-skip=150", "--launch-count=3", "--kill=on"]
        command += [self.options.fluence, "run", str(problem.path), "-o", str(self.output)]
        command += [f"--set={each}" for each in changes_for(problem, 20000, [f"sort={sort}"])]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=False)
        counters = ncu.read(names, log)
        if not all(counters.values()):
            raise SystemExit(f"ncu profiled nothing:\n{log.read_text()}")
        return {
            title: unit * sum(statistics.mean(counters[name]) for name in parts)
            for title, (parts, unit) in METRICS.items()
        }


def changes_for(problem: Problem, events: int, stepping: Iterable[str]) -> list[str]:
    return [*problem.changes, f"run.events={events}", *(f"stepping.{each}" for each in stepping)]
