"""Optical photons: their rates in three detectors, and Geant4's in one of them."""

from collections.abc import Iterator

from benchmarks.harness import Harness, Launch, Problem
from benchmarks.measurement import Measurement, Values
from benchmarks.tables import table
from validation import runner
from validation.markdown import Rows, figure

INPUTS = runner.INPUTS / "transport"
TANK = Problem("Water tank, 500 MeV electrons", INPUTS / "water-tank.toml")
MUONS = ("source.particle=mu-", "source.energy=4 GeV", "source.position=-499 0 0 cm")

# Each has the events of a second or two on an H100.
EVENTS = {
    TANK: 30_000,
    Problem("Water tank, 4 GeV muons", TANK.path, MUONS): 5_000,
    Problem("Scintillator bar", INPUTS / "scintillator-bar.toml"): 10_000,
    Problem("Argon sphere", INPUTS / "argon-sphere.toml"): 10_000,
}


def in_geant4(harness: Harness, mode: str, events: int) -> Measurement:
    """The example application, with the tank and the electrons of TANK."""
    geometry, threads = INPUTS / "water-tank.gdml", harness.options.threads
    flags = [f"--mode={mode}", f"--events={events}"]

    def make() -> Values:
        output = harness.scratch / "light.h5"
        command = [harness.options.example, str(geometry), "--optical", "--physics=stock", *flags]
        harness.execute(
            [*command, "--energy=500 MeV", f"--threads={threads}", f"--output={output}"]
        )
        result = runner.load(output, "timings/events|events/photons")
        return {
            "seconds": result["timings/events"].item(),
            "primaries": events,
            "photons": float(result["events/photons"].sum()),
            "threads": threads,
        }

    return harness.measure(" ".join(["light", *flags]), make, geometry, Launch("example"))


def light(harness: Harness) -> Iterator[str]:
    runs = {
        problem: harness.run(problem, f"run.events={harness.scaled(events)}")
        for problem, events in EVENTS.items()
    }
    rows: Rows = {
        problem.title: {
            "Events": f"{run['counters/primaries']:,.0f}",
            "Photons in each": figure(run["counters/optical_photons"] / run["counters/primaries"]),
            "Photons/s": f"{run['counters/optical_photons'] / run['seconds']:.2g}",
        }
        for problem, run in runs.items()
    }
    yield table("Problem", rows)

    alone = in_geant4(harness, "off", max(harness.scaled(160), 2))
    offloaded = in_geant4(harness, "offload", max(harness.scaled(2000), 2))
    rates = {
        f"Geant4, {alone['threads']:g} threads": alone["primaries"] / alone["seconds"],
        "The same, with the offload": offloaded["primaries"] / offloaded["seconds"],
        "Fluence, standalone": runs[TANK]["counters/primaries"] / runs[TANK]["seconds"],
    }
    rows = {
        title: {
            "Events/s": figure(rate),
            "Against Geant4": figure(rate * alone["seconds"] / alone["primaries"]),
        }
        for title, rate in rates.items()
    }
    yield table("The electrons in the tank", rows)
    yield f"Geant4 alone follows {alone['photons'] / alone['seconds']:.2g} photons a second."
