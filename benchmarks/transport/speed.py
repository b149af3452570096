"""The rate of showers with each way of stepping. Times leave out the set-up and the output."""

from collections.abc import Iterator

from benchmarks.harness import Harness, Problem
from benchmarks.tables import megabytes, table
from benchmarks.transport.problems import TESTEM3, TESTEM3_EVENTS, changes_for, list_problems
from validation.markdown import Rows, figure

SORTS = ("none", "action", "volume", "energy", "interaction", "particle", "shuffle")
LAUNCH_MODES = ("synchronised", "streamed", "graph")
BASELINE = ("sort=none", "launch=streamed", "steps_per_launch=1")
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
IMAGE = "images/speed.png"


def rate(harness: Harness, problem: Problem, events: int, *stepping: str) -> float:
    run = harness.run(problem, *changes_for(events, *stepping))
    return run["counters/primaries"] / run["timings/solve"]


def default_rates(harness: Harness) -> dict[str, float]:
    problems = list_problems(harness).items()
    return {problem.title: rate(harness, problem, events) for problem, events in problems}


def milliseconds_by_showers(harness: Harness, *stepping: str) -> dict[int, float]:
    counts = sorted({1, 16, 100, min(harness.scaled(10_000), 10_000)})
    runs = {count: harness.run(TESTEM3, *changes_for(count, *stepping)) for count in counts}
    return {count: 1e3 * run["timings/solve"] for count, run in runs.items()}


def rates(harness: Harness) -> Iterator[str]:
    rows = {title: {"Showers/s": figure(each)} for title, each in default_rates(harness).items()}
    yield table("Problem", rows)


def sorts(harness: Harness) -> Iterator[str]:
    """Each fixed sort, as a multiple of the rate with everything on auto."""
    rows: Rows = {}
    for problem, events in list_problems(harness).items():
        auto = rate(harness, problem, events)
        rows[problem.title] = {
            key: f"{rate(harness, problem, events, f'sort={key}') / auto:.2f}" for key in SORTS
        }
    yield table("Problem", rows)


def techniques(harness: Harness) -> Iterator[str]:
    """In the simplest detector and in the most complex."""
    first, *_, last = list_problems(harness).items()
    rows: Rows = {title: {} for title in TECHNIQUES}
    for problem, events in (first, last):
        baseline = rate(harness, problem, events, *BASELINE)
        for title, stepping in TECHNIQUES.items():
            gain = rate(harness, problem, events, *BASELINE, *stepping) / baseline
            rows[title][problem.title] = f"{gain:.2f}"
    yield table("Technique", rows)


def launches(harness: Harness) -> Iterator[str]:
    modes: dict[str, tuple[str, ...]] = {m: ("sort=none", f"launch={m}") for m in LAUNCH_MODES}
    modes["graph, one step to a launch"] = (*modes["graph"], "steps_per_launch=1")
    modes["auto"] = ()
    rows: Rows = {}
    for title, stepping in modes.items():
        times = milliseconds_by_showers(harness, *stepping)
        rows[title] = {f"{count:,}": figure(time) for count, time in times.items()}
    yield table("Launch (ms, for so many showers)", rows)


def scaling(harness: Harness) -> Iterator[str]:
    few = harness.scaled(TESTEM3_EVENTS / 2)
    rows: Rows = {}
    for events in (few, 10 * few):
        run = harness.run(TESTEM3, *changes_for(events), watch_gpu=True)
        rows[f"{events:,}"] = {
            "Time (s)": figure(run["timings/solve"]),
            "GPU memory (MB)": megabytes(run["gpu_in_use_bytes"]),
        }
    yield table("Showers", rows)


def plot(harness: Harness) -> Iterator[str]:
    """Draws the runs of `rates` and `launches` beside the page."""
    by_problem = default_rates(harness)
    by_mode = {
        mode: milliseconds_by_showers(harness, "sort=none", f"launch={mode}")
        for mode in LAUNCH_MODES
    }
    if harness.missing or not harness.options.page:
        yield "The picture is drawn only with `--page`, and if every run succeeds."
        return
    from matplotlib.figure import Figure  # only this needs it

    drawing = Figure(figsize=(11, 3.6), layout="constrained")
    left, right = drawing.add_subplot(121), drawing.add_subplot(122)
    left.barh(list(by_problem), list(by_problem.values()))
    left.invert_yaxis()
    left.set_xlabel("10 GeV showers per second")
    for mode, times in by_mode.items():
        right.loglog(list(times), list(times.values()), "o-", label=mode)
    right.set(xlabel="showers in TestEM3", ylabel="time (ms)")
    right.legend()
    path = harness.options.page.parent / IMAGE
    path.parent.mkdir(exist_ok=True)
    drawing.savefig(path, dpi=90)
    yield f"![Rates and launch modes]({IMAGE})"
