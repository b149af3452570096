"""Places resident sweeps under the GPU's ceilings, by Nsight Compute's counters."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from timing import ncu
from timing.sphere.bench import Bench, GapError
from timing.sphere.run import Record, Run
from timing.sphere.speed import VARIANTS
from timing.sphere.table import figure, table, transposed

PROFILED = ("16 groups",)
# Every launch is slow under ncu, and a sweep does the same work however few there are.
SHORT = ("time.end=0.02 ns", "convergence.tolerance=0.1", "convergence.acceleration=false")
IMAGE = "images/roofline.png"
TIME = "gpu__time_duration.sum"  # ns
TRAFFIC = ("dram__bytes_read.sum", "dram__bytes_write.sum")
OPERATIONS = {"sm__inst_executed_pipe_fp64.sum": 2 * 32}  # each as a warp's multiply-add
METRICS = (TIME, *TRAFFIC, *OPERATIONS)


@dataclass(frozen=True)
class Point:
    """The totals of one sweep."""

    unknowns: float
    nanoseconds: float
    traffic: float
    operations: float

    @property
    def intensity(self) -> float:
        return self.operations / self.traffic

    @property
    def teraflops(self) -> float:
        return 1e-3 * self.operations / self.nanoseconds


def profile(bench: Bench, variant: tuple[str, ...]) -> Point:
    """Counts the first sweep that reads a stored flux."""
    changes = (*variant, *SHORT)
    first = int(bench.need(*changes).values("history/iterations")[0])

    def measure() -> Record:
        log = bench.scratch / "ncu.csv"
        launcher = ncu.command(METRICS, "sweep", log)
        # Each sweep is counted whole and undisturbed, and with no copy made of the flux.
        launcher += ["--replay-mode=app-range", "--cache-control=none", "--clock-control=none"]
        log.write_text("")
        try:
            record = bench.launch(changes, launcher)
        finally:
            notes = [line for line in log.read_text().splitlines(True) if line.startswith("==")]
            sys.stderr.writelines(notes[-10:])
        counters = ncu.read(METRICS, log)
        counted = all(len(values) > first for values in counters.values())
        if not counted:
            return {"failure": "gave no counters"}
        return record | {name: [values[first]] for name, values in counters.items()}

    run = bench.find(f"{' '.join(changes)}, under ncu", measure)
    return Point(
        run["counters/unknowns"],
        sum(run.values(TIME)),
        sum(sum(run.values(name)) for name in TRAFFIC),
        sum(count * sum(run.values(name)) for name, count in OPERATIONS.items()),
    )


def describe(point: Point, plain: Run, options: argparse.Namespace) -> dict[str, str]:
    bandwidth = point.traffic / point.nanoseconds
    return {
        "In this sweep (G unknowns/s)": figure(point.unknowns / point.nanoseconds),
        "In all sweeps, unprofiled (G unknowns/s)": figure(plain.sweep_rate),
        "Memory traffic (bytes an unknown)": figure(point.traffic / point.unknowns),
        "FP64 operations an unknown": figure(point.operations / point.unknowns),
        "Memory traffic (GB/s)": figure(bandwidth),
        f"Share of {options.bandwidth:,g} GB/s": f"{bandwidth / options.bandwidth:.0%}",
        "FP64 (TFLOP/s)": figure(point.teraflops),
        f"Share of {options.fp64:g} TFLOP/s": f"{point.teraflops / options.fp64:.0%}",
    }


def roofline(bench: Bench) -> Iterator[str]:
    sphere = bench.need(*VARIANTS[PROFILED[0]])
    if not sphere.on_gpu or len(sphere.values("history/iterations")) < 2:
        raise GapError("the roofline needs a GPU, and two steps or more")
    plain = {title: run for title in PROFILED if not (run := bench.run(*VARIANTS[title])).failed}
    points = {title: profile(bench, VARIANTS[title]) for title in plain}
    columns = {title: describe(points[title], run, bench.options) for title, run in plain.items()}
    yield table("One sweep of the second step", transposed(columns))

    points = {title: point for title, point in points.items() if point.intensity > 0}
    if points and bench.options.page:
        plot(points, bench.options, bench.options.page.parent / IMAGE)
        yield f"![The sweeps on a roofline]({IMAGE})"


def plot(points: dict[str, Point], options: argparse.Namespace, path: Path) -> None:
    from matplotlib.figure import Figure  # only this needs it

    drawing = Figure(figsize=(6.4, 4), layout="constrained")
    axes = drawing.add_subplot(xlabel="FP64 operations for a byte of traffic", ylabel="TFLOP/s")
    ridge = 1e3 * options.fp64 / options.bandwidth
    shown = [ridge, *(point.intensity for point in points.values())]
    ends = np.array([min(shown) / 4, ridge, 4 * max(shown)])
    label = f"{options.bandwidth:,g} GB/s and {options.fp64:g} TFLOP/s"
    axes.loglog(ends, options.fp64 * np.minimum(ends / ridge, 1), color="0.25", label=label)
    for title, point in points.items():
        axes.plot(point.intensity, point.teraflops, "o", label=title)
    axes.grid(which="both", color="0.92")
    axes.legend()
    path.parent.mkdir(exist_ok=True)
    drawing.savefig(path, dpi=90)
