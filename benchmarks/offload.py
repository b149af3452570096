"""Geant4 with and without the offload, on one machine."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Harness, Launch, Problem
from benchmarks.light import light
from benchmarks.measurement import Measurement, Values
from benchmarks.tables import table
from validation import runner
from validation.markdown import Rows, figure
from validation.offload import example
from validation.offload.example import ELECTRON_CASES, ELECTRONS, PION_CASES, PIONS, Case

TITLES = {
    "off": "Geant4 alone",
    "sums": "Offload, sums on the GPU",
    "steps": "Offload, returned steps",
    "argon": "Offload, steps in the argon alone",
    "light": "Speed of light",
}


def processor() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else "an unnamed CPU"


def simulate(harness: Harness, case: Case) -> Measurement:
    def make() -> Values:
        summary = case.run(harness.options, harness.scratch)
        threads = f"{summary['threads']} threads of " if summary["threads"] > 1 else ""
        hardware = [threads + processor(), *filter(None, [summary["device"]])]
        return {key: summary[key] for key in ("setup", "seconds", "primaries")} | {
            "hardware": hardware
        }

    name = f"{case.beam.name}, {case.mode}, {case.events} x {case.primaries}"
    geometry = case.beam.geometry(harness.options.reference)
    return harness.measure(name, make, geometry, Launch("example"))


def rate(run: Measurement) -> float:
    return run["primaries"] / run["seconds"]


def speeds(harness: Harness, alone: Case, *cases: Case) -> Rows:
    """The last of the cases is their speed of light."""
    rows: Rows = {}
    for case in cases:
        run = simulate(harness, case)
        events, primaries = case.size(harness.options.scale)
        rows[f"{TITLES[case.mode]}, {primaries:,} an event"] = {
            "Events": f"{events:,}",
            "Set-up (s)": f"{run['setup']:.1f}",
            "Event loop (s)": f"{run['seconds']:.1f}",
            "Primaries/s": figure(rate(run)),
            "Against Geant4 alone": figure(rate(run) / rate(simulate(harness, alone))),
            "Of the speed of light": f"{rate(run) / rate(simulate(harness, cases[-1])):.1%}",
        }
    return rows


def electrons(harness: Harness) -> Iterator[str]:
    cases = [
        *ELECTRON_CASES.values(),
        Case(ELECTRONS, "argon", 16, 1300),
        Case(ELECTRONS, "light", 1600, 1300),
    ]
    yield table("Electrons in TestEM3", speeds(harness, ELECTRON_CASES["off"], *cases))


def pions(harness: Harness) -> Iterator[str]:
    alone = PION_CASES["off"]
    single = speeds(harness, alone, *PION_CASES.values(), Case(PIONS, "light", alone.events))
    # A thread waits for its event's last showers, which costs less the more pions an event has.
    bunched = speeds(harness, alone, *(Case(PIONS, mode, 160, 8) for mode in ("sums", "light")))
    yield table("Pions in the tile calorimeter", single | bunched)


def core(harness: Harness) -> Iterator[str]:
    geant4 = simulate(harness, Case(ELECTRONS, "serial", 80))
    geometry = f"geometry.file={ELECTRONS.geometry(harness.options.reference)}"
    problem = Problem("Flat TestEM3", runner.INPUTS / "transport/testem3.toml", (geometry,))
    ours = harness.run(problem, f"run.events={harness.scaled(200)}", launch=Launch("cpu", 1))
    rows = {
        title: {
            "Showers": f"{showers:,.0f}",
            "Showers/s": figure(showers / seconds),
            "Against Geant4": f"{showers / seconds / rate(geant4):.2f}",
        }
        for title, showers, seconds in (
            ("Geant4", geant4["primaries"], geant4["seconds"]),
            ("Fluence, standalone", ours["counters/primaries"], ours["timings/solve"]),
        )
    }
    yield table("TestEM3 on one core", rows)


BENCHMARKS = (electrons, pions, core, light)


def add_options(parser: argparse.ArgumentParser) -> None:
    example.add_options(parser)
