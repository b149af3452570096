"""Runs the radiation benchmarks, and fails if any result is beyond its limit."""

import argparse
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from validation import arguments, runner
from validation.radiation import (
    acceleration,
    convergence,
    crooked_pipe,
    curvilinear,
    diffusion_limit,
    kobayashi,
    marshak,
    reed,
    relaxation,
    sphere,
    su_olson,
    table,
)
from validation.radiation.bench import Bench, Outcome


@dataclass(frozen=True)
class Case:
    name: str
    set: str  # "solids" suit a GPU; "slabs" are small, or mostly set-up, and suit a CPU
    run: Callable[[Bench], Outcome]


CASES = (
    Case("relaxation", "slabs", relaxation.run),
    Case("su-olson", "slabs", su_olson.run),
    Case("marshak", "slabs", marshak.run),
    Case("reed", "slabs", reed.run),
    Case("diffusion-limit", "slabs", diffusion_limit.run),
    Case("convergence-slab", "slabs", convergence.slab),
    Case("convergence-3d", "slabs", convergence.solid),
    Case("curvilinear-homogeneous", "slabs", curvilinear.homogeneous),
    Case("curvilinear-order", "slabs", curvilinear.order),
    Case("curvilinear-diffusion", "slabs", curvilinear.diffusion),
    Case("curvilinear-3d", "slabs", curvilinear.against_3d),
    Case("crooked-pipe", "solids", crooked_pipe.run),
    Case("homogeneous-sphere", "solids", sphere.run),
    Case("kobayashi", "solids", kobayashi.run),
    Case("radiating-sphere", "solids", acceleration.radiating_sphere),
)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m validation.radiation", description=__doc__)
    arguments.add_program(parser)
    parser.add_argument("--only", default="", help="'slabs', 'solids', or how cases' names start")
    parser.add_argument("--quick", action="store_true", help="smaller runs, to the same limits")
    parser.add_argument(
        "--jobs", type=arguments.count, default=1, help="how many cases run at once"
    )
    parser.add_argument("--plots", type=Path, help="a folder for each case's plot")
    return parser.parse_args()


def run_case(case: Case, options: argparse.Namespace) -> Outcome | None:
    """None if the program fails, which need not cost the other cases."""
    with runner.scratch_folder() as scratch:
        try:
            return case.run(Bench(options, scratch))
        except SystemExit as failure:
            print(failure, file=sys.stderr)
            return None


def main() -> int:
    options = parse_options()
    cases = [c for c in CASES if c.set == options.only or c.name.startswith(options.only)]
    if not cases:
        names = ", ".join(case.name for case in CASES)
        raise SystemExit(f"no case starts with {options.only!r}; there are {names}")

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
            failed |= not outcome.passed
            if options.plots and outcome.panels:
                from validation.radiation import plots  # only this needs matplotlib

                plots.draw(outcome.panels, options.plots / f"{case.name}.png")

    if checks := [row for row in rows if row.is_check]:
        passed = sum(check.passed for check in checks)
        print(f"\n{passed} of {len(checks)} checks pass, on {rows[0].result['device']}.")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
