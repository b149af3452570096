"""The runs of the Geant4 example that are validated and timed."""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path

from validation import arguments, runner
from validation.offload.summary import Summary, read_summary


@dataclass(frozen=True)
class Beam:
    """Particles of 10 GeV in one of the reference detectors."""

    name: str
    detector: str
    flags: tuple[str, ...]

    def geometry(self, reference: Path) -> Path:
        return (reference / "geometry" / self.detector).resolve()


ELECTRONS = Beam("electrons", "testem3-flat.gdml", ("--particle=e-", "--position=-22 0 0 cm"))
PIONS = Beam(
    "pions",
    "atlas-tilecal-testbeam.gdml",
    (
        "--particle=pi-",
        "--position=229.801 0 0 cm",
        "--direction=0.970296 0 0.241922",
        "--sensitive=Scintillator",
    ),
)
# The offloads have the same hadrons as the speed of light. Runs that must agree are independent.
MODES = {
    "off": ("--mode=off", "--seed=2"),
    "sums": ("--mode=offload", "--hits=sums"),
    "steps": ("--mode=offload", "--hits=steps"),
    "argon": ("--mode=offload", "--hits=steps", "--sensitive=absorber"),  # as that file names it
    "light": ("--mode=speed-of-light",),
    "stock": ("--mode=off", "--physics=stock", "--seed=3"),
    "serial": ("--mode=off", "--run-manager=serial"),
}


@dataclass(frozen=True)
class Case:
    """A run of the example, with its size at a scale of 1."""

    beam: Beam
    mode: str
    events: int
    primaries: int = 1  # in each event

    def size(self, scale: float) -> tuple[int, int]:
        """Events, and primaries in each, which shrink only when few events are left."""
        events = max(round(scale * self.events), 4)
        primaries = round(scale * self.events * self.primaries / events)
        return events, min(max(primaries, 1), self.primaries)

    def run(self, options: argparse.Namespace, folder: Path) -> Summary:
        events, primaries = self.size(options.scale)
        threads = 1 if self.mode == "serial" else options.threads
        output = folder / "example.h5"
        command = [options.example, str(self.beam.geometry(options.reference)), "--energy=10 GeV"]
        command += [*self.beam.flags, *MODES[self.mode], f"--output={output}"]
        command += [f"--events={events}", f"--primaries={primaries}", f"--threads={threads}"]
        runner.execute(command, options.timeout)
        return read_summary(output)


# Geant4 alone would need minutes to give each thread one event of 1,300 electrons, so there an
# event has one.
ELECTRON_CASES = {
    "off": Case(ELECTRONS, "off", 2560),
    "sums": Case(ELECTRONS, "sums", 128, 1300),
    "steps": Case(ELECTRONS, "steps", 16, 1300),
}
PION_CASES = {mode: Case(PIONS, mode, 3200) for mode in ELECTRON_CASES}


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--example", type=arguments.program, help="the program of examples/geant4")
    cores = len(os.sched_getaffinity(0))
    add("--threads", type=arguments.count, default=cores, help="Geant4's workers")
    arguments.add_reference(parser)
