"""The problems that are timed: 10 GeV electrons in each."""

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


def list_problems(harness: Harness) -> dict[Problem, int]:
    """Each has the events of a second or two on an H100. Others' detectors come last, if at all."""
    problems = {
        TESTEM3: TESTEM3_EVENTS,
        Problem("TestEM3, 1 T", TESTEM3.path, (FIELD,)): 30_000,
        Problem("TestEM3, no multiple scattering", TESTEM3.path, ("physics.msc=false",)): 50_000,
        Problem("Steel block, 1 T", INPUTS / "steel-block.toml", (FIELD, "tallies={}")): 100_000,
        Problem("Simple CMS, 1 T", INPUTS / "simple-cms.toml"): 60_000,
    }
    for case in read_cases(harness.options.reference):
        if title := REAL_DETECTORS.get(case.name):
            was_run = any(key.startswith(title) for key in harness.saved.runs)
            if was_run if harness.options.load else not case.is_skipped:
                path = harness.scratch / f"{case.name}.toml"
                path.write_text(case.input_text(1))
                problems[Problem(title, path)] = 20_000
    return {problem: harness.scaled(events) for problem, events in problems.items()}


def changes_for(events: int, *stepping: str) -> list[str]:
    return [f"run.events={events}", *(f"stepping.{each}" for each in stepping)]
