"""What scoring costs, in time and in memory."""

from collections.abc import Iterator

from benchmarks.harness import Harness, Problem
from benchmarks.measurement import Measurement
from benchmarks.tables import megabytes, table
from benchmarks.transport.problems import INPUTS, TESTEM3, TESTEM3_EVENTS, changes_for
from validation.markdown import Rows, figure

# The voxels of the CaloChallenge's dataset 2, on a cylinder as long as the calorimeter.
CYLINDER = (
    "tallies.meshes=[{name='voxels', shape='cylinder', origin='-20 0 0 cm', axis=[1, 0, 0],"
    " radius='10 cm', length='40 cm', bins=[9, 16, 45], per_event=true}]"
)
VOXELS = Problem("6,480 voxels for each event", TESTEM3.path, (CYLINDER,))
# TestEM3 at 10 GeV. The first is the baseline.
SCORED = (
    Problem("Bare", TESTEM3.path),
    Problem("One event tally", TESTEM3.path, ("tallies.events=[{name='argon', volumes='argon'}]",)),
    Problem("Every kind of tally", INPUTS / "testem3-scoring.toml", ("source.energy=10 GeV",)),
    VOXELS,
)

EXAMPLES = {
    "steel-block.toml": ("depth and radius profiles, at 10 GeV", 30_000),
    "testem3-scoring.toml": ("every kind of named tally, at 1 GeV", 100_000),
    "water-phantom.toml": ("a mesh and a spectrum, from cobalt-60", 20_000_000),
}


def rate(run: Measurement) -> float:
    """With the time to write the result."""
    return run["counters/primaries"] / run["seconds"]


def costs(run: Measurement) -> dict[str, str]:
    return {
        "Solve (s)": figure(run["timings/solve"]),
        "Output (s)": figure(run["timings/output"]),
        "Whole process (s)": figure(run["wall_seconds"]),
        "Result (MB)": megabytes(run["file_bytes"]),
    }


def scoring(harness: Harness) -> Iterator[str]:
    """The rate with each choice of tallies, as a multiple of that with none."""
    events = harness.scaled(TESTEM3_EVENTS)
    runs = [harness.run(problem, *changes_for(events)) for problem in SCORED]
    rows: Rows = {
        problem.title: {
            "Showers/s": figure(rate(run)),
            "Against bare": f"{rate(run) / rate(runs[0]):.2f}",
            "Steps a shower": figure(run["counters/steps"] / run["counters/primaries"]),
        }
        | costs(run)
        for problem, run in zip(SCORED, runs, strict=True)
    }
    yield table(f"TestEM3, {events:,} showers", rows)


def voxels(harness: Harness) -> Iterator[str]:
    """How the time and the memory grow with ten times the events."""
    counts = [factor * harness.scaled(10_000) for factor in (1, 10)]
    runs = [harness.run(VOXELS, *changes_for(count), watch_gpu=True) for count in counts]
    rows = {
        f"{count:,}": {
            "Time, against the first": f"{run['seconds'] / runs[0]['seconds']:.2f}",
            "Peak host memory (MB)": megabytes(run["process_peak_bytes"]),
            "Peak GPU memory (MB)": megabytes(run["gpu_in_use_bytes"]),
        }
        | costs(run)
        for count, run in zip(counts, runs, strict=True)
    }
    yield table(f"Showers, with {VOXELS.title}", rows)


def examples(harness: Harness) -> Iterator[str]:
    """The example inputs that have named tallies, as they stand but for their events."""
    rows: Rows = {}
    for name, (scores, events) in EXAMPLES.items():
        run = harness.run(Problem(name, INPUTS / name), *changes_for(harness.scaled(events)))
        rows[f"`{name}`"] = {
            "Scores": scores,
            "Events": f"{harness.scaled(events):,}",
            "Primaries/s": figure(run["counters/primaries"] / run["timings/solve"]),
        }
    yield table("Input", rows)
