#!/usr/bin/env python3
"""Measures 10 GeV showers per second in the example detectors, and prints a Markdown table."""

import argparse
import statistics
import tempfile
from pathlib import Path

import runner
from validation.cases import read_cases

INPUTS = Path(__file__).resolve().parent.parent / "inputs" / "transport"
FIELD = "field.uniform=0 0 1 T"
PROBLEMS: tuple[tuple[str, str, list[str]], ...] = (
    ("TestEM3", "testem3.toml", []),
    ("TestEM3, 1 T", "testem3.toml", [FIELD]),
    ("TestEM3, no multiple scattering", "testem3.toml", ["physics.msc=false"]),
    ("Steel block, 1 T, with profiles", "steel-block.toml", [FIELD]),
    ("Simple CMS, 1 T", "simple-cms.toml", []),
)
REAL_DETECTORS = {"g-tilecal-e10GeV": "ATLAS tile calorimeter", "h-lhcb-e10GeV": "LHCb calorimeters"}


def list_problems(reference: Path | None, scratch: Path) -> list[tuple[str, Path, list[str]]]:
    problems = [(title, INPUTS / name, changes) for title, name, changes in PROBLEMS]
    for case in read_cases(reference) if reference else []:
        if case.name in REAL_DETECTORS:
            path = scratch / f"{case.name}.toml"
            path.write_text(case.input_text(1))
            problems.append((REAL_DETECTORS[case.name], path, []))
    return problems


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    runner.add_program_options(parser)
    parser.add_argument("--events", type=int, default=50000, help="primaries in each run")
    parser.add_argument("--repeats", type=int, default=3, help="runs, of which the median counts")
    parser.add_argument("--reference", type=Path, help="its data, to add the real detectors")
    options = parser.parse_args()

    print("| Problem | Primaries/s | Spread | Steps/s | Set-up (s) |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory(dir=".") as scratch:
        for title, problem, changes in list_problems(options.reference, Path(scratch)):
            settings = [*changes, f"run.events={options.events}"]
            runs = [
                runner.run(options, problem, Path(scratch, "run.h5"), settings)
                for _ in range(options.repeats)
            ]
            times = [run["timings/solve"].max() for run in runs]
            solve = statistics.median(times)
            spread = (max(times) - min(times)) / solve
            setup = statistics.median(run["timings/setup"].max() for run in runs)
            print(
                f"| {title} | {options.events / solve:,.1f} | {spread:.1%}"
                f" | {runs[0]['counters/steps'] / solve:.3g} | {setup:.2f} |",
                flush=True,
            )
    print(f"\n{runs[0]['ranks']} x {runs[0]['device']} ({runs[0]['backend']})")


if __name__ == "__main__":
    main()
