"""Draws a layer of a mesh tally, beside its relative errors."""

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from fluence_analysis.drawing import colour_scale, new_figure, plain
from fluence_analysis.result import AnalysisError, Array, Result
from fluence_analysis.text import with_units, words

FLUENCES = ("electrons", "positrons", "photons", "negative_muons", "positive_muons")
SCORES = ("energy_deposit", "dose", *FLUENCES)


def find_mesh(result: Result, name: str | None) -> str:
    result.require("transport", "mesh tallies")
    names = result.children("tallies/meshes")
    if not names:
        raise result.lacks("mesh tallies", "add [[tallies.meshes]] to the input")
    if name is not None and name not in names:
        raise result.lacks(f"mesh tally {name!r}", f"it has {', '.join(map(repr, names))}")
    return names[0] if name is None else name


def find_fluence(result: Result, name: str | None) -> tuple[str, str]:
    """The names of a fluence tally and of its mesh. `name` may be either."""
    result.require("transport", "fluences in meshes")
    for tally in result.children("tallies/fluences"):
        if (path := f"tallies/fluences/{tally}/mesh") in result:
            mesh = str(result[path].values)
            if name in (None, tally, mesh):
                return tally, mesh
    what = "fluence in a mesh" + ("" if name is None else f" by the name {name!r}")
    raise result.lacks(what, "add [[tallies.fluences]] with a mesh to the input")


def find_layer(edges: Array, at: float, axis: str) -> int:
    if not edges[0] <= at <= edges[-1]:
        raise AnalysisError(f"{axis} = {at:g} is outside the mesh: {edges[0]:g} to {edges[-1]:g}")
    return min(int(np.searchsorted(edges, at, side="right")), len(edges) - 1) - 1


def plot_mesh(
    result: Result,
    name: str | None = None,
    score: str = "energy_deposit",
    normal: str | None = None,
    at: float | None = None,
    linear: bool = False,
) -> Figure:
    """By default, the layer with the highest score across the axis with the fewest bins."""
    if score in FLUENCES:
        tally, name = find_fluence(result, name)
        path, quantity = f"tallies/fluences/{tally}/{score}_total", f"fluence of {score}"
    else:
        name = find_mesh(result, name)
        path, quantity = f"tallies/meshes/{name}/{score}", words(score)
    group = f"tallies/meshes/{name}"
    axes = ("r", "phi", "z") if f"{group}/r_edges" in result else ("x", "y", "z")
    if normal is not None and normal not in axes:
        raise AnalysisError(f"mesh {name!r} has no axis {normal}: it has {', '.join(axes)}")
    edges = [result.edges(f"{group}/{axis}_edges") for axis in axes]
    labels = [with_units(axis, result[f"{group}/{axis}_edges"].units) for axis in axes]
    shape = [len(each) - 1 for each in edges]
    values = result.numbers(path, *shape)
    errors = result.numbers(f"{path}_error", *shape)

    cut = int(np.argmin(shape)) if normal is None else axes.index(normal)
    across, up = (0, 1) if cut == 2 else (2, 1 - cut)  # z, the usual way of a beam, goes across
    values, errors = values.transpose(cut, up, across), errors.transpose(cut, up, across)
    highest = int(np.argmax(values.sum(axis=(1, 2))))
    layer = highest if at is None else find_layer(edges[cut], at, axes[cut])
    scored = np.ma.masked_less_equal(values[layer], 0)

    low, high = edges[cut][layer : layer + 2]
    title = f"{result.path.name}: mesh {name}, {labels[cut]} from {low:g} to {high:g}"
    figure = new_figure(title, 11, 4.2)
    label = with_units(f"{quantity} per primary", result[path].units)
    views = (
        (scored, colour_scale(values[layer], not linear), "viridis", label),
        (errors[layer] / scored, LogNorm(1e-3, 1), "magma_r", "relative standard error"),
    )
    for i, (shown, scale, colours, legend) in enumerate(views):
        panel = figure.add_subplot(1, 2, i + 1)
        panel.set(xlabel=plain(labels[across]), ylabel=plain(labels[up]), facecolor="0.85")
        image = panel.pcolormesh(edges[across], edges[up], shown, norm=scale, cmap=colours)
        image.set_rasterized(True)
        figure.colorbar(image, label=plain(legend))
    return figure
