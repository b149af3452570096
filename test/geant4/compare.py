#!/usr/bin/env python3
"""Compares `fluence trace` with Geant4's navigator: the same volumes and lengths, in order.

Geant4's rays come from geant4_trace (--geant4), which drops and counts those on which Geant4
disagrees with itself on the way back; or from NAME.csv or NAME.csv.gz in a folder (--stored).
"""

import argparse
import csv
import gzip
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SKIPPED = 77
START = ("x_cm", "y_cm", "z_cm", "dir_x", "dir_y", "dir_z")

Ray = dict[str, str]
Segments = list[tuple[str, float]]


def read_rays(path: Path) -> list[Ray]:
    csv.field_size_limit(1 << 30)
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        return list(csv.DictReader(file))


def run(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode != 0:
        sys.exit(
            f"{command[0]} failed on {command[1:]}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}"
        )
    return done.stdout


def geant4_segments(ray: Ray) -> Segments:
    names = [re.sub(r"0x[0-9a-f]{6,}.*", "", name) for name in ray["volumes"].split(";")]
    return list(zip(names, map(float, ray["lengths_cm"].split(";")), strict=True))


def fluence_segments(program: Path, gdml: Path, rays: list[Ray], scratch: Path) -> list[Segments]:
    starts = scratch / "starts.csv"
    lines = [",".join(ray[key] for key in START) for ray in rays]
    starts.write_text("\n".join(["x,y,z,dx,dy,dz", *lines]))
    segments: list[Segments] = [[] for _ in rays]
    for row in csv.DictReader(run(program, "trace", gdml, starts).splitlines()):
        segments[int(row["ray"])].append((row["volume"], float(row["length_cm"])))
    return segments


def compare(options: argparse.Namespace, gdml: Path, scratch: Path) -> bool:
    """Prints a line for the file, and the first few rays that differ."""
    note = ""
    if options.geant4:
        listing = run(options.geant4, gdml, options.rays, scratch / "geant4.csv")
        note = f"; Geant4 {re.findall(r'dropped [0-9]+', listing)[-1]}"
        rays = read_rays(scratch / "geant4.csv")
    elif stored := next(options.stored.glob(f"{gdml.stem}.csv*"), None):
        rays = read_rays(stored)
    else:
        sys.exit(f"{options.stored} has no rays for {gdml.name}; make them with store_rays.py")

    wrong, worst, count, crossed = 0, 0.0, 0, set()
    for ray, ours in zip(rays, fluence_segments(options.fluence, gdml, rays, scratch), strict=True):
        theirs = geant4_segments(ray)
        count += len(theirs)
        crossed |= {name for name, _ in theirs}
        pairs = zip(ours, theirs, strict=False)
        misses = [abs(a[1] - b[1]) if a[0] == b[0] else float("inf") for a, b in pairs]
        misses += [float("inf")] * (len(ours) != len(theirs))
        worst = max(worst, *misses)
        first = next((i for i, miss in enumerate(misses) if not miss <= options.tolerance), None)
        if first is None:
            continue
        wrong += 1
        if wrong <= 5:
            near = slice(max(first - 1, 0), first + 3)
            print(f"  ray {','.join(ray[key] for key in START)}, at segment {first}")
            print(f"    Fluence {ours[near]}\n    Geant4  {theirs[near]}")
    print(
        f"{gdml.stem}: {wrong} of {len(rays)} rays differ; {count} segments in {len(crossed)}"
        f" volumes; worst {worst:.1e} cm{note}",
        flush=True,
    )
    return wrong == 0 and count > 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("detectors", type=Path, nargs="+", help="GDML files")
    parser.add_argument("--fluence", type=Path, required=True, help="the program")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--geant4", type=Path, help="the program geant4_trace")
    source.add_argument("--stored", type=Path, help="a folder of Geant4's rays")
    parser.add_argument("--rays", type=int, default=2000, help="for each file, with --geant4")
    parser.add_argument("--tolerance", type=float, default=1e-6, help="cm")
    options = parser.parse_args()
    if options.stored and not options.stored.is_dir():
        print(f"SKIPPED: no rays in {options.stored}")
        return SKIPPED
    with tempfile.TemporaryDirectory() as scratch:
        results = [compare(options, gdml, Path(scratch)) for gdml in options.detectors]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
