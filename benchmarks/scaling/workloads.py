"""The two problems whose size a scaling study varies."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from benchmarks.harness import Harness, Launch, NotMeasuredError, Problem, require
from benchmarks.measurement import Measurement, Values
from validation.runner import INPUTS

ONE_CORE = Launch("cpu", ranks=1)


@dataclass(frozen=True)
class Workload:
    """A problem, the key that sets its size, and the counter that gives the size it had."""

    problem: Problem
    size_key: str
    counter: str

    def sized(self, harness: Harness, size: int) -> str:
        return f"{self.size_key}={harness.scaled(size)}"

    def run(self, harness: Harness, size: int, launch: Launch = ONE_CORE) -> Measurement:
        return harness.run(self.problem, self.sized(harness, size), launch=launch)

    def rate(self, run: Measurement) -> float:
        return run[self.counter] / run["timings/solve"]

    def rate_of_copies(self, harness: Harness, size: int, count: int) -> float:
        """The mean of so many one-rank runs at once, which share nothing but the machine."""
        if count == 1:
            return self.rate(self.run(harness, size))
        changes = [self.sized(harness, size)]

        def one_rate(_copy: int) -> float:
            values = harness.solve(self.problem, changes, ONE_CORE)
            return self.rate(Measurement(values, harness.note_missing))

        def make() -> Values:
            with ThreadPoolExecutor(count) as pool:
                rate = sum(pool.map(one_rate, range(count))) / count
            return {"rate": rate, "seconds": 1 / rate}

        name = f"{count} copies of {self.problem.title} {changes[0]}"
        return harness.measure(name, make, self.problem.path, ONE_CORE)["rate"]


SHOWERS = Workload(
    Problem("TestEM3", INPUTS / "transport/testem3.toml"), "run.events", "counters/primaries"
)
SPHERE = Workload(
    Problem("Sphere", INPUTS / "radiation/sphere.toml", ("time.end=0.02 ns", "output.xdmf=false")),
    "mesh.sphere.zones",
    "counters/zones",
)


def tally_bytes(harness: Harness, showers: int) -> float:
    """A little over, as a few track slots and the room for failed tracks are counted too."""
    changes = SHOWERS.sized(harness, showers), "stepping.track_slots=32"
    text = require(harness.check(SHOWERS.problem, *changes, launch=ONE_CORE)).values["text"]
    found = re.search(r"([\d.]+) MB for the tallies", text)
    if not found:
        raise NotMeasuredError("`fluence check` did not give the size of the tallies")
    return 1e6 * float(found[1])
