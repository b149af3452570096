"""Compares the light that sensors detect with Geant4's stored results, and fails if any differs."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from validation import arguments, markdown, runner
from validation.optical import counts, geant4, plots
from validation.optical.cases import CASES, Case
from validation.optical.checks import checks_of
from validation.optical.standalone import run_standalone
from validation.transport import table
from validation.transport.check import Check, agree


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python3 -m validation.optical", description=__doc__)
    arguments.add_program(parser)
    geant4.add_options(parser)
    arguments.add_save_or_load(parser)
    parser.add_argument("--page", type=Path, help="to update, such as docs/validation.md")
    parser.add_argument("--plots", type=Path, help="a folder, such as docs/images")
    return parser.parse_args()


def results_of(case: Case, options: argparse.Namespace, scratch: Path) -> dict[str, counts.Counts]:
    """By the title of their rows. The offload leaves a gun's optical photons to Geant4."""
    titles = [case.name, f"{case.name}, offload"]
    if options.load:
        paths = {title: options.load / f"{title}.csv" for title in titles}
        if not paths[case.name].is_file():
            raise SystemExit(f"there is no {paths[case.name]}; choose cases with --only")
        return {title: counts.load(path) for title, path in paths.items() if path.is_file()}
    results = {case.name: run_standalone(case, options, scratch)}
    if options.example and not case.surface:
        results[titles[1]] = geant4.run_example(case, options, scratch, "--seed=2")
    for title, result in results.items() if options.save else ():
        options.save.mkdir(parents=True, exist_ok=True)
        counts.store(result, options.save / f"{title}.csv")
    return results


def in_one_row(checks: list[Check]) -> list[Check]:
    return [replace(check, kind="all", label=f"{check.kind} {check.label}") for check in checks]


def main() -> int:
    options = parse_options()
    if options.page:
        markdown.find_section(options.page, "optical")
    rows = [table.HEADER]
    drawn: list[tuple[Case, list[Check]]] = []
    all_agree = True
    with runner.scratch_folder() as scratch:
        for case in (CASES[name] for name in options.only):
            expected = counts.load(options.stored / f"{case.name}.csv")
            for title, result in results_of(case, options, scratch).items():
                checks = checks_of(case, result, expected)
                all_agree &= agree(checks)
                shown = in_one_row(checks) if case.surface else checks
                rows += table.rows_of(title, result.primaries, shown)
                if title == case.name and not case.surface:
                    drawn.append((case, checks))
    print(*rows, sep="\n")
    if options.page:
        markdown.replace_section(options.page, "optical", "\n".join(rows))
    if options.plots and drawn:
        plots.draw(drawn, options.plots)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
