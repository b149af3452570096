"""Runs of the radiating sphere, and the figures that follow from one."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from benchmarks.harness import DEFAULT_LAUNCH, Harness, Launch, NotMeasuredError, Problem
from benchmarks.measurement import Measurement, Values
from validation import runner
from validation.radiation.meshes import ball_of_tetrahedra

INPUT = runner.INPUTS / "radiation/sphere.toml"
ZONES = 100_000
RESIDENT = "sweep.mode=resident"
TETRAHEDRA = 'mesh={file="SCRATCH/ball.msh"}'
FIELDS = ("zones/temperature", "zones/radiation_energy")


class SphereRun(Measurement):
    def typical(self, key: str) -> float:
        """The first step reads no stored flux and the last prepares none, so they are left out."""
        steps = self.series(f"history/{key}")
        return float(np.median(steps[1:-1] or steps))

    @property
    def step_seconds(self) -> float:
        return self.typical("seconds")

    @property
    def sweep_rate(self) -> float:
        """In G unknowns a second, over the time spent sweeping."""
        return 1e-9 * self["counters/unknowns"] * self["counters/sweeps"] / self["timings/sweep"]

    @property
    def step_rate(self) -> float:
        """The same over the whole of a typical step."""
        return 1e-9 * self["counters/unknowns"] * self.typical("iterations") / self.step_seconds

    @property
    def sweeps(self) -> str:
        return " ".join(f"{count:.0f}" for count in self.series("history/iterations"))

    @property
    def batch(self) -> str:
        return f"{self['ranks/batch_angles']:.0f} x {self['ranks/batch_groups']:.0f}"

    @property
    def host_bytes(self) -> float:
        """At the peak, less what a CPU build holds there in place of a GPU."""
        return self["ranks/host_peak_bytes"] - (0 if self.on_gpu else self["ranks/gpu_peak_bytes"])

    @property
    def host_bytes_besides_flux(self) -> float:
        return self.host_bytes - self["ranks/pinned_flux_bytes"]

    @staticmethod
    def of(run: Measurement) -> "SphereRun":
        return SphereRun(run.values, run.note_missing)


def zones(harness: Harness, count: int) -> str:
    return f"mesh.sphere.zones={harness.scaled(count)}"


def budget(key: str, size: float) -> str:
    if not np.isfinite(size):
        raise NotMeasuredError(f"there is no size for `sweep.{key}`")
    return f"sweep.{key}={size:.0f} B"


def problem(harness: Harness) -> Problem:
    return Problem("Sphere", INPUT, (zones(harness, ZONES), "output.xdmf=false"))


def run(harness: Harness, *changes: str, launch: Launch = DEFAULT_LAUNCH) -> SphereRun:
    if TETRAHEDRA in changes and not harness.options.load:
        cubes = harness.scaled(2 * ZONES) / 6  # of six tetrahedra each
        across = 2 * max(round(cubes ** (1 / 3) / 2), 1)
        ball_of_tetrahedra(across).write(harness.scratch / "ball.msh")
    watch_gpu = launch == DEFAULT_LAUNCH
    return SphereRun.of(harness.run(problem(harness), *changes, launch=launch, watch_gpu=watch_gpu))


def solve_with_fields(harness: Harness, changes: Sequence[str]) -> Values:
    return harness.solve(problem(harness), changes, datasets=FIELDS, watch_gpu=True)


@cache
def resident_fields(harness: Harness) -> Values:
    return solve_with_fields(harness, [RESIDENT])


def run_against_resident(harness: Harness, *changes: str) -> SphereRun:
    """Adds differences/FIELD: the largest relative one of any zone, from a resident run's."""

    def make() -> Values:
        values = solve_with_fields(harness, changes)
        for field in FIELDS:
            ratios = np.divide(values.pop(field), resident_fields(harness)[field])
            values[field.replace("zones", "differences")] = float(np.abs(ratios - 1).max())
        return values

    name = " ".join(["Sphere", *changes, "against resident"])
    return SphereRun.of(harness.measure(name, make, INPUT))
