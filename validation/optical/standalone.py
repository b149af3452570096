"""Runs a case with Fluence's own program."""

import argparse
import math
from pathlib import Path

import numpy as np

from validation import runner
from validation.optical.cases import Case
from validation.optical.counts import Counts
from validation.transport.check import Value


def input_text(case: Case, geometry: Path, primaries: int) -> str:
    def edges(values: tuple[float, ...], unit: str) -> str:
        return f'{{ edges = "{" ".join(map(str, values))} {unit}" }}'

    lines = [
        'solver = "transport"',
        f'geometry.file = "{geometry}"',
        "physics.optical = true",
        f"run.events = {primaries}",
        "[source]",
        f'particle = "{case.particle}"',
        f'energy = "{case.energy} MeV"',
        'position = "{} {} {} cm"'.format(*case.position),
        f"direction = {list(map(float, case.direction))}",
        "[[tallies.sensors]]",
        'name = "all"',
        'volumes = "sensor"',
        f"time = {edges(case.times, 'ns')}",
    ]
    if case.wavelengths:
        lines.append(f"wavelength = {edges(case.wavelengths, 'nm')}")
    if case.birks:
        lines += ["[[tallies.birks]]", 'volumes = "*"', f'constant = "{case.birks} mm/MeV"']
    return "\n".join(lines) + "\n"


def run_standalone(case: Case, options: argparse.Namespace, folder: Path) -> Counts:
    """Its errors are not numbers: a tally does not give those of groups of sensors."""
    primaries = max(round(options.scale * case.primaries), 2)
    problem = folder / "optical.toml"
    problem.write_text(input_text(case, case.geometry(folder), primaries))
    result = runner.run(options, problem, folder / f"{case.name}.h5", [])

    tally = "tallies/sensors/all"
    detected = result[f"{tally}/detected"]
    copies = result[f"{tally}/copy_numbers"].reshape(len(detected), -1)[:, -1]
    means = {"detected": [detected.sum()]}
    means["sensors"] = list(np.histogram(copies, case.copies, weights=detected)[0])
    for quantity in ("time", "wavelength"):
        if case.edges()[quantity]:
            means[quantity] = list(result[f"{tally}/by_{quantity}"][1:-1])  # the ends are open
    bins = {name: [Value(mean, math.nan) for mean in row] for name, row in means.items()}
    return Counts(primaries, bins)
