"""What the physics lists cost, and how the precise one compares with Geant4's option 4."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.harness import Harness, Launch, Problem
from benchmarks.measurement import Measurement, Values
from benchmarks.tables import table
from benchmarks.transport.problems import TESTEM3, TESTEM3_EVENTS, changes_for
from validation.dosimetry import fluence, run_geant4
from validation.dosimetry.setup import Layer, Score, Setup, even
from validation.markdown import Rows, figure

PHANTOM = (Layer("G4_WATER", 31, radius=15),)
DEPTH_DOSE = (Score("dose", "depth", even(0, 30, 60)),)
BEAMS = (
    Setup("6 MeV photons", "gamma", 6, PHANTOM, DEPTH_DOSE, 2e7, geant4_cut=0.07),
    Setup("10 MeV electrons", "e-", 10, PHANTOM, DEPTH_DOSE, 6e6, geant4_cut=0.07),
)


def rate(run: Measurement) -> float:
    return run["counters/primaries"] / run["timings/solve"]


def lists(harness: Harness) -> Iterator[str]:
    changes = changes_for(harness.scaled(TESTEM3_EVENTS))
    rates = {
        name: rate(harness.run(TESTEM3, *changes, f"physics.list={name}"))
        for name in ("fast", "standard", "auto")
    }
    rows: Rows = {
        f'`"{name}"`': {
            "Showers/s": figure(each),
            "Against the first": f"{each / rates['fast']:.2f}",
        }
        for name, each in rates.items()
    }
    yield table("TestEM3, with `physics.list`", rows)


def time_geant4(harness: Harness, setup: Setup) -> Values:
    """A process on each CPU, all at once. Each counts only its own CPU time, after its set-up."""
    cpus, seconds = len(os.sched_getaffinity(0)), 3 * harness.options.scale
    run = partial(run_geant4.run, setup, str(harness.program("slabs")), seconds=seconds)
    with ThreadPoolExecutor(cpus) as pool:
        primaries = sum(result.primaries for result in pool.map(run, range(1, cpus + 1)))
    return {"primaries": primaries, "seconds": seconds, "cpus": cpus}


def phantom(harness: Harness) -> Iterator[str]:
    rows: Rows = {}
    for setup in BEAMS:
        path = fluence.write_input(setup, harness.scaled(setup.primaries), harness.scratch)
        ours = rate(harness.run(Problem(setup.name, path)))
        geant4 = harness.measure(
            setup.name, partial(time_geant4, harness, setup), path, Launch("slabs")
        )
        theirs = geant4["primaries"] / geant4["seconds"]
        rows[setup.name] = {
            "Fluence (primaries/s)": figure(ours),
            "Option 4 (primaries/s)": figure(theirs),
            "Its CPUs": f"{geant4['cpus']:g}",
            "Ratio": figure(ours / theirs),
        }
    yield table("Depth dose in water", rows)
