"""Draws Fluence's distributions over Geant4's, with their ratios."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from validation.runner import Result
from validation.transport.cases import Case
from validation.transport.check import Value
from validation.transport.quantities import angle_fractions, checks_of


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    x: list[float]
    ours: list[Value]
    theirs: list[Value]


def panels_of(case: Case, result: Result) -> list[Panel]:
    if case.is_foil:
        edges, ours, theirs = angle_fractions(case, result)
        end = case.settings["angle_max_deg"] * (1 - 1e-9)
        kept = [i for i, value in enumerate(theirs) if edges[i] < end and value.mean > 0]
        x = [(edges[i] + edges[i + 1]) / 2 for i in kept]
        ours, theirs = [ours[i] for i in kept], [theirs[i] for i in kept]
        return [Panel(case.name, "exit angle (deg)", "fraction", x, ours, theirs)]

    panels = []
    checks = checks_of(case, result)
    for kind in ("volume deposit", "depth profile", "radius profile"):
        alike = [check for check in checks if check.kind == kind and "inf" not in check.label]
        if len(alike) < 5:
            continue
        if kind == "volume deposit":
            label, x = "volume, in the file's order", [float(i) for i in range(len(alike))]
        else:
            label, x = f"{kind.split()[0]} (cm)", [float(c.label.split()[1]) for c in alike]
        ours, theirs = [c.ours for c in alike], [c.theirs for c in alike]
        panels.append(Panel(case.name, label, "deposit (MeV)", x, ours, theirs))
    return panels


def draw(panels: list[Panel], path: Path) -> None:
    columns = 3
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(4.2 * columns, 3.8 * rows), layout="constrained")
    cells = figure.add_gridspec(rows, columns)
    for i, panel in enumerate(panels):
        split = cells[i].subgridspec(2, 1, height_ratios=(2, 1))
        top = figure.add_subplot(split[0], title=panel.title, ylabel=panel.y_label, yscale="log")
        bottom = figure.add_subplot(split[1], xlabel=panel.x_label, ylabel="ratio", sharex=top)
        ours = np.array([(value.mean, value.error) for value in panel.ours]).T
        theirs = np.array([(value.mean, value.error) for value in panel.theirs]).T
        top.plot(panel.x, theirs[0], "o", color="0.6", fillstyle="none", ms=5, label="Geant4")
        top.plot(panel.x, ours[0], ".", ms=4, label="Fluence")
        top.tick_params(labelbottom=False)
        bottom.axhspan(0.98, 1.02, color="0.9")
        bottom.axhline(1, color="0.5", lw=0.8)
        errors = np.hypot(ours[1], theirs[1]) / theirs[0]
        bottom.errorbar(panel.x, ours[0] / theirs[0], errors, fmt=".", ms=3, lw=0.6)
        bottom.set_ylim(0.9, 1.1)
        if i == 0:
            top.legend()
    figure.savefig(path, dpi=90)
