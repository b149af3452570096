"""Takes a result's one-dimensional data as curves, to be drawn alone or against another's."""

from dataclasses import dataclass, replace

import numpy as np

from fluence_analysis.result import Array, Result
from fluence_analysis.text import with_units, words

SPECIES = ("photons", "electrons", "positrons")
MUONS = ("negative_muons", "positive_muons")
ENERGIES = ("material_energy", "radiation_energy")
FLOWS = ("source_energy", "inflow_energy", "outflow_energy", "floor_energy")


@dataclass(frozen=True, eq=False)
class Curve:
    path: str  # of its dataset
    title: str  # curves with the same title share a panel
    x_label: str
    y_label: str
    x: Array
    y: Array
    error: Array | None = None
    name: str = ""  # within its panel
    edges: Array | None = None  # if it is a histogram
    ticks: tuple[str, ...] = ()  # if its points have names
    joined: bool = False  # if it has values between its points too
    log_x: bool = False
    log_y: bool = False


def indexed(result: Result, path: str, title: str, x_label: str, count: int | None = None) -> Curve:
    """A dataset against its index."""
    values = result.numbers(path, count)
    y_label = with_units(words(path), result[path].units)
    return Curve(path, title, x_label, y_label, np.arange(len(values)), values, result[path].error)


def histogram(result: Result, group: str, dataset: str, title: str, variable: str) -> Curve:
    """The last bin is open-ended, so it is left out. The first starts at 0 at the lowest."""
    edges = np.maximum(result.edges(f"{group}/edges"), 0)
    x_label = with_units(variable, result[f"{group}/edges"].units)
    curve = indexed(result, f"{group}/{dataset}", title, x_label, len(edges) - 1)
    kept = np.flatnonzero(edges[1:-1] > edges[:-2])
    if kept.size == 0:
        raise result.damaged(f"{group} has no bins")
    return replace(
        select_bins(curve, edges, kept[0], kept[-1] + 1), y_label=f"{curve.y_label} per bin"
    )


def select_bins(curve: Curve, edges: Array, first: int, end: int) -> Curve:
    edges = edges[first : end + 1]
    error = None if curve.error is None else curve.error[first:end]
    centres = (edges[1:] + edges[:-1]) / 2
    return replace(curve, x=centres, y=curve.y[first:end], error=error, edges=edges)


def profiles(result: Result) -> list[Curve]:
    """Deposits by depth, radius, cell and time, and the angles of the primaries that leave."""
    curves = []
    for name, dataset, title in (
        ("depth", "energy_deposit", "Longitudinal profile"),
        ("radius", "energy_deposit", "Radial profile"),
        ("exit_angle", "fraction", "Exit angle"),
    ):
        if name in result.children("tallies"):
            curve = histogram(result, f"tallies/{name}", dataset, title, words(name))
            curves.append(replace(curve, log_y=name == "radius"))
    for name in result.children("tallies/cells"):
        curve = indexed(result, f"tallies/cells/{name}/energy_deposit", f"Cells: {name}", "cell")
        if curve.y.size:
            curves.append(curve)
    return curves + [against_time(result, name) for name in result.children("tallies/times")]


def against_time(result: Result, name: str) -> Curve:
    """The first and last bins are open-ended, so they are left out."""
    group = f"tallies/times/{name}"
    edges = result.edges(f"{group}/edges")
    if len(edges) < 4:
        raise result.damaged(f"{group} has no bins")
    x_label = with_units("time", result[f"{group}/edges"].units)
    curve = indexed(result, f"{group}/energy_deposit", f"Times: {name}", x_label, len(edges) - 1)
    widths = np.diff(edges[1:-1])
    return replace(
        select_bins(curve, edges, 1, len(edges) - 2),
        y_label=f"{curve.y_label} per bin",
        log_x=bool(edges[1] > 0 and not np.allclose(widths, widths[0], atol=0)),
    )


def species_in(result: Result, group: str) -> tuple[str, ...]:
    return (*SPECIES, *(name for name in MUONS if f"{group}/{name}" in result))


def fluences(result: Result, name: str) -> list[Curve]:
    """The spectra in the first few volumes of a fluence tally; none for a mesh, or for one bin."""
    group = f"tallies/fluences/{name}"
    edges = result.edges(f"{group}/edges")
    if f"{group}/name" not in result or len(edges) < 4:
        return []
    volumes = result.texts(f"{group}/name")
    x_label = with_units("kinetic energy", result[f"{group}/edges"].units)
    curves = []
    for row, volume in enumerate(volumes[:6]):
        for species in species_in(result, group):
            path = f"{group}/{species}"
            values, errors = (
                result.numbers(each, len(volumes), len(edges) - 1)[row]
                for each in (path, f"{path}_error")
            )
            y_label = with_units("fluence per bin", result[path].units)
            title = f"Fluence {name}: {volume}"
            curve = Curve(
                f"{path}[{row}]", title, x_label, y_label, values, values, errors, species
            )
            curve = select_bins(curve, edges, 0 if edges[1] > 0 else 1, len(edges) - 2)
            curves.append(on_own_scale(replace(curve, log_y=True)))
    return curves


def pulse_heights(result: Result, name: str) -> list[Curve]:
    """A tally's one spectrum, or those of its six cells with the most pulses."""
    group = f"tallies/pulse_heights/{name}"
    edges = result.edges(f"{group}/edges")
    if len(edges) < 4:
        raise result.damaged(f"{group} has no bins")
    path = f"{group}/fraction"
    per_cell = f"{group}/volume" in result
    shape = (None, len(edges) - 1) if per_cell else (len(edges) - 1,)
    values, errors = (
        np.atleast_2d(result.numbers(each, *shape)) for each in (path, f"{path}_error")
    )
    x_label = with_units("pulse height", result[f"{group}/edges"].units)
    curves = []
    for cell in np.sort(np.argsort(-values.sum(axis=1), kind="stable")[:6]):
        title, y = f"Pulse heights: {name}", values[cell]
        curve = Curve(
            path, title, x_label, "fraction of events per bin", y, y, errors[cell], log_y=True
        )
        if per_cell:
            curve = replace(curve, path=f"{path}[{cell}]", name=f"cell {cell}")
        curves.append(
            on_own_scale(select_bins(curve, edges, 0 if edges[1] > 0 else 1, len(edges) - 2))
        )
    return curves


def spectra(result: Result) -> list[Curve]:
    curves = []
    for name in result.children("tallies/spectra"):
        group, title = f"tallies/spectra/{name}", f"Spectrum: {name}"
        for species in species_in(result, group):
            curve = histogram(result, group, species, title, "kinetic energy")
            curve = replace(curve, name=species, y_label="particles per bin", log_y=True)
            curves.append(on_own_scale(curve))
    for name in result.children("tallies/fluences"):
        curves += fluences(result, name)
    for name in result.children("tallies/pulse_heights"):
        curves += pulse_heights(result, name)
    return curves


def on_own_scale(curve: Curve) -> Curve:
    """Gives bins that widen a logarithmic axis, on which the bin from 0 has no place."""
    if curve.edges is None or len(curve.edges) < 4:
        return curve
    widths = np.diff(curve.edges[1:])
    if np.allclose(widths, widths[0], atol=0):
        return curve
    return replace(select_bins(curve, curve.edges, 1, len(curve.y)), log_x=True)


def deposits(result: Result, kind: str) -> Curve:
    """The deposit in each of the "volumes" or "materials"."""
    names = result.texts(f"tallies/{kind}/name")
    curve = indexed(result, f"tallies/{kind}/energy_deposit", kind.capitalize(), "", len(names))
    return replace(curve, ticks=tuple(names), log_y=True)


def step_times(result: Result) -> Array:
    times = result.numbers("history/time", None)
    if times.size == 0 or not np.all(np.isfinite(times)):
        raise result.damaged("history/time does not hold times")
    return times


def history(result: Result, name: str, title: str) -> Curve:
    """A dataset of the history, from time 0 if the result has its initial value."""
    time = step_times(result)
    curve = indexed(result, f"history/{name}", title, "time (ns)", len(time))
    values = curve.y
    if f"initial/{name}" in result:
        time, values = np.append(0, time), np.append(result.number(f"initial/{name}"), values)
    return replace(curve, x=time, y=values, joined=True)


def is_steady(result: Result) -> bool:
    return bool(step_times(result)[-1] == 0)


def histories(result: Result) -> list[Curve]:
    """Those that the result has: earlier versions stored fewer."""
    stored = result.children("history")
    curves = []
    for name in (name for name in ENERGIES + FLOWS if name in stored):
        curve = history(result, name, "Energy" if name in ENERGIES else "Flows since the start")
        curve = replace(curve, name=name.removesuffix("_energy"), y_label="energy (GJ)")
        if name in FLOWS:
            curve = replace(curve, x=np.append(0, curve.x), y=np.append(0, np.cumsum(curve.y)))
        curves.append(curve)
    for name, title in (
        ("energy_error", "Energy imbalance of each step"),
        ("step", "Time step"),
        ("iterations", "Sweeps in each step"),
        ("seconds", "Wall time of each step"),
    ):
        if name in stored:
            curves.append(replace(history(result, name, title), log_y=name == "energy_error"))
    return curves
