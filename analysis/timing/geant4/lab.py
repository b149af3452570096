"""Makes the runs of the comparison with Geant4, each once. One that fails leaves a gap."""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from timing.geant4.record import rate, read_record
from timing.sphere.run import GPU_BACKENDS, Record
from validation import runner

SHOWERS = Path(__file__).resolve().parents[3] / "inputs/transport/testem3.toml"


@dataclass(frozen=True)
class Beam:
    """Particles of 10 GeV in one of the reference detectors."""

    name: str
    geometry: str
    flags: tuple[str, ...]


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
    "light": ("--mode=speed-of-light",),
    "stock": ("--mode=off", "--physics=stock", "--seed=3"),
    "core": ("--mode=off", "--run-manager=serial"),
}


@dataclass(frozen=True)
class Plan:
    """A run of the example, at full scale."""

    beam: Beam
    mode: str
    events: int
    primaries: int = 1  # in each event

    @property
    def name(self) -> str:
        return f"{self.beam.name}, {self.mode}, {self.primaries} an event"

    def size(self, scale: float) -> tuple[int, int]:
        """Events, and primaries in each, which shrink only when few events are left."""
        events = max(round(scale * self.events), 4)
        primaries = round(scale * self.events * self.primaries / events)
        return events, min(max(primaries, 1), self.primaries)


def read_processor() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return model[1] if model else "an unnamed CPU"


def execute(command: list[str], timeout: float) -> None:
    try:
        done = subprocess.run(command, capture_output=True, errors="replace", timeout=timeout)
    except subprocess.TimeoutExpired:
        raise runner.RunError(command, f"took more than {timeout:g} s") from None
    if done.returncode != 0:
        print(done.stderr[-1500:], file=sys.stderr)
        raise runner.RunError(command, f"ended with status {done.returncode}")


class Lab:
    """The saved file's runs are not made again, unless they failed."""

    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.output = options, scratch / "run.h5"
        path: Path | None = options.save
        self.saved: dict[str, Record] = (
            json.loads(path.read_text()) if path and path.exists() else {}
        )
        self.tried: set[str] = set()
        self.gaps: dict[str, str] = {}
        self.has_failed = False

    def report(self, part: Callable[["Lab"], str]) -> str:
        """A part's text, and then what it lacks."""
        self.gaps = {}
        text = part(self)
        self.has_failed |= bool(self.gaps)
        notes = [f"Not measured: {name}, which {why}." for name, why in self.gaps.items()]
        return "\n\n".join([text, *notes]).strip()

    def example(self, plan: Plan) -> Record | None:
        def measure() -> Record:
            events, primaries = plan.size(self.options.scale)
            threads = 1 if plan.mode == "core" else self.options.threads
            command = [self.options.example, str(self.geometry(plan.beam)), "--energy=10 GeV"]
            command += [*plan.beam.flags, *MODES[plan.mode], f"--output={self.output}"]
            command += [f"--events={events}", f"--primaries={primaries}"]
            execute([*command, f"--threads={threads}"], self.options.timeout)
            return read_record(self.output)

        return self.recall(plan.name, measure if self.options.example else None)

    def standalone(self, showers: int) -> Record | None:
        """Fluence by itself on one core, with the beam ELECTRONS."""

        def measure() -> Record:
            how = argparse.Namespace(fluence=self.options.cpu, launcher="env OMP_NUM_THREADS=1")
            changes = [
                f"geometry.file={self.geometry(ELECTRONS)}",
                f"run.events={max(round(self.options.scale * showers), 1)}",
            ]
            result = runner.run(how, SHOWERS, self.output, changes, self.options.timeout)
            if str(result["backend"]).endswith(GPU_BACKENDS):
                raise runner.RunError([self.options.cpu], "was given a GPU build as --cpu")
            primaries = int(result["counters/primaries"])
            return {"primaries": primaries, "seconds": float(result["timings/solve"][0])}

        return self.recall("standalone Fluence", measure if self.options.cpu else None)

    def geometry(self, beam: Beam) -> Path:
        return Path(self.options.reference, "geometry", beam.geometry).resolve()

    def recall(self, name: str, measure: Callable[[], Record] | None) -> Record | None:
        record = self.saved.get(name, {"failure": "had no program to run"})
        if "failure" in record and measure and name not in self.tried:
            record = self.attempt(name, measure)
        if "failure" in record:
            self.gaps[name] = record["failure"]
            return None
        return record

    def attempt(self, name: str, measure: Callable[[], Record]) -> Record:
        start = time.monotonic()
        try:
            record = measure() | {"processor": read_processor()}
        except runner.RunError as error:
            record = {"failure": error.reason}
        except OSError as error:
            record = {"failure": f"failed ({error.strerror or error})"}
        outcome = record.get("failure") or f"{rate(record):,.1f} a second"
        print(f"{time.monotonic() - start:6.1f} s  {name}: {outcome}", file=sys.stderr, flush=True)
        self.tried.add(name)
        self.saved[name] = record
        if self.options.save:
            self.options.save.write_text(json.dumps(self.saved))
        return record
