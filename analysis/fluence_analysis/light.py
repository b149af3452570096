"""Takes the tallies of optical photons as curves, and draws them."""

from dataclasses import replace

import numpy as np
from matplotlib.figure import Figure

from fluence_analysis.curves import Curve, indexed, select_bins
from fluence_analysis.lines import MOST_TICKS, draw_curves, largest
from fluence_analysis.result import Result
from fluence_analysis.text import with_units

MOST_SPECTRA = 6  # in one panel


def by_volume(result: Result) -> list[Curve]:
    """The volumes that detect the most photons, if any does."""
    names = result.texts("tallies/volumes/name")
    curve = indexed(result, "tallies/volumes/detected_photons", "Volumes", "", len(names))
    kept = [i for i in largest(curve.y, MOST_TICKS) if curve.y[i] > 0]
    error = None if curve.error is None else curve.error[kept]
    ticks = tuple(names[i] for i in kept)
    curve = replace(curve, x=np.arange(len(kept)), y=curve.y[kept], error=error, ticks=ticks)
    return [curve] if kept else []


def sensor_spectra(result: Result, name: str, variable: str) -> list[Curve]:
    """Against "time" or "wavelength": of all of a tally's cells, or of the few that see most."""
    group = f"tallies/sensors/{name}"
    path, edges_path = f"{group}/by_{variable}", f"{group}/{variable}_edges"
    if path not in result:
        return []
    edges = result.edges(edges_path)
    if len(edges) < 4:
        raise result.damaged(f"{group} has no bins")
    per_cell = result[path].values.ndim > 1
    shape = (None, len(edges) - 1) if per_cell else (len(edges) - 1,)
    values, errors = (
        np.atleast_2d(result.numbers(each, *shape)) for each in (path, f"{path}_error")
    )
    widths = np.diff(edges[1:-1])
    log_x = bool(edges[1] > 0 and not np.allclose(widths, widths[0], atol=0))
    title = f"{variable.capitalize()}s: {name}"
    labels = with_units(variable, result[edges_path].units), "photons per bin"
    curves = []
    for cell in np.sort(largest(values.sum(axis=1), MOST_SPECTRA)):
        curve = Curve(path, title, *labels, values[cell], values[cell], errors[cell], log_x=log_x)
        if per_cell:
            curve = replace(curve, path=f"{path}[{cell}]", name=f"cell {cell}")
        curves.append(select_bins(curve, edges, 1, len(edges) - 2))
    return curves


def sensors(result: Result) -> list[Curve]:
    """Each sensor tally's counts by cell, time and wavelength."""
    curves = []
    for name in result.children("tallies/sensors"):
        counts = indexed(result, f"tallies/sensors/{name}/detected", f"Sensors: {name}", "cell")
        curves.append(replace(counts, y_label="detected photons"))
        for variable in ("time", "wavelength"):
            curves += sensor_spectra(result, name, variable)
    return curves


def plot_light(result: Result) -> Figure:
    result.require("transport", "light")
    if "tallies/optical/generated" not in result:
        raise result.lacks("light", "set physics.optical = true in the input")
    if not (found := sensors(result) or by_volume(result)):
        raise result.lacks("detected photons", "give a sensor's surface an EFFICIENCY")
    return draw_curves(f"{result.path.name}: means per primary", found)
