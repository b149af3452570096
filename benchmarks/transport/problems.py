"""The problems that are timed: 10 GeV electrons in each."""

import json

from benchmarks.harness import Harness, Problem
from validation import runner
from validation.transport.cases import read_cases

INPUTS = runner.INPUTS / "transport"
FIELD = "field.uniform=0 0 1 T"
REAL_DETECTORS = {
    "g-tilecal-e10GeV": "ATLAS tile calorimeter",
    "h-lhcb-e10GeV": "LHCb calorimeters",
}
TESTEM3 = Problem("TestEM3", INPUTS / "testem3.toml")
TESTEM3_EVENTS = 50_000
DUNE_INPUT = """solver = "transport"
geometry.file = {file}
physics.list = "fast"
source = {{particle = "e-", energy = "10 GeV", position = "1 1 5 m", direction = "isotropic"}}
run.events = 1
"""


def list_problems(harness: Harness) -> dict[Problem, int]:
    """Each has the events of a few seconds on an H100. Others' detectors come last, if at all."""
    problems = [
        TESTEM3,
        Problem("TestEM3, 1 T", TESTEM3.path, (FIELD,)),
        Problem("TestEM3, no multiple scattering", TESTEM3.path, ("physics.msc=false",)),
        Problem("Steel block, 1 T", INPUTS / "steel-block.toml", (FIELD, "tallies={}")),
        Problem("Simple CMS, 1 T", INPUTS / "simple-cms.toml"),
    ]
    dune = (harness.options.reference / "geometry" / "dune10kt_v1.gdml").absolute()
    others = {"DUNE far detector": (DUNE_INPUT.format(file=json.dumps(str(dune))), dune.exists())}
    for case in read_cases(harness.options.reference):
        if title := REAL_DETECTORS.get(case.name):
            others[title] = (case.input_text(1), not case.is_skipped)
    for title, (text, is_present) in others.items():
        was_run = any(key.startswith(title) for key in harness.saved.runs)
        if was_run if harness.options.load else is_present:
            path = harness.scratch / f"{title}.toml"
            path.write_text(text)
            problems.append(Problem(title, path))
    return dict.fromkeys(problems, harness.scaled(100_000))


def changes_for(events: int, *stepping: str) -> list[str]:
    return [f"run.events={events}", *(f"stepping.{each}" for each in stepping)]
