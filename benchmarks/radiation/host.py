"""The sphere as a host code drives it, step by step through the library."""

import json
from collections.abc import Iterator

from benchmarks.harness import Harness, Launch
from benchmarks.measurement import Measurement, Values
from benchmarks.radiation import sphere
from benchmarks.tables import table
from validation.markdown import figure

DRIVER = Launch("host_driver")
STEPS, STEP_NS = 4, 0.01  # as in the input
HEATING = 1.001  # small, so that the steps are as hard as the input's
CALLS = (
    "set temperature",
    "set radiation_energy",
    "get pressure",
    "move_nodes, same order",
    "move_nodes, new order",
    "save",
    "undo",
)


def drive(harness: Harness, *changes: str) -> Measurement:
    def make() -> Values:
        command = [*harness.command(DRIVER), *map(str, (sphere.INPUT, STEPS, STEP_NS, HEATING))]
        text, _ = harness.execute(command + harness.all_changes(sphere.problem(harness), changes))
        values: Values = json.loads(text)
        return values | {"seconds": values["steps"]}

    return harness.measure(" ".join(["Sphere", *changes]), make, sphere.INPUT, DRIVER)


def host(harness: Harness) -> Iterator[str]:
    rows: dict[str, dict[str, str]] = {}
    for column, changes in {"Resident": (), "Streamed": ("sweep.mode=streamed",)}.items():
        alone, driven = sphere.run(harness, *changes), drive(harness, *changes)
        cells = {
            "Four steps of `fluence run` (s)": figure(alone["timings/solve"]),
            "Of a host that sets the temperatures (s)": figure(driven["steps"]),
            "Their ratio": f"{driven['steps'] / alone['timings/solve']:.3f}",
            "Their sweeps": f"{alone['counters/sweeps']:.0f} and {driven['sweeps']:.0f}",
        }
        cells |= {f"`{call}` (ms)": figure(1e3 * driven[call]) for call in CALLS}
        for row, cell in cells.items():
            rows.setdefault(row, {})[column] = cell
    yield table("Angular flux", rows)
