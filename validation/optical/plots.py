"""Draws the times of the detected photons, and their ratio to Geant4's."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from validation.optical.cases import Case
from validation.transport.check import Check


def draw(cases: list[tuple[Case, list[Check]]], folder: Path) -> None:
    figure = Figure(figsize=(3.3 * len(cases), 4), layout="constrained")
    grid = figure.subplots(2, len(cases), sharex="col", height_ratios=[2, 1], squeeze=False)
    for (case, checks), (top, bottom) in zip(cases, grid.T, strict=True):
        times = [check for check in checks if check.kind == "time"]
        edges = np.array(case.times, dtype=float)
        widths = np.diff(edges)
        edges[0] = edges[1] / 2  # for the logarithmic axis
        centres = np.sqrt(edges[:-1] * edges[1:])
        top.stairs(
            [check.theirs.mean for check in times] / widths, edges, color="C1", label="Geant4"
        )
        top.plot(centres, [check.ours.mean for check in times] / widths, "o", ms=4, label="Fluence")
        top.set(title=case.name, xscale="log", yscale="log")
        bottom.axhspan(-100 * case.tolerance, 100 * case.tolerance, color="0.9")
        differences = [100 * check.difference for check in times]
        bottom.errorbar(centres, differences, [100 * check.error for check in times], fmt="o", ms=4)
        bottom.set(xlabel="time of detection (ns)")
    grid[0, 0].set(ylabel="photons / primary / ns")
    grid[1, 0].set(ylabel="difference (%)")
    grid[0, 0].legend()
    folder.mkdir(parents=True, exist_ok=True)
    figure.savefig(folder / "light-times.png", dpi=80)
