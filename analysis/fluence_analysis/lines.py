"""Draws curves: profiles, spectra, deposits and histories."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fluence_analysis import curves
from fluence_analysis.curves import Curve
from fluence_analysis.drawing import panels, plain
from fluence_analysis.result import Array, Result

MOST_TICKS = 20
MOST_MARKERS = 60


def draw_curve(axes: Axes, curve: Curve, colour: str, label: str) -> None:
    if curve.edges is not None:
        axes.stairs(curve.y, curve.edges, baseline=None, color=colour, label=label, linewidth=1.3)
    else:
        marker = "" if curve.joined and len(curve.x) > MOST_MARKERS else "."
        axes.plot(curve.x, curve.y, marker + "-" * curve.joined, color=colour, label=label)
    if curve.error is not None:
        known = np.isfinite(curve.y + curve.error)
        x, y, error = curve.x[known], curve.y[known], curve.error[known]
        axes.vlines(x, y - error, y + error, colour, linewidth=0.8)


def label_x(axes: Axes, curve: Curve) -> None:
    axes.set_xlabel(plain(curve.x_label))
    if curve.log_x:
        axes.set_xscale("log")
    if 0 < len(curve.ticks) <= MOST_TICKS:
        axes.set_xticks(curve.x, [plain(tick, 24) for tick in curve.ticks], rotation=45, ha="right")
        axes.set_xlim(-0.5, len(curve.x) - 0.5)
    elif curve.ticks:
        axes.set_xlabel("index in the result")


def label_y(axes: Axes, together: list[Curve]) -> None:
    axes.set(title=plain(together[0].title, 44), ylabel=plain(together[0].y_label))
    axes.grid(alpha=0.25)
    values = np.concatenate([curve.y for curve in together])
    positive = values[np.isfinite(values) & (values > 0)]
    if together[0].log_y and positive.size:
        axes.set_yscale("log")
        axes.set_ylim(positive.min() / 3, positive.max() * 3)  # error bars may reach down to 0
    elif positive.size == values.size > 0 and np.ptp(values) < 1e-9 * values.max():
        axes.set_ylim(0, 1.2 * values.max())  # a constant, whose rounding would fill the axis


def draw_panel(axes: Axes, together: list[Curve]) -> None:
    for i, curve in enumerate(together):
        draw_curve(axes, curve, f"C{i}", curve.name)
    label_x(axes, together[0])
    label_y(axes, together)
    if together[0].name:
        axes.legend()


def draw_curves(title: str, every: list[Curve]) -> Figure:
    titles = list(dict.fromkeys(curve.title for curve in every))
    figure, places = panels(title, len(titles))
    for panel, place in zip(titles, places, strict=True):
        draw_panel(figure.add_subplot(place), [curve for curve in every if curve.title == panel])
    return figure


def plot_profiles(result: Result) -> Figure:
    result.require("transport", "shower profiles")
    if not (found := curves.profiles(result)):
        remedy = "add tallies.depth, tallies.radius or [[tallies.cells]] to the input"
        raise result.lacks("shower profiles", remedy)
    return draw_curves(f"{result.path.name}: means per primary", found)


def plot_spectra(result: Result) -> Figure:
    result.require("transport", "spectrum tallies")
    if not (found := curves.spectra(result)):
        raise result.lacks("spectrum tallies", "add [[tallies.spectra]] to the input")
    return draw_curves(f"{result.path.name}: means per primary", found)


def largest(values: Array, count: int) -> Array:
    """The indices of the largest values, from the largest down."""
    return np.argsort(-values, kind="stable")[:count]


def plot_deposits(result: Result) -> Figure:
    result.require("transport", "deposits")
    found = []
    for kind in ("materials", "volumes"):
        curve = curves.deposits(result, kind)
        kept = largest(curve.y, MOST_TICKS)
        some = f": the first {len(kept)} of {len(curve.y)}" if len(kept) < len(curve.y) else ""
        found.append(
            replace(
                curve,
                title=curve.title + some,
                x=np.arange(len(kept)),
                y=curve.y[kept],
                error=None if curve.error is None else curve.error[kept],
                ticks=tuple(curve.ticks[i] for i in kept),
            )
        )
    return draw_curves(f"{result.path.name}: means per primary", found)


def plot_history(result: Result) -> Figure:
    result.require("radiation", "history")
    if curves.is_steady(result):
        raise result.lacks("history", "it is a steady solve, with no [time] in its input")
    return draw_curves(result.path.name, curves.histories(result))
