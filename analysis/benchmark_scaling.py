#!/usr/bin/env python3
"""Measures how both solvers scale, projects that to many GPUs, and prints Markdown tables."""

import argparse
import tempfile
from pathlib import Path

from timing.ranks.lab import Lab
from timing.ranks.parts import launchers, memory, projection, radiation, threads, transport
from validation import pages

PARTS = {
    part.__name__: part for part in (transport, radiation, memory, threads, launchers, projection)
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--cpu", "--fluence", help="a CPU build of the program")
    add("--openmp", help="one with Kokkos's OpenMP space, for the part threads")
    add("--gpu", help="one with the native CUDA launcher, for launchers and projection")
    add("--kokkos", help="one with Kokkos's CUDA space, for launchers")
    add("--mpirun", default="mpirun --oversubscribe -n", help="goes before a count of ranks")
    add("--only", action="extend", nargs="+", choices=PARTS, metavar="PART", help="of %(choices)s")
    add("--scale", type=float, default=1, help="of the showers and zones")
    add("--timeout", type=float, default=600, help="seconds, for each run")
    add("--page", type=Path, help="to update, such as docs/performance.md")
    add("--save", type=Path, help="a JSON file to add to; the runs there are not made again")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory(dir=".") as scratch:  # every rank must see it
        lab = Lab(options, Path(scratch))
        for part in options.only or PARTS:
            text = PARTS[part](lab)
            print(f"## {part}\n\n{text}\n", flush=True)
            if options.page:
                pages.fill(options.page, {f"ranks-{part}": text})


if __name__ == "__main__":
    main()
