"""The plots that people make first. Each draws on `axes` or in a new figure, and returns that."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from fluence import _core
from fluence._context import Communicator, make_context
from fluence._errors import BadInput
from fluence._problem import Overrides, Problem, as_problem
from fluence_analysis.drawing import plain
from fluence_analysis.plot import (
    ResolutionFit,
    depth_dose,
    figure_for,
    fit_resolution,
    probes,
    pulse_height,
    resolution,
)

__all__ = [
    "ResolutionFit",
    "depth_dose",
    "fit_resolution",
    "probes",
    "pulse_height",
    "resolution",
    "shower",
]

# Geant4's colours, in the order of drawing.
TRACKS = (
    ("photons", 22, "green", 0.3),
    ("electrons", 11, "red", 0.7),
    ("positrons", -11, "blue", 0.7),
    ("mu-", 13, "darkred", 1.5),
    ("mu+", -13, "navy", 1.5),
)
MOST_MATERIALS = 8  # in the legend


def shower(
    problem: Problem,
    overrides: Overrides | None = None,
    *,
    event: int = 0,
    plane: str = "xy",
    width: float | None = None,
    photons: bool = True,
    most_steps: int = 200_000,
    axes: Axes | None = None,
    comm: Communicator | None = None,
) -> Figure:
    """Transports the primaries of one event, and draws their tracks over a slice of the detector.

    `plane` names the axes that point right and up. The slice is through the first primary's start,
    and all tracks are projected onto it. `width` is in cm.
    """
    if len(plane) != 2 or len({*plane} & {*"xyz"}) != 2:
        raise BadInput(f"plane: {plane!r} is not a plane; name two axes, as in 'zx'")
    if event < 0 or (width is not None and not 0 < width < np.inf):
        raise BadInput(
            "the event or the width is out of range; use an event from 0, a width above 0"
        )
    across, up = map("xyz".index, plane)
    context, built = make_context(comm, False), as_problem(problem, overrides)
    table, taken, pixels, columns, extent, materials, title = _core.shower(
        context, built, event, across, up, width, most_steps
    )
    steps = np.frombuffer(table).reshape(-1, 5)

    figure, axes = figure_for(axes, width=9)
    axes.imshow(np.frombuffer(pixels, np.uint8).reshape(-1, columns, 3), extent=extent, alpha=0.4)
    for name, code, colour, thickness in TRACKS[0 if photons else 1 :]:
        lines = steps[steps[:, 4] == code, :4].reshape(-1, 2, 2)
        if abs(code) == 13 and len(lines) == 0:
            continue
        tracks = LineCollection(list(lines), colors=colour, linewidths=thickness, label=name)
        axes.add_collection(tracks, autolim=False)
    keys = [Patch(color=colour, alpha=0.4, label=plain(name, 24)) for name, colour in materials]
    axes.legend(
        handles=[*axes.collections, *keys[:MOST_MATERIALS]], loc="upper left", bbox_to_anchor=(1, 1)
    )
    some = f": the first {len(steps):,} of {taken:,} steps" if len(steps) < taken else ""
    axes.set(xlabel=f"{plane[0]} (cm)", ylabel=f"{plane[1]} (cm)", title=title + some)
    return figure
