"""Nsight Compute's counters for the kernel that moves charged tracks."""

import statistics
from collections.abc import Iterator
from contextlib import suppress

from benchmarks import ncu
from benchmarks.harness import Harness, NotMeasuredError, Problem
from benchmarks.measurement import Measurement, Values
from benchmarks.tables import table
from benchmarks.transport.problems import REAL_DETECTORS, TESTEM3, changes_for, list_problems
from validation import runner
from validation.markdown import Rows, figure

DURATION = "gpu__time_duration.sum"  # ns
# Each column is the sum of some counters, times a factor.
COLUMNS = {
    "Instructions (M)": (("smsp__inst_executed.sum",), 1e-6),
    "Branches (M)": (("smsp__inst_executed_op_branch.sum",), 1e-6),
    "Active threads per warp": (("smsp__thread_inst_executed_per_inst_executed.ratio",), 1),
    "Cycles per instruction": (("smsp__average_warp_latency_per_inst_issued.ratio",), 1),
    "Memory traffic (MB)": (("dram__bytes_read.sum", "dram__bytes_write.sum"), 1e-6),
    "Time (ms)": ((DURATION,), 1e-6),
}
METRICS = [name for names, _ in COLUMNS.values() for name in names]


def profile(harness: Harness, problem: Problem, sort: str) -> Measurement:
    """The mean of a few launches, once the showers have filled the slots."""
    changes = changes_for(20_000, f"sort={sort}")

    def make() -> Values:
        log = harness.scratch / "ncu.csv"
        profiler = ncu.command(METRICS, "run/step/advance_charged", log)
        # Every launch is slow under ncu, so it kills the run after the last that is wanted.
        profiler += ["--launch-skip=150", "--launch-count=3", "--kill=on"]
        every = harness.all_changes(problem, changes)
        command = [*profiler, str(harness.program("fluence"))]
        command += runner.run_arguments(problem.path, harness.scratch / "killed.h5", every)
        with suppress(runner.RunError):  # the counters tell whether it got far enough
            runner.execute(command, harness.options.timeout)
        counters = ncu.read(METRICS, log)
        if not all(counters.values()):
            ncu.print_messages(log)
            raise NotMeasuredError("gave no counters")
        means = {name: statistics.mean(values) for name, values in counters.items()}
        return means | {"seconds": 1e-9 * means[DURATION]}

    return harness.measure(" ".join([problem.title, *changes, "under ncu"]), make, problem.path)


def kernel(harness: Harness) -> Iterator[str]:
    harness.run(TESTEM3, *changes_for(1))  # names the GPU, as a killed run leaves no result
    rows: Rows = {}
    for problem in list_problems(harness):
        if problem is TESTEM3 or problem.title in REAL_DETECTORS.values():
            for sort in ("none", "action" if problem is TESTEM3 else "volume"):
                run = profile(harness, problem, sort)
                rows[f"{problem.title}, {sort}"] = {
                    title: figure(factor * sum(run[name] for name in names))
                    for title, (names, factor) in COLUMNS.items()
                }
    yield table("Problem and sort", rows)
