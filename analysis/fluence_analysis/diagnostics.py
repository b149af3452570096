"""Draws radiation's probes, boundaries, regions and detectors."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from fluence_analysis.curves import Curve, history, is_steady, step_times
from fluence_analysis.drawing import colour_scale, panels, plain
from fluence_analysis.lines import draw_curves, draw_panel
from fluence_analysis.result import Array, Result
from fluence_analysis.text import with_units

MOST_CURVES = 10  # in a panel, which is as many as there are colours


def against_time(result: Result, kind: str, dataset: str, title: str) -> list[Curve]:
    """Those of "probes", "boundaries" or "regions" that are ever other than 0."""
    curves = (
        replace(history(result, f"{kind}/{name}/{dataset}", title), name=plain(name, 24))
        for name in result.children(f"history/{kind}")
    )
    return [curve for curve in curves if np.any(curve.y)][:MOST_CURVES]


def powers(result: Result, flow: str) -> Iterator[Curve]:
    """The mean in each row."""
    edges = np.append(0, step_times(result))
    for curve in against_time(result, "boundaries", flow, f"Boundaries: {flow}"):
        yield replace(curve, y=curve.y / np.diff(edges), y_label="power (GJ/ns)", edges=edges)


def spectrum(result: Result, path: str, title: str, name: str, values: Array) -> Curve:
    """From values by group, for each keV. A first bound of 0 has no place on its axis."""
    edges = result.edges("groups/bounds")
    y_label = with_units("spectrum", f"{result[path].units}/keV")
    centres = (edges[1:] + edges[:-1]) / 2
    curve = Curve(path, title, "photon energy (keV)", y_label, centres, values / np.diff(edges))
    return replace(curve, name=name, edges=edges, log_x=bool(edges[0] > 0))


def boundary_spectra(result: Result, flow: str) -> list[Curve]:
    """Over the whole run."""
    curves = []
    for name in result.children("history/boundaries") if "groups/bounds" in result else []:
        if (path := f"history/boundaries/{name}/{flow}_spectrum") in result:
            values = result.numbers(path, None, len(result.edges("groups/bounds")) - 1).sum(axis=0)
            curves.append(spectrum(result, path, f"Spectra: {flow}", plain(name, 24), values))
    return [curve for curve in curves if np.any(curve.y)][:MOST_CURVES]


def plot_diagnostics(result: Result) -> Figure:
    result.require("radiation", "diagnostics")
    curves: list[Curve] = []
    if not is_steady(result):
        curves += against_time(result, "probes", "temperature", "Probes: matter")
        curves += against_time(result, "probes", "radiation_temperature", "Probes: radiation")
        curves += [*powers(result, "inflow"), *powers(result, "outflow")]
        curves += against_time(result, "regions", "material_energy", "Regions: matter")
        curves += against_time(result, "regions", "radiation_energy", "Regions: radiation")
    curves += boundary_spectra(result, "inflow") + boundary_spectra(result, "outflow")
    if not curves:
        remedy = "add a [time] and a [[probe]] to the input, or set output.boundary_spectra"
        raise result.lacks("diagnostics to draw", remedy)
    return draw_curves(result.path.name, curves)


def plot_detector(
    result: Result, name: str | None = None, snapshot: int | None = None, log: bool = False
) -> Figure:
    """By default the first detector's last image. Its spectra are those of all times."""
    result.require("radiation", "detectors")
    names = result.children("detectors")
    if not names:
        raise result.lacks("detectors", "add a [[detector]] to the input")
    if name is not None and name not in names:
        raise result.lacks(f"detector {name!r}", f"it has {', '.join(names)}")
    group = f"detectors/{name or names[0]}"
    times = result.numbers(f"{group}/time", None)
    view = len(times) - 1 if snapshot is None else snapshot
    if not 0 <= view < len(times):
        raise result.lacks(f"view {view}", f"it has 0 to {len(times) - 1}")
    columns, rows = (result.edges(f"{group}/{axis}_edges") for axis in ("column", "row"))
    image = result.numbers(f"{group}/image", len(times), len(rows) - 1, len(columns) - 1)[view]

    has_groups = "groups/bounds" in result
    figure, places = panels(f"{result.path.name}: {name or names[0]}", 1 + has_groups, 4)
    axes = figure.add_subplot(places[0])
    pixels = axes.pcolormesh(
        columns, rows, image, norm=colour_scale(image, log), cmap="inferno", rasterized=True
    )
    figure.colorbar(pixels, ax=axes, label=with_units("intensity", result[f"{group}/image"].units))
    when = "steady state" if is_steady(result) else f"{times[view]:g} ns"
    axes.set(title=when, xlabel="across (cm)", ylabel="up (cm)", aspect="equal")
    if has_groups:
        path = f"{group}/spectrum"
        values = result.numbers(path, len(times), len(result.edges("groups/bounds")) - 1)
        curves = [
            spectrum(result, path, "Spectrum", f"{time:g} ns" * (len(times) > 1), each)
            for time, each in zip(times, values, strict=True)
        ]
        draw_panel(figure.add_subplot(places[1]), curves[-MOST_CURVES:])
    return figure
