#!/usr/bin/env python3
"""Times the transport solver, prints Markdown tables, and can write them into the manual."""

import argparse
import json
import tempfile
from pathlib import Path

from timing import page
from timing.measure import Bench, Table
from timing.problems import list_problems
from validation import runner


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    runner.add_program_options(parser)
    parser.add_argument("--reference", type=Path, default=Path("../shared"), help="real detectors")
    parser.add_argument("--only", action="append", choices=list(page.CORNERS), help="these parts")
    parser.add_argument("--scale", type=float, default=1, help="of the showers; 0.002 suits a CPU")
    parser.add_argument("--events", type=int, help="showers in TestEM3, in place of --scale")
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the median counts")
    parser.add_argument("--page", type=Path, help="to update, such as docs/performance.md")
    parser.add_argument("--save", type=Path, help="a JSON file for the measurements")
    parser.add_argument("--load", type=Path, help="such a file, in place of running anything")
    return parser.parse_args()


def measure(options: argparse.Namespace) -> tuple[dict[str, Table], str]:
    tables: dict[str, Table] = {}
    with tempfile.TemporaryDirectory(dir=".") as scratch:  # every rank must see it
        problems = list_problems(options.reference, Path(scratch))
        if options.events:
            options.scale = options.events / problems[0].events
        bench = Bench(options, problems, Path(scratch))
        for part in options.only or page.CORNERS:
            tables[part] = getattr(bench, part)()
            print(page.markdown(part, tables[part]), end="\n\n", flush=True)
            if options.save:
                options.save.write_text(json.dumps([tables, bench.device]))
    print(bench.device)
    return tables, bench.device


def main() -> None:
    options = parse_options()
    tables, device = json.loads(options.load.read_text()) if options.load else measure(options)
    if options.page:
        page.update(options.page, tables, device)


if __name__ == "__main__":
    main()
