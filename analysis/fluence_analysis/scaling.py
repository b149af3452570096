"""Finds the strong and weak scaling studies among some runs, and draws them."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from fluence_analysis.drawing import new_figure, plain
from fluence_analysis.result import AnalysisError, load
from fluence_analysis.text import Table

WORK = {"transport": "primaries", "radiation": "unknowns"}
# Keys of the input that may change within a study: they set its size, or follow from its ranks.
FREE_KEYS = re.compile(
    r"(events|primaries_per_event|seed|track_slots|gpu_memory|host_memory|scratch) = "
)
FREE_SECTIONS = ("output.", "checkpoint.")
SHARE_TOLERANCE = 1.25  # meshes cannot be made in every size


@dataclass(frozen=True)
class Run:
    path: Path
    solver: str
    setting: tuple[str, ...]  # the hardware, and the lines of the input that fix the problem
    mesh: tuple[str, ...]
    ranks: int
    work: float
    seconds: float  # of the slowest rank's solve

    @property
    def share(self) -> float:
        return self.work / self.ranks

    @property
    def rate(self) -> float:
        return self.share / self.seconds


@dataclass(frozen=True)
class Study:
    kind: str  # "strong" or "weak"
    runs: list[Run]  # one for each number of ranks, from the fewest

    @property
    def efficiencies(self) -> list[float]:
        """The work of a rank in a second, against that with the fewest ranks."""
        return [run.rate / self.runs[0].rate for run in self.runs]


def split_input(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The lines that fix the problem, and those of the mesh. Results list one key to a line."""
    problem: list[str] = []
    mesh: list[str] = []
    section = ""
    for line in text.splitlines():
        if line.startswith("["):
            section = line.strip("[]") + "."
        elif line and not FREE_KEYS.match(line) and section not in FREE_SECTIONS:
            (mesh if section.startswith("mesh.") else problem).append(section + line)
    return tuple(problem), tuple(mesh)


def read_run(path: Path) -> Run:
    result = load(path, only=("input", "counters", "timings"))
    seconds = result.numbers("timings/solve", None)
    work = result.number(f"counters/{WORK[result.solver]}")
    if not (work > 0 and 0 < np.max(seconds, initial=0) < np.inf):
        raise result.damaged("it records no work, or no time")
    problem, mesh = split_input(result.input)
    hardware = tuple(str(result.attributes.get(key, "")) for key in ("device", "backend"))
    hardware += (f"threads = {result.attributes.get('threads', 1)}",)
    return Run(
        path, result.solver, hardware + problem, mesh, len(seconds), work, float(seconds.max())
    )


def read_runs(places: Iterable[Path]) -> list[Run]:
    """Each place is a result, or a folder with results at any depth."""
    paths = []
    for place in places:
        found = sorted(place.rglob("*.h5")) if place.is_dir() else [place]
        if not found:
            raise AnalysisError(f"{place} holds no results (*.h5)")
        paths += found
    return [read_run(path) for path in paths]


def grouped(runs: Iterable[Run], key: Callable[[Run], Hashable]) -> list[list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[key(run)].append(run)
    return list(groups.values())


def with_like_shares(runs: list[Run]) -> list[list[Run]]:
    groups: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.share):
        if not groups or run.share > SHARE_TOLERANCE * groups[-1][0].share:
            groups.append([])
        groups[-1].append(run)
    return groups


def medians(runs: list[Run]) -> list[Run]:
    """The median of the runs on each number of ranks; of two in the middle, the faster."""
    repeats = grouped(sorted(runs, key=lambda run: (run.ranks, run.rate)), lambda run: run.ranks)
    return [each[len(each) // 2] for each in repeats]


def find_studies(runs: list[Run]) -> list[Study]:
    strong, weak = [], []
    for alike in grouped(runs, lambda run: run.setting):
        strong += [medians(each) for each in grouped(alike, lambda run: (run.work, run.mesh))]
        weak += [medians(each) for each in with_like_shares(alike)]
    studies = [Study("strong", each) for each in strong if len(each) > 1]
    studies += [Study("weak", each) for each in weak if each[-1].work > each[0].work]
    if not studies:
        unlike = sorted(differing_lines(runs))[:4]
        raise AnalysisError(
            "no scaling study is among the results: give runs of one input on "
            "different numbers of ranks, with the same work in all (strong) or on each rank (weak)"
            + (f". Their settings differ in {'; '.join(unlike)}" if unlike else "")
        )
    return studies


def differing_lines(runs: list[Run]) -> set[str]:
    settings = [set(run.setting) for run in runs]
    return set().union(*settings) - set.intersection(*settings) if runs else set()


def name_of(study: Study, studies: list[Study]) -> str:
    """With what sets it apart from the other studies of its solver."""
    first = study.runs[0]
    size = f"{first.work:.4g}" if study.kind == "strong" else f"{first.share:.4g}"
    name = f"{first.solver}, {size} {WORK[first.solver]}" + " a rank" * (study.kind == "weak")
    unlike = differing_lines([s.runs[0] for s in studies if s.runs[0].solver == first.solver])
    return ", ".join([name, *[line for line in first.setting if line in unlike][:2]])


def scaling_tables(studies: list[Study], runs: list[Run]) -> list[Table]:
    tables = []
    for study in studies:
        rows: list[tuple[str, ...]] = [
            (str(run.ranks), f"{run.work:.0f}", f"{run.seconds:.4g}", f"{efficiency:.1%}")
            for run, efficiency in zip(study.runs, study.efficiencies, strict=True)
        ]
        title = f"{study.kind.capitalize()} scaling: {name_of(study, studies)}"
        header = ("ranks", WORK[study.runs[0].solver], "solve (s)", "efficiency")
        tables.append(Table(title, header, rows))
    shown = {(run.setting, run.mesh, run.ranks, run.work) for s in studies for run in s.runs}
    if rest := [run for run in runs if (run.setting, run.mesh, run.ranks, run.work) not in shown]:
        tables.append(Table("In no study", ("run",), [(str(run.path),) for run in rest]))
    return tables


def draw_study(times: Axes, shares: Axes, study: Study, colour: str, label: str) -> None:
    ranks = [run.ranks for run in study.runs]
    times.plot(ranks, [run.seconds for run in study.runs], "o-", color=colour, label=label)
    times.plot(ranks, [run.share / study.runs[0].rate for run in study.runs], ":", color=colour)
    shares.plot(ranks, study.efficiencies, "o-", color=colour)
    for point in zip(ranks, study.efficiencies, strict=True):
        text = f"{point[1]:.0%}"
        shares.annotate(text, point, (0, 6), textcoords="offset points", ha="center", color=colour)


def plot_scaling(studies: list[Study]) -> Figure:
    kinds = list(dict.fromkeys(study.kind for study in studies))
    figure = new_figure("Scaling of the solve; dotted lines are ideal", 6.4 * len(kinds), 7)
    grid = figure.add_gridspec(2, len(kinds))
    for column, kind in enumerate(kinds):
        times = figure.add_subplot(grid[0, column], title=f"{kind.capitalize()} scaling")
        shares = figure.add_subplot(grid[1, column], sharex=times, xlabel="ranks")
        chosen = [study for study in studies if study.kind == kind]
        for i, study in enumerate(chosen):
            draw_study(times, shares, study, f"C{i}", plain(name_of(study, studies)))
        times.set(xscale="log", yscale="log", ylabel="slowest rank's time (s)")
        times.legend(fontsize="small")
        ranks = sorted({run.ranks for study in chosen for run in study.runs})
        shares.set_xticks(ranks, [str(count) for count in ranks])
        shares.xaxis.set_minor_locator(NullLocator())
        shares.axhline(1, color="0.5", linestyle=":")
        shares.set(ylabel="efficiency", ylim=(0, 1.15 * max(max(s.efficiencies) for s in chosen)))
        shares.yaxis.set_major_formatter(PercentFormatter(1))
    return figure
