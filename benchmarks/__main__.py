"""Measures Fluence, prints Markdown tables, and can write them into the manual.

A run that fails leaves "n/a" and a note in its table, and the exit status is then 1.
"""

import argparse
import signal
import sys
from pathlib import Path

from benchmarks import offload, radiation, scaling, transport
from benchmarks.cache import RunCache
from benchmarks.harness import Harness
from validation import arguments, markdown, runner

# Each suite has BENCHMARKS, a tuple of functions that yield Markdown, and add_options.
SUITES = {"transport": transport, "offload": offload, "radiation": radiation, "scaling": scaling}


def add_common_options(parser: argparse.ArgumentParser, names: list[str]) -> None:
    add = parser.add_argument
    add("--only", action="extend", nargs="+", choices=names, metavar="NAME", help="of %(choices)s")
    arguments.add_program(parser)
    add("--cpu", type=arguments.program, help="a CPU build, if --fluence is not one")
    add("--mpirun", default="mpirun --oversubscribe -n", help="goes before a count of ranks")
    add("--max-ranks", type=arguments.count, default=16, help="in tables by the count of ranks")
    add("--set", action="append", default=[], help="section.key=value, in each run of fluence")
    add("--scale", type=arguments.positive, default=1, help="of the events, zones and budgets")
    add("--repeats", type=arguments.count, default=1, help="of each run; the median one counts")
    add("--timeout", type=arguments.positive, default=600, help="seconds, for each run")
    add("--scratch", type=Path, default=Path(), help="a folder that every rank sees, on a disk")
    add("--page", type=Path, help="to update, such as docs/performance.md")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--save", type=Path, help="a JSON file to add to; its runs of the same program are reused")
    add("--load", type=Path, help="such a file, in place of running anything")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m benchmarks", description=__doc__)
    subparsers = parser.add_subparsers(dest="suite", required=True)
    for name, suite in SUITES.items():
        subparser = subparsers.add_parser(name, help=suite.__doc__, description=suite.__doc__)
        add_common_options(subparser, [benchmark.__name__ for benchmark in suite.BENCHMARKS])
        suite.add_options(subparser)
    options = parser.parse_args()
    options.cpu = options.cpu or options.fluence
    if not options.scratch.is_dir():
        parser.error(f"{options.scratch} is not a folder")
    return options


def main() -> int:
    options = parse_options()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the present run is stopped too
    cache = RunCache(options)
    benchmarks = {each.__name__: each for each in SUITES[options.suite].BENCHMARKS}
    names = options.only or [
        name for name in benchmarks if not options.load or name in cache.benchmarks
    ]
    for name in names if options.page else ():
        markdown.find_section(options.page, f"{options.suite}-{name}")

    status = 0
    with runner.scratch_folder(options.scratch) as scratch:
        harness = Harness(options, cache, scratch)
        for name in names:
            text, is_complete = harness.report(benchmarks[name])
            print(f"## {name}\n\n{text}\n", flush=True)
            if not is_complete:
                status = 1
            elif options.page:
                markdown.replace_section(options.page, f"{options.suite}-{name}", text)
    return status


if __name__ == "__main__":
    sys.exit(main())
