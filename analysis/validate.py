#!/usr/bin/env python3
"""Runs the Geant4 reference cases, and fails if any result disagrees."""

import argparse
import sys
import tempfile
from pathlib import Path

import runner
from validation import table
from validation.cases import read_cases
from validation.checks import checks_of


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    runner.add_program_options(parser)
    parser.add_argument("--reference", type=Path, default=Path("../shared"), help="its data")
    parser.add_argument("--scale", type=float, default=1, help="our primaries over Geant4's")
    parser.add_argument("--only", default="", help="run the cases whose names start with this")
    parser.add_argument("--plots", type=Path, help="a folder for showers.png and foils.png")
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    if not options.reference.is_dir():
        print(f"SKIPPED: no reference data in {options.reference}")
        return 77
    cases = [case for case in read_cases(options.reference) if case.name.startswith(options.only)]
    if not cases:
        raise SystemExit(f"no case starts with {options.only!r}")

    print(table.HEADER)
    results = []
    checks = []
    with tempfile.TemporaryDirectory(dir=".") as scratch:  # every rank must see it
        problem = Path(scratch, "case.toml")
        for case in cases:
            primaries = max(round(options.scale * case.settings["primaries"]), 2)
            problem.write_text(case.input_text(primaries))
            results.append(runner.run(options, problem, problem.with_suffix(".h5"), []))
            found = checks_of(case, results[-1])
            print("\n".join(table.rows_of(case.name, primaries, found)), flush=True)
            checks += found

    if options.plots:
        from validation import plots  # only this needs matplotlib

        for name, foil in (("showers", False), ("foils", True)):
            pairs = [pair for pair in zip(cases, results, strict=True) if pair[0].is_foil == foil]
            if panels := [panel for pair in pairs for panel in plots.panels_of(*pair)]:
                plots.draw(panels, options.plots / f"{name}.png")

    agreed = sum(check.passed for check in checks)
    print(f"\n{agreed} of {len(checks)} checks agree, on {results[0]['device']}.")
    return 0 if agreed == len(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
