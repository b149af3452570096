"""Runs Geant4 with and without the offload, and fails if any result disagrees."""

import argparse
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from validation import arguments, markdown, runner
from validation.offload import example
from validation.offload.checks import electron_checks, pion_checks
from validation.offload.example import ELECTRON_CASES, ELECTRONS, PION_CASES, PIONS, Case
from validation.offload.summary import Summary, rate
from validation.transport import table
from validation.transport.check import agree, made

CHECKS = {ELECTRONS: electron_checks, PIONS: pion_checks}
Simulate = Callable[[Case], Summary]


def agreement(simulate: Simulate) -> tuple[str, bool]:
    """The table of the offload against Geant4 alone, and whether all of it agrees."""
    rows: list[str] = []
    notes: list[str] = []
    all_agree = True
    for beam, cases in ((ELECTRONS, ELECTRON_CASES), (PIONS, PION_CASES)):
        alone = simulate(cases["off"])
        offloads = {mode: simulate(cases[mode]) for mode in ("sums", "steps")}
        passes: list[bool] = []
        for mode, offload in offloads.items():
            checks = CHECKS[beam](offload, alone)
            rows += table.rows_of(f"{beam.name}, {mode}", offload["primaries"], checks)
            passes += [check.passed for check in made(checks)]
            all_agree &= agree(checks)
        notes.append(
            f"For {beam.name}, {sum(passes)} of {len(passes)} checks agree with "
            f"{alone['primaries']:,} in Geant4 alone."
        )
        if beam is ELECTRONS:
            worst = max(offload["imbalance"] for offload in offloads.values())
            notes.append(f"Every offloaded event balances its energy within {worst:.1e}.")
    return "\n".join([table.HEADER, *rows, "", *notes]), all_agree


def stock(simulate: Simulate) -> tuple[str, bool]:
    """How the physics list that matches Fluence differs from FTFP_BERT. Nothing is checked."""
    rows: markdown.Rows = {}
    for case, events in ((ELECTRON_CASES["off"], 1000), (PION_CASES["off"], 1600)):
        ours, theirs = simulate(case), simulate(Case(case.beam, "stock", events))
        for check in CHECKS[case.beam](ours, theirs):
            if check.kind not in ("volume deposit", "track length"):
                rows[f"{case.beam.name}, {check.kind} {check.label}".strip()] = {
                    "Matched list": f"{check.ours.mean:.5g}",
                    "Stock FTFP_BERT": f"{check.theirs.mean:.5g}",
                    "Difference": f"{check.difference:+.2%} ± {check.error:.2%}",
                }
        rows[f"{case.beam.name} a second"] = {
            "Matched list": markdown.figure(rate(ours)),
            "Stock FTFP_BERT": markdown.figure(rate(theirs)),
            "Difference": f"{rate(ours) / rate(theirs) - 1:+.0%}",
        }
    return markdown.table("Geant4 alone", rows), True


TABLES = {"agreement": agreement, "stock": stock}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m validation.offload", description=__doc__)
    example.add_options(parser)
    add = parser.add_argument
    add("--only", choices=TABLES, help="this table")
    add("--scale", type=arguments.positive, default=1, help="of the primaries in each run")
    add("--timeout", type=arguments.positive, default=600, help="seconds, for each run")
    add("--page", type=Path, help="to update, such as docs/validation.md")
    options = parser.parse_args()
    if not options.example:
        parser.error("name the program of examples/geant4 with --example")
    for beam in CHECKS:
        if not (path := beam.geometry(options.reference)).is_file():
            parser.error(f"there is no {path}; name the folder that has geometry/ with --reference")
    return options


def main() -> int:
    options = parse_options()
    names = [options.only] if options.only else list(TABLES)
    for name in names if options.page else ():
        markdown.find_section(options.page, f"offload-{name}")

    all_agree = True
    with runner.scratch_folder() as scratch:
        simulate = cache(lambda case: case.run(options, scratch))
        for name in names:
            text, agrees = TABLES[name](simulate)
            print(f"## {name}\n\n{text}\n", flush=True)
            if options.page:
                markdown.replace_section(options.page, f"offload-{name}", text)
            all_agree &= agrees
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
