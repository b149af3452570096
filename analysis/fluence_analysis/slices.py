"""Draws a field of the radiation solver: on a plane, or along a row of zones."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import Collection, PolyCollection
from matplotlib.figure import Figure

from fluence_analysis.curves import Curve, indexed, is_steady, step_times
from fluence_analysis.drawing import colour_scale, new_figure, plain
from fluence_analysis.lines import draw_curves
from fluence_analysis.result import AnalysisError, Array, Result
from fluence_analysis.section import polygons, section
from fluence_analysis.text import with_units, words

AXES = ("x", "y", "z")
REDUCED_AXES = {"rz": ("r", "z", ""), "spherical": ("r", "", "")}
FIELDS = ("temperature", "radiation_energy", "radiation_temperature", "heating", "flux")


def axis_label(result: Result, axis: int) -> str:
    return f"{REDUCED_AXES.get(result.geometry, AXES)[axis]} (cm)"


def flat_axes(centres: Array) -> list[int]:
    """Those along which the mesh is one zone thick."""
    spans = np.ptp(centres, axis=0)
    return [axis for axis in range(3) if spans[axis] <= 1e-9 * np.abs(centres).max()]


def moments(result: Result) -> dict[str, str]:
    """The groups that hold fields, in order of time, each with that time in words."""
    times = result.numbers("snapshots/time", None) if "snapshots/time" in result else np.empty(0)
    found = {f"snapshots/{i}": f"{time:g} ns" for i, time in enumerate(times)}
    end = "steady state" if is_steady(result) else f"{step_times(result)[-1]:g} ns"
    return found | {"zones": end}


def zone_values(result: Result, field: str, group: str) -> Curve:
    """Against their index. The flux is a vector, and gives its size."""
    path, count = f"{group}/{field}", len(result.positions("zones/centre"))
    if path not in result and field in ("heating", "flux"):
        raise result.lacks(f"{field} of zones", f"set output.{field} = true")
    title = words(field).capitalize()
    if field != "flux":
        return indexed(result, path, title, "zone", count)
    sizes = np.linalg.norm(result.numbers(path, count, 3), axis=1)
    return Curve(
        path, title, "zone", with_units("flux", result[path].units), np.arange(count), sizes
    )


def field_curve(result: Result, field: str, group: str = "zones") -> Curve:
    """Against position if the zones form one row, and otherwise against their index."""
    centres = result.positions("zones/centre")
    curve = zone_values(result, field, group)
    if len(flat_axes(centres)) < 2:
        return curve
    axis = int(np.argmax(np.ptp(centres, axis=0)))
    order = np.argsort(centres[:, axis])
    x_label = axis_label(result, axis)
    return replace(curve, x_label=x_label, x=centres[order, axis], y=curve.y[order], joined=True)


def add_outlines(axes: Axes, result: Result, cut: int, at: float) -> tuple[Array, Collection]:
    if result.geometry == "xyz":
        zones, outlines = section(result, cut, at)
    else:
        outlines = polygons(result)
        zones = np.arange(len(outlines))
    # Edges in the colour of the faces close the seams between zones.
    shapes = PolyCollection(list(outlines), edgecolors="face", linewidths=0.3, rasterized=True)
    axes.add_collection(shapes)
    axes.margins(0)
    axes.autoscale_view()
    return zones, shapes


def add_centres(axes: Axes, result: Result, cut: int, at: float) -> tuple[Array, Collection]:
    """Without its mesh, a result can still show the zones near the plane, the nearest on top."""
    centres = result.positions("zones/centre")
    distance = np.abs(centres[:, cut] - at)
    width = np.cbrt(result.numbers("zones/volume", len(centres)))
    low, high = centres[:, cut].min() - width.max(), centres[:, cut].max() + width.max()
    zones = np.flatnonzero((distance <= distance.min() + width / 2) & (low <= at <= high))
    zones = zones[np.argsort(-distance[zones])]
    x, y = np.delete(centres[zones], cut, axis=1).T
    axes.set_title("zone centres only: the run had output.xdmf = false", fontsize="small")
    return zones, axes.scatter(x, y, s=min(400, 4e4 / max(len(zones), 1)), rasterized=True)


def plot_slice(
    result: Result,
    field: str = "temperature",
    snapshot: int | None = None,
    normal: str | None = None,
    at: float | None = None,
    log: bool = False,
) -> Figure:
    """By default the final state, through the middle. A row of zones gets a line for each time."""
    result.require("radiation", f"{words(field)} of zones")
    times = moments(result)
    group = "zones" if snapshot is None else f"snapshots/{snapshot}"
    if group not in times:
        held = f"it has 0 to {len(times) - 2}" if len(times) > 1 else "set output.snapshots"
        raise result.lacks(f"snapshot {snapshot}", held)
    centres = result.positions("zones/centre")
    flat = flat_axes(centres)
    if result.geometry != "xyz" and (normal is not None or at is not None):
        raise AnalysisError(f"{result.path} is in {result.geometry} geometry, so it needs no cut")
    if len(flat) >= 2 and normal is None and at is None:
        shown = list(times) if snapshot is None else [group]
        lines = [replace(field_curve(result, field, g), name=times[g], log_y=log) for g in shown]
        return draw_curves(result.path.name, lines)

    cut = AXES.index(normal) if normal else flat[-1] if flat else 2
    has_mesh = "mesh/nodes" in result
    extent = result.positions("mesh/nodes" if has_mesh else "zones/centre")[:, cut]
    if at is None:
        at = round(float(extent.min() + extent.max()) / 2, 12) + 0.0  # adding 0 turns -0 into 0
    plane = f"{AXES[cut]} = {at:g} cm, " if result.geometry == "xyz" else ""
    figure = new_figure(f"{result.path.name}: {plane}{times[group]}", 6.6, 5.4)
    axes = figure.add_subplot()
    zones, shapes = (add_outlines if has_mesh else add_centres)(axes, result, cut, at)
    if zones.size == 0:
        span = f"{extent.min():g} to {extent.max():g} cm"
        raise AnalysisError(
            f"{AXES[cut]} = {at:g} cuts no zone of {result.path}, which spans {span}"
        )

    whole = zone_values(result, field, group)
    shapes.set(array=whole.y[zones], norm=colour_scale(whole.y[zones], log), cmap="inferno")
    figure.colorbar(shapes, ax=axes, label=plain(whole.y_label))
    across, up = (axis_label(result, axis) for axis in range(3) if axis != cut)
    is_slender = not 0.2 < axes.get_data_ratio() < 5
    axes.set(xlabel=across, ylabel=up, aspect="auto" if is_slender else "equal")
    return figure
