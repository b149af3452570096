"""What a benchmark is given, and what it hands back."""

import argparse
import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from validation import runner
from validation.runner import Result

Array = NDArray[Any]

LIGHT_SPEED = 29.9792458  # cm/ns
RADIATION_CONSTANT = 0.01372  # GJ/cm^3/keV^4
AUTO, UPSTREAM = "auto", "upstream"  # the sweep's closures
EULER = "time.method=euler"  # takes exactly the steps given
INPUTS = Path(__file__).resolve().parents[2] / "inputs" / "radiation"
TABLES = Path(__file__).resolve().parents[1] / "reference" / "radiation"
COUNT = ".0f"  # the form of a figure that is a count, and not an error
WIDEST_LIMIT = 0.1  # of a relative error; a wider one could pass a gross error


@dataclass(frozen=True)
class Bench:
    options: argparse.Namespace
    scratch: Path

    @property
    def quick(self) -> bool:
        return bool(self.options.quick)

    def run(self, problem: str | Path, *changes: str) -> Result:
        """Runs a file, or one of the example inputs by its name."""
        path = INPUTS / f"{problem}.toml" if isinstance(problem, str) else problem
        return runner.run(self.options, path, self.scratch / "result.h5", changes)

    def reference(self, name: str) -> dict[str, Array]:
        """The columns of a reference table. All are numbers, but for `set`."""
        with (TABLES / f"{name}.csv").open() as file:
            rows = list(csv.DictReader(file))
        return {
            key: np.array([row[key] for row in rows], dtype=str if key == "set" else float)
            for key in rows[0]
        }


@dataclass(frozen=True)
class Row:
    """A figure measured on a run. One with no bound is reported, and is not a check."""

    result: Result
    settings: str
    quantity: str
    value: float
    most: float | None = None
    least: float | None = None
    form: str = ".2%"

    def __post_init__(self) -> None:
        is_count = self.form == COUNT
        if self.most is not None and not is_count and self.most > WIDEST_LIMIT:
            raise ValueError(f"a limit of {self.most:.0%} on {self.quantity} would check nothing")

    @property
    def is_check(self) -> bool:
        return self.most is not None or self.least is not None

    @property
    def passed(self) -> bool:
        return bool(
            np.isfinite(self.value)
            and (self.most is None or abs(self.value) <= self.most)
            and (self.least is None or self.value >= self.least)
        )


@dataclass(frozen=True)
class Curve:
    """Fluence's values, and the reference's where there is one to draw beneath them."""

    label: str
    ours: tuple[Array, Array]
    theirs: tuple[Array, Array] | None = None


@dataclass(frozen=True)
class Panel:
    title: str
    x_label: str
    y_label: str
    curves: list[Curve] = field(default_factory=list)
    log_x: bool = False
    log_y: bool = False


@dataclass(frozen=True)
class Outcome:
    rows: list[Row] = field(default_factory=list)
    panels: list[Panel] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return any(row.is_check for row in self.rows) and all(row.passed for row in self.rows)


def product_angles(polar: int, azimuthal: int) -> str:
    return f"angles={{polar={polar},azimuthal={azimuthal}}}"


def size_of(result: Result, zones: str = "zones") -> str:
    return f"{result['counters/zones']:,} {zones}, {result['counters/angles']:,} angles"


def scalar_flux(result: Result) -> Array:
    return np.asarray(LIGHT_SPEED * result["zones/radiation_energy"])
