"""The command that runs a list of comparisons, and reports on them."""

import argparse
import math
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from validation import arguments, markdown
from validation.dosimetry import fluence, results
from validation.dosimetry.check import Check, Comparison, Curve, Runs, Verdict
from validation.dosimetry.setup import Setup

COLUMNS = ["Case", "Quantity", "Fluence", "Against", "Its value", "Difference", "Limit", "Verdict"]
UNDECIDED = 3
STATUSES = "The status is 1 if a check disagrees, and else 3 if the statistics cannot decide one."


def parse_options(suite: str, description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        f"python3 -m validation.{suite}", description=f"{description} {STATUSES}"
    )
    arguments.add_program(parser)
    arguments.add_reference(parser)
    add = parser.add_argument
    add("--only", nargs="+", default=[""], help="the cases whose names start with these")
    add("--scale", type=arguments.positive, default=1, help="of the primaries; 1 suits a GPU")
    add("--jobs", type=arguments.count, default=1, help="how many runs go at once")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="passed to every run")
    add("--plots", type=Path, help="a folder for the pictures")
    add("--page", type=Path, help="to update, such as docs/validation.md")
    arguments.add_save_or_load(parser)
    return parser.parse_args()


def result_of(setup: Setup, options: argparse.Namespace) -> results.Result:
    if options.load:
        if stored := results.read(setup, options.load):
            return stored
        raise SystemExit(f"{options.load} has no {setup.name}.csv; make it with --save")
    result = fluence.run(setup, options)
    if options.save:
        results.write(result, setup, options.save)
    return result


def row_of(case: str, check: Check) -> str:
    known = not math.isnan(check.theirs)
    theirs = f"{check.theirs:#.4g}" if known else ""
    difference = f"{check.difference:+.2%} ± {check.error:.2%}" if known else ""
    ours = f"{check.ours:#.4g}" + (
        "" if known or math.isnan(check.error) else f" ± {check.error:.2g}"
    )
    cells = [case, check.quantity, ours, check.against, theirs, difference]
    return markdown.row([*cells, f"{check.limit:.1%}", check.verdict.value])


def main(suite: str, description: str, list_cases: Callable[[Path], list[Comparison]]) -> int:
    """`list_cases` takes the folder that holds others' detectors."""
    options = parse_options(suite, description)
    cases = list_cases(options.reference)
    chosen = [each for each in cases if each.name.startswith(tuple(options.only))]
    if not chosen:
        raise SystemExit(f"no case starts with {' or '.join(options.only)}")
    setups = {setup.name: setup for each in chosen for setup in each.setups}
    geant4 = {n: r for n, s in setups.items() if (r := results.read(s, results.geant4_folder(s)))}

    lines = [markdown.header(COLUMNS, ["Case", "Quantity", "Against", "Verdict"])]
    print(lines[0])
    verdicts: Counter[Verdict] = Counter()
    curves: list[tuple[str, Curve]] = []
    ours: Runs = {}
    pool = ThreadPoolExecutor(options.jobs)
    try:
        runs = {name: pool.submit(result_of, setup, options) for name, setup in setups.items()}
        for comparison in chosen:
            ours |= {setup.name: runs[setup.name].result() for setup in comparison.setups}
            found = comparison.compare(ours, geant4)
            for check in found.checks:
                lines.append(row_of(comparison.name, check))
                print(lines[-1], flush=True)
                verdicts[check.verdict] += 1
            curves += [(comparison.name, curve) for curve in found.curves]
    finally:
        pool.shutdown(cancel_futures=True)

    programs = " and ".join(sorted({result.program for result in ours.values()}))
    lines.append(
        f"\nOf {verdicts.total()} checks, {verdicts[Verdict.AGREES]} agree, "
        f"{verdicts[Verdict.DISAGREES]} disagree and {verdicts[Verdict.UNDECIDED]} are undecided, "
        f"with {sum(result.primaries for result in ours.values()):,} primaries of {programs}."
    )
    if len(chosen) < len(cases):
        lines[-1] += f" These are {len(chosen)} of the {len(cases)} cases."
    print(lines[-1])
    if options.page:
        markdown.replace_section(options.page, suite, "\n".join(lines))
    if options.plots:
        from validation.dosimetry import plots  # only this needs matplotlib

        plots.draw(curves, options.plots, suite)
    if verdicts[Verdict.DISAGREES]:
        return 1
    return UNDECIDED if verdicts[Verdict.UNDECIDED] else 0
