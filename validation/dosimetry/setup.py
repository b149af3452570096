"""A stack of slabs in vacuum, its beam and its scores, which Fluence and Geant4 both run.

The slabs start at z = 0. The vacuum before them is the volume "front", and that behind them "back".
Units are MeV, cm and degrees.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

WIDE = 1000.0  # the radius of a slab that has no sides
GAP = 1.0  # the thickness of "front" and of "back"
RING_RADIUS = 100.0

Direction = tuple[float, ...] | Literal["isotropic"]


@dataclass(frozen=True)
class Layer:
    material: str
    thickness: float
    name: str = "slab"
    copies: int = 1
    radius: float = WIDE


@dataclass(frozen=True)
class Ring:
    """A band of polar angles, on a sphere about the origin."""

    name: str
    low: float
    high: float
    filters: tuple[Layer, ...] = ()  # bands of the same angles, just inside it

    @property
    def solid_angle(self) -> float:
        return 2 * math.pi * (math.cos(math.radians(self.low)) - math.cos(math.radians(self.high)))


@dataclass(frozen=True)
class Score:
    """A histogram, per primary.

    depth               the deposit against the coordinate along the beam, which is x or z
    photons, electrons  those that enter the volume, against their energy
    pulse               the events, against their deposit in the volume
    angle               the primaries, against the angle at which they leave; the bins are even
    charge              the electrons less the positrons that are left, against z
    deposit             that in the material, or else in the volume, in one bin
    length              of the charged tracks in the material, likewise
    """

    name: str
    kind: Literal["depth", "photons", "electrons", "pulse", "angle", "charge", "deposit", "length"]
    edges: tuple[float, ...] = (0, 1)
    volume: str = "all"
    material: str = ""


def even(low: float, high: float, bins: int) -> tuple[float, ...]:
    return tuple(np.linspace(low, high, bins + 1).tolist())


def words(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.12g}" for number in numbers)


@dataclass(frozen=True)
class Setup:
    name: str
    particle: str
    energy: float
    layers: tuple[Layer, ...]
    scores: tuple[Score, ...]
    primaries: float  # Fluence's, at a scale of 1
    incidence: float = 0  # from z, towards x
    rings: tuple[Ring, ...] = ()  # in place of "front" and "back"
    materials: str = ""  # GDML for those that are not predefined
    uniform_source: tuple[float, ...] = ()  # in place of the beam, each layer's emission per cm
    geant4_cut: float | None = None  # the range cut of e- and e+; None if Geant4 does not run this
    geant4_splitting: int = 1  # of bremsstrahlung
    geant4_physics: Literal["option4", "standard", "muons"] = "option4"
    settings: tuple[str, ...] = ()  # Fluence's, as KEY=VALUE
    detector: Path | None = None  # a GDML file, in place of the layers
    start: tuple[float, ...] = (0, 0, -GAP / 2)  # of the beam
    beam: Direction | None = None  # in place of the incidence
    field: tuple[float, ...] = (0, 0, 0)  # tesla
    scatters: bool = True  # whether there is multiple scattering

    @property
    def direction(self) -> Direction:
        angle = math.radians(self.incidence)
        return self.beam or (math.sin(angle), 0, math.cos(angle))

    def gdml(self) -> str:
        if self.detector:
            return self.detector.read_text()
        thickness = sum(layer.thickness * layer.copies for layer in self.layers)
        layers, z = list(self.layers), 0.0
        if not self.rings:
            layers = [
                Layer("G4_Galactic", GAP, "front"),
                *layers,
                Layer("G4_Galactic", GAP, "back"),
            ]
            z = -GAP
        solids, volumes = [], []
        placements: list[str] = []

        def add(name: str, material: str, solid: str, centres: Iterable[float]) -> None:
            solids.append(f'<{solid} name="{name}_shape" deltaphi="360" aunit="deg" lunit="cm"/>')
            volumes.append(
                f'<volume name="{name}"><materialref ref="{material}"/>'
                f'<solidref ref="{name}_shape"/></volume>'
            )
            placements.extend(
                f'<physvol><volumeref ref="{name}"/>'
                f'<position name="{name}_{i}" z="{centre:.17g}" unit="cm"/></physvol>'
                for i, centre in enumerate(centres)
            )

        for layer in layers:
            centres = [z + (i + 0.5) * layer.thickness for i in range(layer.copies)]
            tube = f'tube rmax="{layer.radius}" z="{layer.thickness:.17g}"'
            add(layer.name, layer.material, tube, centres)
            z += layer.copies * layer.thickness
        for ring in self.rings:
            angles = f'starttheta="{ring.low}" deltatheta="{ring.high - ring.low}"'
            r = RING_RADIUS - sum(layer.thickness for layer in ring.filters)
            for layer in (*ring.filters, Layer("G4_Galactic", GAP, ring.name)):
                shell = f'sphere rmin="{r!r}" rmax="{r + layer.thickness!r}" {angles}'
                add(layer.name, layer.material, shell, [0.0])
                r += layer.thickness

        side = 2 * (WIDE + thickness + 2 * GAP)
        return "\n".join(
            [
                '<?xml version="1.0" encoding="UTF-8"?>',
                f"<gdml><materials>{self.materials}</materials><solids>",
                *solids,
                f'<box name="world_shape" x="{side}" y="{side}" z="{side}" lunit="cm"/>',
                "</solids><structure>",
                *volumes,
                '<volume name="world"><materialref ref="G4_Galactic"/>',
                '<solidref ref="world_shape"/>',
                *placements,
                "</volume></structure>",
                '<setup name="Default" version="1.0"><world ref="world"/></setup></gdml>\n',
            ]
        )
