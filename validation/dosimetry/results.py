"""The scores of one run of either code, and the small table that keeps them."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from validation.dosimetry.setup import Setup

Array = NDArray[np.float64]

REFERENCE = Path(__file__).resolve().parents[1] / "reference"


@dataclass(frozen=True)
class Values:
    """Means, and their standard errors."""

    mean: Array
    error: Array

    def __getitem__(self, index: slice | list[int]) -> "Values":
        return Values(self.mean[index], self.error[index])

    def times(self, factor: float | Array) -> "Values":
        return Values(self.mean * factor, self.error * factor)

    def total(self) -> "Values":
        """The sum of bins of counts, which are independent or nearly exclude each other."""
        return exactly(self.mean.sum(), np.sqrt(np.square(self.error).sum()))


def exactly(mean: float | Array, error: float | Array = 0.0) -> Values:
    means = np.atleast_1d(np.asarray(mean, dtype=np.float64))
    return Values(means, np.zeros_like(means) + error)


def join(parts: list[Values]) -> Values:
    return Values(np.concatenate([p.mean for p in parts]), np.concatenate([p.error for p in parts]))


@dataclass(frozen=True)
class Result:
    program: str
    primaries: int
    scores: dict[str, Values]

    def merged(self, other: "Result") -> "Result":
        """With an independent run of the same set-up."""
        if other.program != self.program:
            raise SystemExit(f"results of {self.program} and of {other.program} do not add")
        primaries = self.primaries + other.primaries
        scores = {}
        for name, values in self.scores.items():
            a = values.times(self.primaries / primaries)
            b = other.scores[name].times(other.primaries / primaries)
            scores[name] = Values(a.mean + b.mean, np.hypot(a.error, b.error))
        return Result(self.program, primaries, scores)


def write(result: Result, setup: Setup, folder: Path) -> None:
    lines = [f"# {result.primaries} primaries, {result.program}", "score,low,high,mean,error"]
    for score in setup.scores:
        values = result.scores[score.name]
        for i, (mean, error) in enumerate(zip(values.mean, values.error, strict=True)):
            low, high = score.edges[i : i + 2]
            lines.append(f"{score.name},{low:.6g},{high:.6g},{mean:.6g},{error:.3g}")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{setup.name}.csv").write_text("\n".join(lines) + "\n")


def read(setup: Setup, folder: Path) -> Result | None:
    path = folder / f"{setup.name}.csv"
    if not path.is_file():
        return None
    title, *lines = path.read_text().splitlines()
    primaries, program = title.removeprefix("# ").split(" primaries, ")
    rows = list(csv.DictReader(lines))
    scores = {}
    for score in setup.scores:
        own = [row for row in rows if row["score"] == score.name]
        low, mean, error = (column(own, name) for name in ("low", "mean", "error"))
        if len(low) != len(score.edges) - 1 or not np.allclose(low, score.edges[:-1], 1e-5, 0):
            raise SystemExit(f"{path} has other bins for {score.name}; delete it, and run it again")
        scores[score.name] = Values(mean, error)
    return Result(program, int(primaries), scores)


def geant4_folder(setup: Setup) -> Path:
    return REFERENCE / setup.geant4_physics


def column(rows: list[dict[str, str]], name: str) -> Array:
    return np.array([float(row[name]) for row in rows])


def reference_rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((REFERENCE / name).read_text().splitlines()))
