"""The detected photons of a case, for each primary, and the files in which Geant4's are stored."""

import csv
from dataclasses import dataclass
from pathlib import Path

from validation.transport.check import Value

STORED = Path(__file__).resolve().parents[1] / "reference/optical"


@dataclass(frozen=True)
class Counts:
    primaries: int
    bins: dict[str, list[Value]]  # `detected`, which has one, and those of Case.edges


def store(counts: Counts, path: Path) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["primaries", "quantity", "bin", "mean", "sem"])
        for quantity, values in counts.bins.items():
            for i, value in enumerate(values):
                numbers = [f"{value.mean:.6g}", f"{value.error:.3g}"]
                writer.writerow([counts.primaries, quantity, i, *numbers])


def load(path: Path) -> Counts:
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    bins: dict[str, list[Value]] = {}
    for row in rows:
        bins.setdefault(row["quantity"], []).append(Value(float(row["mean"]), float(row["sem"])))
    return Counts(int(rows[0]["primaries"]), bins)
