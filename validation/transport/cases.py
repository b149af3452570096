"""The reference cases, and the inputs that reproduce them."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Row = dict[str, str]

CHECKOUT = Path(__file__).resolve().parents[2]
TABLES = CHECKOUT / "validation" / "reference" / "geant4"


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@dataclass(frozen=True)
class Case:
    """One run of Geant4: its settings from cases.json, and the folder of its results."""

    settings: dict[str, Any]
    folder: Path
    geometry: Path

    @property
    def name(self) -> str:
        return str(self.settings["name"])

    @property
    def is_foil(self) -> bool:
        return "angle_max_deg" in self.settings

    @property
    def is_skipped(self) -> bool:
        return "external_gdml" in self.settings and not self.geometry.is_file()

    def volume_names(self) -> list[str]:
        return [volume.attrib["name"] for volume in ElementTree.parse(self.geometry).iter("volume")]

    def table(self, kind: str = "") -> list[Row]:
        return read_rows(self.folder / f"{self.name}{kind}.csv")

    def rows(self, scope: str) -> list[Row]:
        return [row for row in self.table() if row["scope"] == scope]

    def summary(self) -> Row:
        return next(r for r in read_rows(self.folder / "summary.csv") if r["case"] == self.name)

    def profile(self, axis: str) -> list[Row]:
        if "profile_cm" not in self.settings:
            return []
        return [row for row in self.table(".profile") if row["axis"] == axis]

    def input_text(self, primaries: int) -> str:
        """The TOML of the same problem, with tallies on the same bins."""
        case = self.settings
        direction = "isotropic" if case["isotropic"] else case["direction"]
        keys = {
            "solver": "transport",
            "geometry.file": str(self.geometry),
            "physics.list": "fast",
            "physics.range_cut": f"{case['range_cut_mm']} mm",
            "physics.msc": case["msc"],
            "physics.rayleigh": case["rayleigh"],
            "field.uniform": "{} {} {} T".format(*case["field_T"]),
            "source.particle": case["particle"],
            "source.energy": f"{case['energy_MeV']} MeV",
            "source.position": "{} {} {} cm".format(*case["position_cm"]),
            "source.direction": direction,
            "run.events": primaries,
        }
        if "cells" in case:
            keys["tallies.cells.volumes"] = case["cells"]
        for axis in ("depth", "radius"):
            if rows := self.profile(axis):
                keys[f"tallies.{axis}.max"] = f"{rows[-1]['low_cm']} cm"
                keys[f"tallies.{axis}.bins"] = len(rows) - 1
        if self.is_foil:
            end = case["angle_max_deg"]
            bins = sum(float(row["theta_low_deg"]) < end for row in self.table(".angle"))
            keys["tallies.exit_angle.max"] = f"{end} deg"
            keys["tallies.exit_angle.bins"] = bins
        return "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in keys.items())


def read_cases(reference: Path) -> list[Case]:
    """The showers and foils. `reference` is the folder that holds others' detectors."""

    def geometry(case: dict[str, str]) -> Path:
        return CHECKOUT / case["gdml"] if "gdml" in case else reference / case["external_gdml"]

    listing = json.loads((TABLES / "cases.json").read_text())
    return [
        Case(case, TABLES / kind, geometry(case).resolve())
        for kind, cases in listing.items()
        for case in cases
    ]
