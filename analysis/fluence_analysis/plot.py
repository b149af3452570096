"""Single plots for a script or a notebook. Each draws on `axes`, or else in a new figure."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import ArrayLike

from fluence_analysis import curves
from fluence_analysis.curves import Curve
from fluence_analysis.diagnostics import MOST_CURVES
from fluence_analysis.drawing import plain
from fluence_analysis.lines import draw_curve, draw_panel, label_x, label_y
from fluence_analysis.result import AnalysisError, Array, Result
from fluence_analysis.text import words

GEV = 1000  # MeV


def figure_for(axes: Axes | None, width: float = 6.4) -> tuple[Figure, Axes]:
    if axes is None:
        _, axes = pyplot.subplots(figsize=(width, 4.4), layout="constrained")
    return cast(Figure, axes.figure), axes


def find_tally(result: Result, kind: str, name: str | None) -> str:
    """The one with this name, or else the first."""
    result.require("transport", f"tallies of {words(kind)}")
    names = result.children(f"tallies/{kind}")
    if not names:
        raise result.lacks(f"tallies of {words(kind)}", f"add [[tallies.{kind}]] to the input")
    if name is not None and name not in names:
        raise result.lacks(f"tally {name!r}", f"its {words(kind)} are {', '.join(names)}")
    return names[0] if name is None else name


def dose_along(result: Result, mesh: str | None, axis: str) -> Curve:
    """In the middle column of a box, or the innermost ring of a cylinder."""
    group = f"tallies/meshes/{find_tally(result, 'meshes', mesh)}"
    dose, error, mass = (
        result.numbers(f"{group}/{name}", None, None, None)
        for name in ("dose", "dose_error", "mass")
    )
    if axis not in (("z",) if f"{group}/r_edges" in result else ("x", "y", "z")):
        raise AnalysisError(f"{group} has no depth along {axis!r}")
    if f"{group}/r_edges" in result:
        share = mass[0] / np.maximum(mass[0].sum(axis=0), np.finfo(float).tiny)
        dose, error = (share * dose[0]).sum(axis=0), np.linalg.norm(share * error[0], axis=0)
    else:
        column = tuple(
            slice(None) if name == axis else size // 2
            for name, size in zip("xyz", dose.shape, strict=True)
        )
        dose, error = dose[column], error[column]
    edges = result.edges(f"{group}/{axis}_edges")
    centres = (edges[1:] + edges[:-1]) / 2
    labels = f"{axis} (cm)", "dose per primary (Gy)"
    return Curve(f"{group}/dose", "Depth dose", *labels, centres, dose, error, edges=edges)


def depth_dose(
    result: Result,
    measurement: Sequence[ArrayLike] | Array | None = None,
    *,
    mesh: str | None = None,
    axis: str = "z",
    relative: bool = True,
    axes: Axes | None = None,
) -> Figure:
    """The dose along the axis of a mesh tally.

    A `measurement` is the depths in cm, the doses, and perhaps their errors. If `relative`, each
    curve is a percentage of its own maximum; otherwise both are in Gy per primary.
    """
    found = [replace(dose_along(result, mesh, axis), name="Fluence")]
    if measurement is not None:
        rows = [np.asarray(row, dtype=float) for row in measurement]
        if len(rows) not in (2, 3) or any(row.shape != (rows[0].size,) for row in rows):
            raise AnalysisError("give a measurement as (depths, doses) or (depths, doses, errors)")
        error = rows[2] if rows[2:] else None
        found.append(
            replace(found[0], x=rows[0], y=rows[1], error=error, name="measured", edges=None)
        )
    if relative:
        found = [in_percent(curve) for curve in found]
    figure, axes = figure_for(axes)
    draw_panel(axes, found)
    return figure


def in_percent(curve: Curve) -> Curve:
    peak = np.nanmax(curve.y, initial=0)
    if peak <= 0:
        raise AnalysisError(f"there is no dose in the curve {curve.name!r}")
    error = None if curve.error is None else 100 * curve.error / peak
    return replace(curve, y=100 * curve.y / peak, error=error, y_label="dose (% of the maximum)")


def pulse_height(result: Result, tally: str | None = None, *, axes: Axes | None = None) -> Figure:
    """The spectrum of a pulse-height tally, or those of its six busiest cells."""
    found = curves.pulse_heights(result, find_tally(result, "pulse_heights", tally))
    figure, axes = figure_for(axes)
    draw_panel(axes, found)
    return figure


def probes(result: Result, field: str = "temperature", *, axes: Axes | None = None) -> Figure:
    """Each probe's temperature, radiation_temperature or radiation_energy against time."""
    result.require("radiation", "probes")
    names = result.children("history/probes")
    if not names or curves.is_steady(result):
        raise result.lacks("probes against time", "add a [time] and a [[probe]] to the input")
    found = [
        replace(curves.history(result, f"probes/{name}/{field}", "Probes"), name=plain(name, 24))
        for name in names[:MOST_CURVES]
    ]
    figure, axes = figure_for(axes)
    draw_panel(axes, found)
    return figure


@dataclass(frozen=True, eq=False)
class ResolutionFit:
    """(sigma / E)^2 = stochastic^2 / E + constant^2 with E in GeV, and the points behind it."""

    stochastic: float
    constant: float
    energy: Array  # GeV
    resolution: Array
    error: Array

    def __call__(self, energy: ArrayLike) -> Array:
        return np.asarray(np.sqrt(self.stochastic**2 / np.asarray(energy) + self.constant**2))

    def __str__(self) -> str:
        return f"{100 * self.stochastic:.1f}% / √E ⊕ {100 * self.constant:.1f}%"


def resolution_point(result: Result, tally: str | None) -> tuple[float, float, float]:
    """An event's energy in GeV, and its resolution with the error; with Birks' law if it has it."""
    group = f"tallies/events/{find_tally(result, 'events', tally)}"
    name = "visible_resolution" if f"{group}/visible_resolution" in result else "resolution"
    energy = result.number("tallies/energy/source") / result.number("counters/events") / GEV
    return energy, result.number(f"{group}/{name}"), result.number(f"{group}/{name}_error")


def fit_resolution(results: Iterable[Result], tally: str | None = None) -> ResolutionFit:
    """Fits runs of different energies by weighted least squares. Neither term can be negative."""
    points = np.array(sorted(resolution_point(result, tally) for result in results)).reshape(-1, 3)
    energy, measured, error = points.T
    if len(set(energy)) < 2 or not np.all(points > 0):
        raise AnalysisError("a fit needs two energies or more, with several events at each")
    # It is linear in the squares. A point's own error would favour those that came out low, so the
    # second pass scales each error to the first fit.
    design = np.column_stack([1 / energy, np.ones_like(energy)])
    expected = measured**2
    for _ in range(2):
        weight = measured / (2 * error * expected)
        weighted, target = design * weight[:, None], measured**2 * weight
        terms = np.linalg.lstsq(weighted, target, rcond=None)[0]
        if np.any(terms < 0):
            terms = np.linalg.lstsq(weighted * (terms > 0), target, rcond=None)[0].clip(0)
        expected = design @ terms
    stochastic, constant = np.sqrt(terms)
    return ResolutionFit(float(stochastic), float(constant), energy, measured, error)


def resolution(
    results: Iterable[Result] | Mapping[str, Iterable[Result]],
    tally: str | None = None,
    *,
    axes: Axes | None = None,
) -> Figure:
    """An event tally's resolution against energy, with its fit; or several labelled series."""
    series = results if isinstance(results, Mapping) else {"": results}
    fits = {label: fit_resolution(each, tally) for label, each in series.items()}
    figure, axes = figure_for(axes)
    labels = "Energy resolution", "energy (GeV)", "rms / mean (%)"
    for i, (label, fit) in enumerate(fits.items()):
        points = Curve("", *labels, fit.energy, 100 * fit.resolution, 100 * fit.error, log_x=True)
        draw_curve(axes, points, f"C{i}", "")
        energies = np.geomspace(fit.energy[0], fit.energy[-1])
        text = f"{plain(label, 40)}: {fit}" if label else str(fit)
        axes.plot(energies, 100 * fit(energies), color=f"C{i}", label=text)
        label_x(axes, points)
        label_y(axes, [points])
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set_ylim(bottom=0)
    axes.legend()
    return figure
