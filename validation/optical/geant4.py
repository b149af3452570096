"""Runs the cases with Geant4 alone, in the example application, and stores the results."""

import argparse
import os
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from validation import arguments, runner
from validation.optical.cases import CASES, Case
from validation.optical.counts import STORED, Counts, store
from validation.transport.check import Value

MOST_EVENTS = 2000  # any more primaries share events


def run_example(case: Case, options: argparse.Namespace, folder: Path, *flags: str) -> Counts:
    wanted = max(round(options.scale * case.primaries), 2)
    each = -(-wanted // MOST_EVENTS)
    events = wanted // each
    output = folder / "example.h5"
    command = [options.example, str(case.geometry(folder)), "--optical", "--physics=stock", *flags]
    command += [f"--particle={case.particle}", f"--energy={case.energy} MeV"]
    command += ["--position={} {} {} cm".format(*case.position), f"--birks={case.birks}"]
    command += ["--direction={} {} {}".format(*case.direction), f"--output={output}"]
    command += [f"--events={events}", f"--primaries={each}", f"--threads={options.threads}"]
    runner.execute(command)

    result = runner.load(output, "photons/.*")
    event = result["photons/event"]
    by_event: dict[str, NDArray[np.float64]] = {}
    by_event["detected"] = np.bincount(event, minlength=events).astype(float)[:, None]
    for quantity, edges in case.edges().items():
        if edges:
            column = result["photons/copy" if quantity == "sensors" else f"photons/{quantity}"]
            by_event[quantity] = np.histogram2d(event, column, [np.arange(events + 1), edges])[0]
    bins = {
        quantity: [Value(x.mean(), x.std(ddof=1) / np.sqrt(events)) for x in table.T / each]
        for quantity, table in by_event.items()
    }
    return Counts(events * each, bins)


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--example", type=arguments.program, help="the program of examples/geant4")
    cores = len(os.sched_getaffinity(0))
    add("--threads", type=arguments.count, default=cores, help="Geant4's workers")
    add("--only", nargs="+", choices=CASES, default=list(CASES), metavar="CASE")
    add("--scale", type=arguments.positive, default=1, help="of the primaries in each run")
    add("--stored", type=Path, default=STORED, help="the folder of Geant4's results")


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m validation.optical.geant4", description=__doc__)
    add_options(parser)
    options = parser.parse_args()
    if not options.example:
        parser.error("name the program of examples/geant4 with --example")
    options.stored.mkdir(parents=True, exist_ok=True)
    with runner.scratch_folder() as scratch:
        for name in options.only:
            counts = run_example(CASES[name], options, scratch, "--mode=off")
            store(counts, options.stored / f"{name}.csv")
            detected = counts.bins["detected"][0]
            print(f"{name}: {detected.mean:.5g} ± {detected.error:.2g} photons", flush=True)


if __name__ == "__main__":
    main()
