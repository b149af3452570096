"""Places resident sweeps under the GPU's ceilings, by Nsight Compute's counters."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import ncu
from benchmarks.harness import Harness, NotMeasuredError, require
from benchmarks.measurement import Values
from benchmarks.radiation import sphere
from benchmarks.radiation.speed import VARIANTS
from benchmarks.radiation.sphere import SphereRun
from benchmarks.tables import table, transposed
from validation.markdown import figure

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


def profile(harness: Harness, variant: tuple[str, ...]) -> Point:
    """Counts the first sweep that reads a stored flux."""
    changes = (*variant, *SHORT)
    first = int(require(sphere.run(harness, *changes)).series("history/iterations")[0])

    def make() -> Values:
        log = harness.scratch / "ncu.csv"
        profiler = ncu.command(METRICS, "sweep", log)
        # Each sweep is counted whole and undisturbed, and with no copy made of the flux.
        profiler += ["--replay-mode=app-range", "--cache-control=none", "--clock-control=none"]
        try:
            values = harness.solve(sphere.problem(harness), changes, profiler=profiler)
        finally:
            ncu.print_messages(log)
        counters = ncu.read(METRICS, log)
        if any(len(sweeps) <= first for sweeps in counters.values()):
            raise NotMeasuredError("gave no counters")
        return values | {name: sweeps[first] for name, sweeps in counters.items()}

    run = harness.measure(" ".join(["Sphere", *changes, "under ncu"]), make, sphere.INPUT)
    return Point(
        run["counters/unknowns"],
        run[TIME],
        sum(run[name] for name in TRAFFIC),
        sum(count * run[name] for name, count in OPERATIONS.items()),
    )


def describe(point: Point, plain: SphereRun, options: argparse.Namespace) -> dict[str, str]:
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


def roofline(harness: Harness) -> Iterator[str]:
    run = require(sphere.run(harness, *VARIANTS[PROFILED[0]]))
    if not run.on_gpu or len(run.series("history/iterations")) < 2:
        raise NotMeasuredError("the roofline needs a GPU, and two steps or more")
    plain = {
        title: run
        for title in PROFILED
        if not (run := sphere.run(harness, *VARIANTS[title])).failed
    }
    points = {title: profile(harness, VARIANTS[title]) for title in plain}
    columns = {title: describe(points[title], run, harness.options) for title, run in plain.items()}
    yield table("One sweep of the second step", transposed(columns))

    points = {title: point for title, point in points.items() if point.intensity > 0}
    if points and harness.options.page:
        plot(points, harness.options, harness.options.page.parent / IMAGE)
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
