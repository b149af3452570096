"""Remakes Geant4's profiles of case f, in a block of steel that is cut into a ring for each bin.

Urban's scattering depends on where steps end, and a profile's bins are boundaries in Fluence. So
they must be in Geant4 too: an uncut block takes 4% more within 5 mm of the axis.
"""

import argparse
import itertools
import math
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np

from validation.transport.cases import TABLES

TABLE = TABLES / "showers" / "f-testem15-e10GeV.profile.csv"
FAR = 500  # cm; no shower gets there
DEPTHS = [-FAR, *range(2, 61, 2), FAR]
RADII = [*(i / 2 for i in range(31)), FAR]


def volume(name: str, material: str, daughters: str = "") -> str:
    references = f'<materialref ref="{material}"/><solidref ref="{name}_shape"/>'
    return f'<volume name="{name}">{references}{daughters}</volume>\n'


def tube(name: str, inner: float, outer: float, length: float) -> str:
    sizes = f'rmin="{inner}" rmax="{outer}" z="{length}" lunit="cm" deltaphi="360" aunit="deg"'
    return f'<tube name="{name}_shape" {sizes}/>\n'


def placement(name: str, z: float = 0) -> str:
    position = f'<position name="{name}_at" z="{z}" unit="cm"/>'
    return f'<physvol><volumeref ref="{name}"/>{position}</physvol>\n'


def detector() -> str:
    """Layers along z, each of which is filled by its rings."""
    solids, volumes, layers = tube("world", 0, 2 * FAR, 4 * FAR), "", ""
    for i, (front, back) in enumerate(itertools.pairwise(DEPTHS)):
        rings = ""
        for j, (inner, outer) in enumerate(itertools.pairwise(RADII)):
            solids += tube(f"ring_{i}_{j}", inner, outer, back - front)
            volumes += volume(f"ring_{i}_{j}", "G4_STAINLESS-STEEL")
            rings += placement(f"ring_{i}_{j}")
        solids += tube(f"layer_{i}", 0, FAR, back - front)
        volumes += volume(f"layer_{i}", "G4_Galactic", rings)
        layers += placement(f"layer_{i}", (front + back) / 2)
    volumes += volume("world", "G4_Galactic", layers)
    setup = '<setup name="Default" version="1.0"><world ref="world"/></setup>'
    return f"<gdml><solids>{solids}</solids><structure>{volumes}</structure>{setup}</gdml>"


def profiles(output: Path) -> str:
    """The table, from the example's hits."""
    with h5py.File(output, "r") as file:
        names = file["volumes/name"].asstr()[()]
        deposits = np.zeros((len(file["events/primaries"]), len(DEPTHS) - 1, len(RADII) - 1))
        hits = (file[f"hits/{column}"][()] for column in ("event", "volume", "energy_deposit"))
        for event, index, energy in zip(*hits, strict=True):
            if names[index].startswith("ring"):
                _, i, j = names[index].split("_")
                deposits[event, int(i), int(j)] += energy
    lines = ["axis,low_cm,high_cm,edep_mean_MeV,edep_sem_MeV"]
    for axis, edges, other in (("depth", DEPTHS, 2), ("radius", RADII, 1)):
        ends = [edge if abs(edge) < FAR else edge * math.inf for edge in edges]
        for (low, high), bin_ in zip(itertools.pairwise(ends), deposits.sum(other).T, strict=True):
            error = bin_.std(ddof=1) / math.sqrt(len(bin_))
            lines.append(f"{axis},{low:g},{high:g},{bin_.mean():.7g},{error:.7g}")
    return "\n".join([*lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--example", default="build/bin/calorimeter", help="of examples/geant4")
    program = parser.parse_args().example
    with tempfile.TemporaryDirectory() as folder:
        gdml, output = Path(folder, "rings.gdml"), Path(folder, "rings.h5")
        gdml.write_text(detector())
        flags = ["--mode=off", "--direction=0 0 1", "--events=1000", "--seed=1006"]
        subprocess.run([program, gdml, *flags, f"--output={output}"], check=True)
        TABLE.write_text(profiles(output))


if __name__ == "__main__":
    main()
