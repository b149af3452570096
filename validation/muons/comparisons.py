"""Muons in iron, water and rock, and in MuScat's foils."""

import math

import numpy as np

from validation.dosimetry.check import (
    Comparison,
    Curve,
    Findings,
    Runs,
    pointwise,
    relative,
    rms_excess,
)
from validation.dosimetry.results import Array, Result, Values, column, exactly, reference_rows
from validation.dosimetry.setup import Layer, Score, Setup, even

MASS = 105.6583755
AGAINST = "Geant4"
DEPOSIT_LIMIT = 0.01
ANGLE_LIMIT = 0.03

ROCK = (
    '<element name="rock_atom" Z="11"><atom value="22"/></element>'
    '<material name="rock" state="solid"><MEE unit="eV" value="136.4"/><D value="2.65"/>'
    '<fraction n="1" ref="rock_atom"/></material>'
)

# Each material's name in GDML, and its radiation length in cm.
MATERIALS = {"iron": ("G4_Fe", 1.757), "water": ("G4_WATER", 36.08), "rock": ("rock", 10.02)}

# Slabs are thinner where showers make the deposit fluctuate widely.
THICKNESSES = {
    "100MeV": (1e2, {"iron": 4, "water": 20, "rock": 10}),
    "1GeV": (1e3, {"iron": 30, "water": 200, "rock": 100}),
    "10GeV": (1e4, {"iron": 10, "water": 100, "rock": 40}),
    "100GeV": (1e5, {"iron": 5, "water": 50, "rock": 20}),
    "1TeV": (1e6, {"iron": 3, "water": 30, "rock": 12}),
}
STOPPING_DEPTHS = {"iron": 30, "water": 180, "rock": 80}  # about 1.4 times the range at 300 MeV


def setup_of(
    name: str, particle: str, energy: float, layer: Layer, scores: tuple[Score, ...], count: float
) -> Setup:
    return Setup(
        name,
        particle,
        energy,
        (layer,),
        scores,
        count,
        materials=ROCK if layer.material == "rock" else "",
        geant4_cut=0.07,
        geant4_physics="muons",
    )


def centres(score: Score) -> Array:
    edges: Array = np.array(score.edges)
    return (edges[:-1] + edges[1:]) / 2


def quantile(result: Result, score: Score, share: float) -> Values:
    """The angle within which a share of the primaries leave."""
    fractions = result.scores[score.name].mean
    within = np.concatenate([[0], np.cumsum(fractions)])
    error = math.sqrt(share * (1 - share) / result.primaries)
    low, angle, high = np.interp([share - error, share, share + error], within, score.edges)
    return exactly(angle, (high - low) / 2)


def slab(material: str, label: str) -> Comparison:
    energy, thicknesses = THICKNESSES[label]
    thickness = thicknesses[material]
    # Geant4 scatters a muon as at the energy with which a step begins. Where that falls quickly,
    # only short steps give its converged angles, which are 4% wider at 100 MeV.
    slices = 40 if label == "100MeV" else 1
    layer = Layer(MATERIALS[material][0], thickness / slices, copies=slices)
    momentum_times_speed = energy * (energy + 2 * MASS) / (energy + MASS)
    width = 13.6 / momentum_times_speed * math.sqrt(thickness / MATERIALS[material][1])
    angle = Score("angle", "angle", even(0, round(math.degrees(7 * width), 6), 40))
    name = f"muon-{material}-{label}"
    scores = (Score("deposit", "deposit", volume="slab"), angle)
    count = 2e6 if energy > 1e4 else 4e5 if energy > 1e3 else 2e5
    setup = setup_of(name, "mu-", energy, layer, scores, count)

    def compare(ours: Runs, geant4: Runs) -> Findings:
        own, theirs = ours[name], geant4.get(name)
        deposits = own.scores["deposit"], theirs.scores["deposit"] if theirs else None
        checks = [relative("deposit, MeV", *deposits, DEPOSIT_LIMIT, AGAINST)]
        for title, share in (("median angle, deg", 0.5), ("95% angle, deg", 0.95)):
            angles = (
                quantile(own, angle, share),
                quantile(theirs, angle, share) if theirs else None,
            )
            checks.append(relative(title, *angles, ANGLE_LIMIT, AGAINST))
        if material != "iron" or label == "10GeV":
            return Findings(checks)
        shapes = own.scores["angle"], theirs.scores["angle"] if theirs else None
        labels = ("slabs", "exit angle (deg)", "fraction in each bin")
        return Findings(checks, [Curve(*labels, centres(angle), *shapes, log=True, other=AGAINST)])

    return Comparison(name, [setup], compare)


def stopping(material: str) -> Comparison:
    """Positive muons, since Geant4 follows what a nucleus emits when it captures a negative one."""
    depth = Score("depth", "depth", even(0, STOPPING_DEPTHS[material], 30))
    name = f"muon-{material}-stopping"
    layer = Layer(MATERIALS[material][0], 2 * STOPPING_DEPTHS[material])
    setup = setup_of(name, "mu+", 300, layer, (Score("deposit", "deposit"), depth), 2e5)

    def compare(ours: Runs, geant4: Runs) -> Findings:
        def both(score: str) -> tuple[Values, Values | None]:
            return ours[name].scores[score], geant4[name].scores[score] if name in geant4 else None

        checks = [
            relative("deposit, MeV", *both("deposit"), DEPOSIT_LIMIT, AGAINST),
            pointwise("depth profile, MeV", *both("depth"), 2 * DEPOSIT_LIMIT, AGAINST),
        ]
        labels = ("slabs", "depth (cm)", "MeV in each bin")
        return Findings(checks, [Curve(*labels, centres(depth), *both("depth"), other=AGAINST)])

    return Comparison(name, [setup], compare)


def muscat(material: str) -> Comparison:
    rows = reference_rows("measured/muscat-scattering.csv")
    rows = [row for row in rows if row["material"] == material]
    angle = Score("angle", "angle", even(0, 12, 150))
    name = f"muon-muscat-{material.removeprefix('G4_')}"
    layer = Layer(material, float(rows[0]["thickness_mm"]) / 10)
    setup = setup_of(name, "mu+", round(math.hypot(172, MASS) - MASS, 3), layer, (angle,), 2e6)

    # The share of each polar angle whose projection falls in each of the measured bins.
    low, high = column(rows, "low_rad"), column(rows, "high_rad")
    polar = np.radians(centres(angle))
    below = [np.arcsin(np.minimum(edge[:, None] / polar, 1)) for edge in (low, high)]
    weights = (below[1] - below[0]) / (math.pi * (high - low)[:, None])

    def project(result: Result) -> Values:
        fractions = result.scores["angle"]
        return Values(weights @ fractions.mean, np.sqrt(weights**2 @ fractions.error**2))

    def compare(ours: Runs, geant4: Runs) -> Findings:
        measured = column(rows, "probability_per_rad")
        curve = Curve(
            "slabs",
            "projected angle (rad)",
            "probability / rad",
            (low + high) / 2,
            project(ours[name]),
            project(geant4[name]) if name in geant4 else None,
            measured,
            log=True,
            other=AGAINST,
        )
        check = rms_excess("rms from MuScat, over its peak", curve, measured.max(), len(rows))
        return Findings([check], [curve])

    return Comparison(name, [setup], compare)


def comparisons() -> list[Comparison]:
    return [
        *(slab(material, label) for material in MATERIALS for label in THICKNESSES),
        *(stopping(material) for material in MATERIALS),
        *(muscat(material) for material in ("G4_Be", "G4_Al", "G4_Fe")),
    ]
