"""Draws where a run's time went: by phase and rank, and within the streamed pipeline."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from fluence_analysis.drawing import new_figure, plain
from fluence_analysis.result import AnalysisError, Array, Result

MOVES = ("plan", "start_tracks", "sort", "advance_photons", "advance_charged", "advance_muons")
PHOTON_INTERACTIONS = ("photoelectric", "compton", "pair_production", "rayleigh")
CHARGED_INTERACTIONS = ("ionisation", "bremsstrahlung", "annihilation")
PARTS = {
    "": ("setup", "solve", "output"),
    "solve": ("run", "opacity", "sweep", "acceleration", "convergence", "temperature"),
    "run": ("step",),
    "step": ("graph", *MOVES, *PHOTON_INTERACTIONS, *CHARGED_INTERACTIONS),
    "sweep": ("exposed_h2d", "total_compute", "exposed_d2h", "exchange"),
    "total_compute": ("ramp_up", "stalled", "ramp_down"),
}
LANES = ("upload", "sweep", "download")
MOST_NUMBERED_RANKS = 8


@dataclass(frozen=True, eq=False)
class Phase:
    name: str
    depth: int  # how many phases it is part of
    seconds: Array  # by rank


@dataclass(frozen=True)
class Span:
    """A part of the mean pass, in seconds summed over all passes."""

    name: str
    lane: str
    start: float
    seconds: float


def outline(whole: str = "", depth: int = 0) -> Iterator[tuple[str, int]]:
    for part in PARTS.get(whole, ()):
        yield part, depth
        yield from outline(part, depth + 1)


def phases(result: Result) -> list[Phase]:
    """Each phase before its parts. Any that this package does not know come last."""
    ranks = len(result.numbers("timings/solve", None))
    depths, stored = dict(outline()), result.children("timings")
    names = [name for name in dict.fromkeys([*depths, *stored]) if name in stored]
    found = [Phase(n, depths.get(n, 0), result.numbers(f"timings/{n}", ranks)) for n in names]
    if ranks == 0 or not all(np.all(np.isfinite(p.seconds) & (p.seconds >= 0)) for p in found):
        raise result.damaged("its timings are not times")
    return found


def draw_bars(axes: Axes, found: list[Phase]) -> None:
    means = [phase.seconds.mean() for phase in found]
    axes.barh(range(len(found)), means, color=[f"C{phase.depth}" for phase in found], alpha=0.6)
    for row, phase in enumerate(found):
        axes.plot(phase.seconds, np.full(len(phase.seconds), row), "k|", markersize=7)
        slowest = phase.seconds.max()
        axes.annotate(f"  {slowest:.3g}", (slowest, row), va="center", fontsize="small")
    names = [plain("  " * phase.depth + phase.name, 28) for phase in found]
    width = max(map(len, names))
    axes.set_yticks(range(len(found)), [name.ljust(width) for name in names], family="monospace")
    axes.margins(x=0.18)
    axes.set(xlabel="seconds", ylim=(len(found) - 0.5, -0.5))


def draw_ranks(figure: Figure, axes: Axes, found: list[Phase]) -> None:
    seconds = np.array([phase.seconds for phase in found])
    shares = seconds / np.ma.masked_equal(seconds.max(axis=1, keepdims=True), 0)
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    image.set_interpolation("nearest")
    figure.colorbar(image, label="share of the slowest rank's time", format=PercentFormatter(1))
    axes.set(title="Seconds by rank", xlabel="rank", yticks=[])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if seconds.shape[1] <= MOST_NUMBERED_RANKS:
        for (row, rank), time in np.ndenumerate(seconds):
            colour = "white" if time > 0.6 * seconds[row].max() else "black"
            axes.text(rank, row, f"{time:.3g}", ha="center", va="center", size=7, color=colour)


def plot_timings(result: Result) -> Figure:
    found = phases(result)
    columns = min(len(found[0].seconds), 2)
    title = f"{result.path.name}: time in each phase"
    figure = new_figure(title, 3 + 4.5 * columns, 1.5 + 0.26 * len(found))
    bars = figure.add_subplot(1, columns, 1)
    draw_bars(bars, found)
    if columns > 1:
        bars.set_title("The mean, and a mark for each rank")
        draw_ranks(figure, figure.add_subplot(1, columns, 2), found)
    return figure


def mean_pass(result: Result, rank: int | None = None) -> tuple[int, list[Span]]:
    """A rank, by default the one that streamed for longest, and the parts of its passes in turn."""
    result.require("radiation", "streamed pipeline")
    times = {phase.name: phase.seconds for phase in phases(result)}
    none = np.zeros_like(times["solve"])
    whole = np.sum([times.get(name, none) for name in PARTS["sweep"]], axis=0)
    rank = int(np.argmax(whole)) if rank is None else rank
    if not 0 <= rank < len(whole):
        raise AnalysisError(f"{result.path} has no rank {rank}: it has 0 to {len(whole) - 1}")
    if whole[rank] == 0:
        remedy = 'it streamed no flux; see sweep.mode = "streamed"'
        raise result.lacks(f"streamed pipeline on rank {rank}", remedy)

    seconds = {name: float(times.get(name, none)[rank]) for name, _ in outline("sweep")}
    rest = seconds["total_compute"] - sum(seconds[name] for name in PARTS["total_compute"])
    seconds["other batches"] = max(rest, 0)
    spans, start = [], 0.0
    for name in ("exposed_h2d", "ramp_up", "other batches", "stalled", "ramp_down", "exposed_d2h"):
        lane = {"exposed_h2d": "upload", "exposed_d2h": "download"}.get(name, "sweep")
        spans.append(Span(name, lane, start, seconds[name]))
        start += seconds[name]
    return rank, spans


def plot_pipeline(result: Result, rank: int | None = None) -> Figure:
    """Results hold sums over the passes. Those that do not count them are drawn as one pass."""
    rank, spans = mean_pass(result, rank)
    counted = "ranks/streamed_passes" in result
    passes = max(result.numbers("ranks/streamed_passes", None)[rank], 1) if counted else 1
    _, ramp_up, middle, _, ramp_down, drain = spans
    whole = drain.start + drain.seconds
    figure = new_figure(f"{result.path.name}: the mean streamed pass of rank {rank}", 11, 3.6)
    axes = figure.add_subplot()
    for span, colour in zip(spans, ("C0", "C8", "C2", "C3", "C9", "C4"), strict=True):
        share, lane = span.seconds / whole, LANES.index(span.lane)
        label = f"{span.name}: {share:.1%} ({span.seconds:.3g} s)"
        axes.barh(lane, span.seconds / passes, 0.7, span.start / passes, color=colour, label=label)
    starts = np.array([ramp_up.start, middle.start]) / passes
    ends = np.array([ramp_down.start, drain.start]) / passes
    label = "copies may overlap; not timed"
    axes.barh([0, 2], ends - starts, 0.7, starts, fill=False, hatch="//", ec="0.75", label=label)
    axes.set_yticks(range(len(LANES)), LANES)
    axis = f"seconds of the mean pass, of {passes:.0f}" if counted else "seconds over all passes"
    axes.set(xlabel=axis, xlim=(0, whole / passes), ylim=(2.6, -0.6))
    axes.set_title("Not a trace: the waits between batches are drawn as one block", size="small")
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5), title="with seconds over all passes")
    return figure
