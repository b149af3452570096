#!/usr/bin/env python3
"""Stores a few of Geant4's rays through each detector in rays/, for the test geant4.stored.

It keeps the first of geant4_trace's rays, and then those that cross volumes seldom crossed so far.
"""

import argparse
import gzip
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

SHOT = 20000
FIRST = 110
RAYS_PER_VOLUME = 10


def choose(lines: list[str]) -> list[str]:
    header, *rays = lines
    column = header.split(",").index("volumes")
    crossings: Counter[str] = Counter()
    kept = [header]
    for ray in rays:
        volumes = set(ray.split(",")[column].split(";"))
        if len(kept) <= FIRST or any(crossings[name] < RAYS_PER_VOLUME for name in volumes):
            kept.append(ray)
            crossings.update(volumes)
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detectors", type=Path, nargs="+", help="GDML files")
    parser.add_argument("--geant4", type=Path, required=True, help="the program geant4_trace")
    options = parser.parse_args()
    for gdml in options.detectors:
        with tempfile.NamedTemporaryFile("r") as shot:
            # Geant4 looks for modules in the working directory.
            command = [options.geant4.resolve(), gdml.name, str(SHOT), shot.name]
            subprocess.run(command, cwd=gdml.parent, stdout=subprocess.DEVNULL, check=True)
            kept = choose(shot.readlines())
        target = Path(__file__).parent / "rays" / f"{gdml.stem}.csv.gz"
        target.write_bytes(gzip.compress("".join(kept).encode(), mtime=0))
        print(f"{target}: {len(kept) - 1} rays")


if __name__ == "__main__":
    main()
