"""Photon yields, pulse heights and depth doses in slabs, against Geant4's option 4."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from validation.dosimetry.check import Comparison, Curve, Findings, Runs, pointwise, relative
from validation.dosimetry.measurements import centres
from validation.dosimetry.results import Result, Values, exactly, reference_rows
from validation.dosimetry.setup import Layer, Score, Setup, even

LIMIT = 0.02

# Copper's K lines are in proportion to its fluorescence yield, on which the evaluations differ:
# this is xraylib's over that in G4EMLOW 8.8.
COPPER_YIELDS = 0.4538 / 0.4338


def photons(name: str, volume: str, low: float, high: float) -> Score:
    return Score(name, "photons", (low, high), volume)


def pulses(name: str, low: float, high: float) -> Score:
    return Score(name, "pulse", (low, high), "slab")


def depth(end: float) -> Score:
    return Score("depth_dose", "depth", even(0, end, 20))


def slab(
    name: str, energy: float, layer: Layer, cut: float, primaries: float, *scores: Score
) -> Setup:
    particle = "gamma" if name.startswith("photons") else "e-"
    return Setup(name, particle, energy, (layer,), scores, primaries, geant4_cut=cut)


# fmt: off
SLABS = [
    slab("photons-Si-10keV", 0.01, Layer("G4_Si", 0.01), 1e-4, 2e6,
         pulses("full_energy", 0.0099, 0.0101), photons("transmitted", "back", 0.001, 0.011)),
    slab("photons-C-20keV", 0.02, Layer("G4_C", 1), 1e-3, 4e6,
         photons("transmitted", "back", 0.001, 0.021), photons("reflected", "front", 0.001, 0.021)),
    slab("photons-Cu-20keV", 0.02, Layer("G4_Cu", 0.002), 1e-4, 4e6,
         photons("transmitted", "back", 0.01, 0.021), photons("K_lines", "front", 0.0075, 0.0095)),
    slab("photons-water-30keV", 0.03, Layer("G4_WATER", 10), 1e-2, 1e7,
         photons("transmitted", "back", 0.001, 0.031), photons("reflected", "front", 0.001, 0.031),
         Score("uncollided", "angle", (0, 0.001))),
    slab("photons-NaI-59.5keV", 0.0595, Layer("G4_SODIUM_IODIDE", 2.54), 1e-3, 2e6,
         pulses("full_energy", 0.059, 0.06), pulses("escape_peaks", 0.025, 0.033)),
    slab("photons-Pb-100keV", 0.1, Layer("G4_Pb", 0.1), 1e-3, 1e7,
         photons("transmitted", "back", 0.001, 0.101), photons("reflected", "front", 0.001, 0.101)),
    slab("photons-Ge-122keV", 0.122, Layer("G4_Ge", 0.5), 1e-3, 2e6,
         pulses("full_energy", 0.1215, 0.1225), pulses("continuum", 0.001, 0.1215)),
    slab("photons-NaI-662keV", 0.662, Layer("G4_SODIUM_IODIDE", 2.54), 1e-2, 1e6,
         pulses("full_energy", 0.66, 0.664), pulses("continuum", 0.001, 0.66)),
    slab("photons-Fe-1.25MeV", 1.25, Layer("G4_Fe", 3), 1e-2, 2e6,
         photons("uncollided", "back", 1.249, 1.251), photons("scattered", "back", 0.01, 1.249)),
    slab("photons-Pb-10MeV", 10, Layer("G4_Pb", 1), 1e-2, 1e6,
         photons("uncollided", "back", 9.999, 10.001), photons("secondary", "back", 0.01, 9.999)),
    slab("electrons-C-20keV", 0.02, Layer("G4_C", 0.01), 2e-6, 4e5, depth(5e-4)),
    slab("electrons-Cu-100keV", 0.1, Layer("G4_Cu", 0.01), 1e-5, 4e5, depth(1.6e-3)),
    replace(
        slab("electrons-W-100keV", 0.1, Layer("G4_W", 0.01), 1e-4, 1e7,
             photons("bremsstrahlung", "front", 0.013, 0.057),
             photons("K_alpha_band", "front", 0.057, 0.06),
             photons("above_K_alpha", "front", 0.06, 0.1)),
        geant4_splitting=50),
    slab("electrons-Pb-2MeV", 2, Layer("G4_Pb", 0.2), 1e-3, 4e5, depth(0.08)),
    slab("electrons-water-10MeV", 10, Layer("G4_WATER", 10), 2e-2, 4e5, depth(6)),
    slab("electrons-W-20MeV", 20, Layer("G4_W", 0.1), 3e-3, 4e5,
         photons("bremsstrahlung", "back", 0.01, 20), photons("above_5_MeV", "back", 5, 20)),
]
# fmt: on


def uncollided_by_xcom(setup: Setup) -> Values:
    (layer,) = setup.layers
    assert layer.material == "G4_WATER"  # whose density is 1
    (row,) = (
        row
        for row in reference_rows("nist/xcom-attenuation.csv")
        if (row["material"], float(row["energy_MeV"])) == (layer.material, setup.energy)
    )
    return exactly(math.exp(-float(row["total_cm2_g"]) * layer.thickness))


def against_option4(setup: Setup) -> Comparison:
    def compare(ours: Runs, option4: Runs) -> Findings:
        found = Findings()
        for score in setup.scores:
            values = ours[setup.name].scores[score.name]
            theirs = option4[setup.name].scores[score.name] if setup.name in option4 else None
            quantity = score.name.replace("_", " ")
            if score.kind == "depth":
                found.checks.append(pointwise(quantity, values, theirs, LIMIT))
                labels = ("spectra", "depth (cm)", "deposit (MeV)")
                found.curves.append(Curve(*labels, centres(score.edges), values, theirs))
            elif score.kind == "angle":
                xcom = uncollided_by_xcom(setup)
                found.checks.append(relative(quantity, values, xcom, LIMIT, "XCOM"))
            elif theirs and (setup.name, score.name) == ("photons-Cu-20keV", "K_lines"):
                scaled, against = theirs.times(COPPER_YIELDS), "option 4, with xraylib's yield"
                found.checks.append(relative(quantity, values, scaled, LIMIT, against))
            else:
                found.checks.append(relative(quantity, values, theirs, LIMIT))
        return found

    return Comparison(setup.name, [setup], compare)


def thin_silicon(micrometres: int) -> Comparison:
    typical = 2.8e-4 * micrometres  # MeV, near the median
    edges = (0, *np.geomspace(typical / 3, typical * 5, 90).tolist())
    layer = Layer("G4_Si", micrometres * 1e-4)
    score = Score("pulse", "pulse", edges, "slab")
    setup = slab(f"silicon-{micrometres}um-5GeV", 5000, layer, 1e-4, 4e5, score)

    def share_below(result: Result) -> list[float]:
        return [0, *np.cumsum(result.scores["pulse"].mean)]

    def median(result: Result) -> Values:
        error = 0.5 / math.sqrt(result.primaries)  # of the share below it
        low, middle, high = np.interp([0.5 - error, 0.5, 0.5 + error], share_below(result), edges)
        return exactly(middle, (high - low) / 2)

    def tail(result: Result) -> Values:
        share = 1 - float(np.interp(3 * median(result).mean[0], edges, share_below(result)))
        return exactly(share, math.sqrt(abs(share * (1 - share)) / result.primaries))

    def density(result: Result) -> Values:
        return result.scores["pulse"].times(1 / np.diff(edges))[1:]

    def compare(ours: Runs, option4: Runs) -> Findings:
        def both(quantity: Callable[[Result], Values]) -> tuple[Values, Values | None]:
            theirs = quantity(option4[setup.name]) if setup.name in option4 else None
            return quantity(ours[setup.name]), theirs

        checks = [
            relative("median deposit", *both(median), 0.05),
            relative("share above 3 medians", *both(tail), 0.15),
        ]
        labels = ("spectra", "deposit (MeV)", "events / MeV")
        return Findings(checks, [Curve(*labels, centres(edges)[1:], *both(density), log=True)])

    return Comparison(setup.name, [setup], compare)


def comparisons() -> list[Comparison]:
    return [*map(against_option4, SLABS), *map(thin_silicon, (20, 50, 100, 300))]
