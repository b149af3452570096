#!/usr/bin/env python3
"""Runs the radiation benchmarks, and fails if any result is beyond its limit."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import runner
from radiation import (
    acceleration,
    convergence,
    diffusion_limit,
    kobayashi,
    marshak,
    reed,
    relaxation,
    sphere,
    su_olson,
    table,
)
from radiation.bench import Bench, Outcome


@dataclass(frozen=True)
class Case:
    name: str
    set: str  # "solids" suit a GPU; "slabs" are small, or mostly set-up, and suit a CPU
    run: Callable[[Bench], Outcome]
    needs_reference: bool = False


CASES = (
    Case("relaxation", "slabs", relaxation.run, needs_reference=True),
    Case("su-olson", "slabs", su_olson.run, needs_reference=True),
    Case("marshak", "slabs", marshak.run, needs_reference=True),
    Case("reed", "slabs", reed.run, needs_reference=True),
    Case("diffusion-limit", "slabs", diffusion_limit.run),
    Case("convergence-slab", "slabs", convergence.slab),
    Case("convergence-3d", "slabs", convergence.solid),
    Case("homogeneous-sphere", "solids", sphere.run),
    Case("kobayashi", "solids", kobayashi.run, needs_reference=True),
    Case("radiating-sphere", "solids", acceleration.radiating_sphere),
)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    runner.add_program_options(parser)
    parser.add_argument("--reference", type=Path, default=Path("../shared"), help="its data")
    parser.add_argument("--only", default="", help="'slabs', 'solids', or how cases' names start")
    parser.add_argument("--quick", action="store_true", help="smaller runs, to the same limits")
    parser.add_argument("--jobs", type=int, default=1, help="how many cases run at once")
    parser.add_argument("--plots", type=Path, help="a folder for each case's plot")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    return options


def run_case(case: Case, options: argparse.Namespace) -> Outcome | None:
    """None if the program fails, which need not cost the other cases."""
    with tempfile.TemporaryDirectory(dir=".") as scratch:  # every rank must see it
        try:
            return case.run(Bench(options, Path(scratch).resolve()))
        except SystemExit as failure:
            print(failure, file=sys.stderr)
            return None


def main() -> int:
    options = parse_options()
    chosen = [c for c in CASES if c.set == options.only or c.name.startswith(options.only)]
    if not chosen:
        names = ", ".join(case.name for case in CASES)
        raise SystemExit(f"no case starts with {options.only!r}; there are {names}")
    cases = [case for case in chosen if options.reference.is_dir() or not case.needs_reference]
    if skipped := ", ".join(case.name for case in chosen if case not in cases):
        print(f"SKIPPED: {skipped}: no reference data in {options.reference}\n")
    if not cases:
        return 77

    print(table.HEADER, flush=True)
    rows = []
    failed = False
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(lambda case: run_case(case, options), cases)
        for case, outcome in zip(cases, outcomes, strict=True):
            if outcome is None:
                print(f"| {case.name} | | | | **failed to run** | | |", flush=True)
                failed = True
                continue
            print("\n".join(table.lines_of(case.name, outcome.rows)), flush=True)
            rows += outcome.rows
            if options.plots and outcome.panels:
                from radiation import plots  # only this needs matplotlib

                plots.draw(outcome.panels, options.plots / f"{case.name}.png")

    if checks := [row for row in rows if row.is_check]:
        passed = sum(check.passed for check in checks)
        print(f"\n{passed} of {len(checks)} checks pass, on {rows[0].result['device']}.")
    if failed or not all(row.passed for row in rows):
        return 1
    return 77 if skipped else 0


if __name__ == "__main__":
    sys.exit(main())
