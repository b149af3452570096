"""The problems that are timed: 10 GeV electrons in each."""

from dataclasses import dataclass
from pathlib import Path

from validation.cases import read_cases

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
    estimate: int | None = None  # of Celeritas on an H100: twice its published A100 rate


TESTEM3 = Problem("TestEM3", INPUTS / "testem3.toml", 50000, (), 5700)


def list_problems(reference: Path, scratch: Path) -> list[Problem]:
    """The real detectors come last, if the reference data are there."""
    problems = [
        TESTEM3,
        Problem("TestEM3, 1 T", TESTEM3.path, 30000, (FIELD,), 3100),
        Problem(
            "TestEM3, no multiple scattering", TESTEM3.path, 50000, ("physics.msc=false",), 8600
        ),
        Problem(
            "Steel block, 1 T", INPUTS / "steel-block.toml", 100000, (FIELD, "tallies={}"), 17000
        ),
        Problem("Simple CMS, 1 T", INPUTS / "simple-cms.toml", 60000),
    ]
    for case in read_cases(reference) if reference.is_dir() else []:
        if case.name in REAL_DETECTORS:
            path = scratch / f"{case.name}.toml"
            path.write_text(case.input_text(1))
            problems.append(Problem(REAL_DETECTORS[case.name], path, 20000))
    return problems
