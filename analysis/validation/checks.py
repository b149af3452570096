"""What must agree with Geant4, and how well."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from runner import Result
from validation.cases import Case, Row

STANDARD_ERRORS = 4
LEAST_SHARE = 0.002  # of the deposit, for a volume or a bin to be compared


@dataclass(frozen=True)
class Value:
    mean: float
    error: float


@dataclass(frozen=True)
class Check:
    """Two values that must agree within `tolerance`, or four combined standard errors."""

    kind: str
    label: str
    ours: Value
    theirs: Value
    tolerance: float
    relative: bool = True
    statistical: bool = True  # whether the standard errors may widen the tolerance

    @property
    def scale(self) -> float:
        return self.theirs.mean if self.relative and self.theirs.mean > 0 else 1

    @property
    def difference(self) -> float:
        return (self.ours.mean - self.theirs.mean) / self.scale

    @property
    def error(self) -> float:
        return math.hypot(self.ours.error, self.theirs.error) / self.scale

    @property
    def allowed(self) -> float:
        return max(self.tolerance, STANDARD_ERRORS * self.error if self.statistical else 0)

    @property
    def passed(self) -> bool:
        return abs(self.difference) <= self.allowed


def our(result: Result, path: str, index: int) -> Value:
    return Value(result[path][index], result[path + "_error"][index])


def deposit(row: Row) -> Value:
    return Value(float(row["edep_mean_MeV"]), float(row["edep_sem_MeV"]))


def plain(name: str) -> str:
    return re.sub(r"0x[0-9a-f]{6,}$", "", name)


def in_material(result: Result, quantity: str, name: str) -> Value:
    """The reference adds up materials that differ only in their suffix."""
    chosen = result["tallies/materials/name"] == name
    path = f"tallies/materials/{quantity}"
    return Value(result[path][chosen].sum(), math.hypot(*result[path + "_error"][chosen]))


def volume_index(case: Case, result: Result, name: str) -> int:
    """Results drop the suffix that tells namesakes apart, but keep them in the file's order."""
    in_file = [each for each in case.volume_names() if plain(each) == plain(name)]
    ours = [i for i, each in enumerate(result["tallies/volumes/name"]) if each == plain(name)]
    return dict(zip(in_file, ours, strict=True))[name]


def shower_checks(case: Case, result: Result) -> Iterator[Check]:
    rows = case.table()
    total = deposit(rows[0])
    primaries = result["counters/primaries"]
    ours = Value(
        result["tallies/energy/deposited"] / primaries,
        result["tallies/energy/deposited_error"] / primaries,
    )
    yield Check("total deposit", "", ours, total, 0.003)

    for row in rows:
        if row["scope"] == "material" and float(row["charged_length_mean_cm"]) > 0:
            name = row["material"]
            # A vacuum takes 1e-23 MeV, which is below the resolution of the tallies.
            if deposit(row).mean > 1e-12:
                ours = in_material(result, "energy_deposit", name)
                yield Check("material deposit", name, ours, deposit(row), 0.01)
            length = Value(
                float(row["charged_length_mean_cm"]), float(row["charged_length_sem_cm"])
            )
            ours = in_material(result, "track_length", name)
            yield Check("track length", name, ours, length, 0.02)
        elif row["scope"] == "volume" and deposit(row).mean > LEAST_SHARE * total.mean:
            i = volume_index(case, result, row["volume"])
            ours = our(result, "tallies/volumes/energy_deposit", i)
            yield Check(
                "volume deposit", result["tallies/volumes/name"][i], ours, deposit(row), 0.02
            )

    for axis in ("depth", "radius"):
        for i, row in enumerate(case.profile(axis)):
            if deposit(row).mean > LEAST_SHARE * total.mean:
                ours = our(result, f"tallies/{axis}/energy_deposit", i)
                yield Check(f"{axis} profile", f"to {row['high_cm']} cm", ours, deposit(row), 0.02)


def angle_fractions(case: Case, result: Result) -> tuple[list[float], list[Value], list[Value]]:
    """The edges of our bins of exit angle, with our fractions and Geant4's in them."""
    edges = list(result["tallies/exit_angle/edges"])
    if edges[-1] == edges[-2]:
        edges.pop()
    primaries = case.settings["primaries"]
    counts = np.zeros(len(edges) - 1)
    for row in case.table(".angle"):
        centre = (float(row["theta_low_deg"]) + float(row["theta_high_deg"])) / 2
        counts[np.searchsorted(edges, centre) - 1] += float(row["count"])
    theirs = [Value(f, math.sqrt(f * (1 - f) / primaries)) for f in counts / primaries]
    ours = [our(result, "tallies/exit_angle/fraction", i) for i in range(len(theirs))]
    return edges, ours, theirs


def histogram_mean(edges: list[float], fractions: list[Value], end: float) -> Value:
    """The mean angle over the equal bins, which reach `end`. The reference has no other mean."""
    bins = [(edges[i] / 2 + edges[i + 1] / 2, f) for i, f in enumerate(fractions) if edges[i] < end]
    weight = sum(f.mean for _, f in bins)
    mean = sum(angle * f.mean for angle, f in bins) / weight
    return Value(mean, math.hypot(*((angle - mean) * f.error / weight for angle, f in bins)))


def foil_checks(case: Case, result: Result) -> Iterator[Check]:
    edges, ours, theirs = angle_fractions(case, result)
    end = case.settings["angle_max_deg"] * (1 - 1e-9)
    means = histogram_mean(edges, ours, end), histogram_mean(edges, theirs, end)
    yield Check("mean exit angle", "", *means, 0.03, statistical=False)

    def fraction(kind: str, label: str, mine: Value, other: Value) -> Check:
        return Check(kind, label, mine, other, 0.02, relative=False, statistical=False)

    for i, pair in enumerate(zip(ours, theirs, strict=True)):
        yield fraction("angle bin", f"to {edges[i + 1]:.4g} deg", *pair)

    summary = case.summary()
    left = [1.0, 1.0]
    for fate in ("transmitted", "backscattered"):
        path, column = f"tallies/exit_angle/{fate}", f"primary_{fate}_fraction"
        mine = Value(result[path], result[path + "_error"])
        other = Value(float(summary[column]), float(summary[column + "_sem"]))
        left = [left[0] - mine.mean, left[1] - other.mean]
        yield fraction(fate, "", mine, other)
    counts = result["counters/primaries"], case.settings["primaries"]
    absorbed = [
        Value(f, math.sqrt(abs(f * (1 - f)) / n)) for f, n in zip(left, counts, strict=True)
    ]
    yield fraction("absorbed", "", *absorbed)


def checks_of(case: Case, result: Result) -> list[Check]:
    return list((foil_checks if case.is_foil else shower_checks)(case, result))
