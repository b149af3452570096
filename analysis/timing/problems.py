"""The problems that are timed: 10 GeV electrons in each."""

from dataclasses import dataclass
from pathlib import Path

from validation.transport.cases import read_cases

INPUTS = Path(__file__).resolve().parents[2] / "inputs" / "transport"
FIELD = "field.uniform=0 0 1 T"
REAL_DETECTORS = {
    "g-tilecal-e10GeV": "ATLAS tile calorimeter",
    "h-lhcb-e10GeV": "LHCb calorimeters",
}


@dataclass(frozen=True)
class Problem:
    title: str
    path: Path
    events: int  # a second or two on an H100
    changes: tuple[str, ...] = ()


TESTEM3 = Problem("TestEM3", INPUTS / "testem3.toml", 50000)


def list_problems(reference: Path, scratch: Path) -> list[Problem]:
    """The real detectors come last, if they are in `reference`."""
    problems = [
        TESTEM3,
        Problem("TestEM3, 1 T", TESTEM3.path, 30000, (FIELD,)),
        Problem("TestEM3, no multiple scattering", TESTEM3.path, 50000, ("physics.msc=false",)),
        Problem("Steel block, 1 T", INPUTS / "steel-block.toml", 100000, (FIELD, "tallies={}")),
        Problem("Simple CMS, 1 T", INPUTS / "simple-cms.toml", 60000),
    ]
    for case in read_cases(reference):
        if case.name in REAL_DETECTORS and not case.is_skipped:
            path = scratch / f"{case.name}.toml"
            path.write_text(case.input_text(1))
            problems.append(Problem(REAL_DETECTORS[case.name], path, 20000))
    return problems
