#!/usr/bin/env python3
"""Runs a problem of each solver, and draws the README's picture from their results."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from fluence_analysis import Result, load
from fluence_analysis.slices import add_outlines

INPUTS = Path(__file__).resolve().parents[1] / "inputs"
SHOWER = (
    "run.events=1",
    "source.energy=20 GeV",
    "tallies.meshes={min='-20 -10 -20 cm', max='20 10 20 cm', bins=[250, 125, 1]}",
)


def solve(fluence: Path, problem: str, *changes: str) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.h5")
        options = [f"--set={change}" for change in changes]
        subprocess.run([fluence, "run", INPUTS / problem, "-o", result, *options], check=True)
        return load(result)


def draw(shower: Result, pipe: Result) -> Figure:
    figure = Figure(figsize=(10, 2.7), layout="constrained")
    left, right = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2)

    x, y = (shower.edges(f"tallies/meshes/0/{axis}_edges") for axis in "xy")
    deposit = shower["tallies/meshes/0/energy_deposit"].values[:, :, 0].T
    image = left.pcolormesh(x, y, np.ma.masked_equal(deposit, 0), norm=LogNorm(0.03))
    figure.colorbar(image, label="deposit (MeV)", shrink=0.9)
    left.set(title="One 20 GeV electron in lead and argon", facecolor="black")

    zones, shapes = add_outlines(right, pipe, cut=2, at=0.5)
    shapes.set(array=pipe["zones/temperature"].values[zones], cmap="inferno")
    figure.colorbar(shapes, ax=right, label="temperature (keV)", shrink=0.9)
    right.set(title="Radiation in a crooked pipe")

    for axes in left, right:
        axes.set(xlabel="x (cm)", ylabel="y (cm)", aspect="equal")
    return figure


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", type=Path, default="build/bin/fluence", help="the program")
    parser.add_argument("-o", "--output", type=Path, default="overview.png")
    options = parser.parse_args()
    shower = solve(options.fluence, "transport/testem3.toml", *SHOWER)
    pipe = solve(options.fluence, "radiation/crooked-pipe.toml")
    draw(shower, pipe).savefig(options.output, dpi=90)
