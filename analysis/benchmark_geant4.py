#!/usr/bin/env python3
"""Runs Geant4 with and without offload on one machine, and prints Markdown tables of both."""

import argparse
import math
import os
import tempfile
from pathlib import Path

from timing.geant4.lab import Lab
from timing.geant4.parts import agreement, core, electrons, pions, stock
from validation import pages

PARTS = {part.__name__: part for part in (electrons, pions, core, agreement, stock)}


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--example", help="the program of examples/geant4")
    add("--cpu", "--fluence", help="a CPU build of fluence, for the part core")
    add("--reference", type=Path, default=Path("../shared"), help="the folder that has geometry/")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="Geant4's workers")
    add("--only", action="extend", nargs="+", choices=PARTS, metavar="PART", help="of %(choices)s")
    add("--scale", type=positive, default=1, help="of the primaries in each run")
    add("--timeout", type=positive, default=600, help="seconds, for each run")
    add("--page", type=Path, action="extend", nargs="+", default=[], help="those to update")
    add("--save", type=Path, help="a JSON file to add to; the runs there are not made again")
    options = parser.parse_args()
    if not (options.example or options.cpu or options.save):
        parser.error("name the programs with --example and --cpu, or earlier runs with --save")
    for path in options.page:
        if not path.is_file() or "<!-- geant4-" not in path.read_text():
            parser.error(f"{path} has no place marked for these tables")
    return options


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as scratch:
        lab = Lab(options, Path(scratch))
        for part in options.only or PARTS:
            text = lab.report(PARTS[part])
            print(f"## {part}\n\n{text}\n", flush=True)
            for path in options.page:
                if f"<!-- geant4-{part} -->" in path.read_text():
                    pages.fill(path, {f"geant4-{part}": text})
    if lab.has_failed:
        raise SystemExit("some runs are missing; the tables say which")


if __name__ == "__main__":
    main()
