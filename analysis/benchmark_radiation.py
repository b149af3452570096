#!/usr/bin/env python3
"""Measures the radiating sphere, prints Markdown tables, and can write them into the manual.

A run that fails leaves a stated gap, and the exit status is then 1.
"""

import argparse
import math
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from timing.sphere.bench import Archive, Bench, GapError
from timing.sphere.capacity import capacity, setup
from timing.sphere.roofline import roofline
from timing.sphere.speed import core, phases, ranks, rates
from timing.sphere.streaming import batches, scaling, streaming
from validation import pages, runner

PARTS = {
    part.__name__: part
    for part in (rates, phases, streaming, batches, scaling, setup, capacity, roofline, ranks, core)
}
CPU_PARTS = ("ranks", "core")


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text} is not a positive number")
    return float(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    runner.add_program_options(parser)
    add = parser.add_argument
    add("--cpu-fluence", help="a CPU build, for the parts ranks and core")
    add("--mpirun", default="mpirun --oversubscribe -n", help="goes before a count of ranks")
    add("--set", action="append", default=[], help="section.key=value, in every run")
    add("--only", action="extend", nargs="+", choices=PARTS, metavar="PART", help="of %(choices)s")
    add("--scale", type=positive, default=1, help="of zones and budgets; 0.0003 is a quick trial")
    add("--timeout", type=positive, default=600, help="seconds, for each run")
    add("--scratch", type=Path, default=Path(), help="a folder that every rank sees, on a disk")
    add("--page", type=Path, help="to update, such as docs/performance.md")
    add(
        "--save", type=Path, help="a JSON file to add to; runs of the same program there are reused"
    )
    add("--load", type=Path, action="extend", nargs="+", help="such files, in place of running")

    add = parser.add_argument_group("the machine, by default an H100's").add_argument
    add("--bandwidth", type=positive, default=3017, help="of the GPU's memory, GB/s")
    add("--fp64", type=positive, default=32.3, help="TFLOP/s")
    add("--bus", type=positive, default=46, help="GB/s each way, when both run")
    sizes = ("GPU", "HOST", "DISK")
    add("--machine", type=positive, nargs=3, metavar=sizes, default=(85.5, 137, 68.7), help="GB")

    options = parser.parse_args()
    options.cpu_fluence = options.cpu_fluence or options.fluence
    for path in [*(options.load or []), *filter(None, [options.page]), options.scratch]:
        if not path.exists():
            parser.error(f"{path} does not exist")
    return options


def open_archive(options: argparse.Namespace) -> Archive:
    archive = Archive(path=options.save)
    saved = [options.save] if options.save and options.save.exists() else []
    for path in [*saved, *(options.load or [])]:
        archive.merge(path)
    archive.save()
    return archive


def program_for(part: str, options: argparse.Namespace) -> str | None:
    if options.load:
        return None
    program: str = options.cpu_fluence if part in CPU_PARTS else options.fluence
    if not shutil.which(program):
        raise SystemExit(f"{program} is not a program; build it, or name another with --fluence")
    return program


def report(part: str, bench: Bench) -> str:
    blocks: list[str] = []
    try:
        for block in PARTS[part](bench):
            blocks.append(block)
    except GapError as error:
        bench.note_gap(str(error))
    if bench.gaps:
        blocks.append(f"Not measured: {'; '.join(bench.gaps)}.")
    if bench.devices:
        given = [f"`--set {change}`" for change in bench.setting["set"]]
        given += [f"`--scale {scale:g}`"] if (scale := bench.setting["scale"]) != 1 else []
        given += [f"`{launcher}`"] if (launcher := bench.setting["launcher"]) else []
        devices = " and ".join(sorted(bench.devices))
        blocks.append(f"Measured on {', with '.join([devices, *given])}.")
    return "\n\n".join(blocks)


def main() -> int:
    options = parse_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the present run is stopped too
    archive = open_archive(options)
    parts = [part for part in options.only or PARTS if not options.load or part in archive.parts]
    if not parts:
        raise SystemExit("none of those parts is in the files that --load names")
    has_gaps = False
    with tempfile.TemporaryDirectory(dir=options.scratch) as scratch:
        for part, program in {part: program_for(part, options) for part in parts}.items():
            bench = Bench(options, archive, part, program, Path(scratch).resolve())
            text = report(part, bench)
            print(f"## {part}\n\n{text}\n", flush=True)
            if options.page:
                pages.fill(options.page, {f"radiation-{part}": text})
            has_gaps |= bool(bench.gaps)
    return int(has_gaps)


if __name__ == "__main__":
    sys.exit(main())
