"""Electron beams, against the measurements in reference/measured/."""

import math
from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np

from validation.dosimetry.check import Comparison, Curve, Findings, Runs, rms_excess
from validation.dosimetry.results import Array, Result, Values, column, join, reference_rows
from validation.dosimetry.setup import Layer, Ring, Score, Setup, even

Rows = list[dict[str, str]]

DENSITY = {"Be": 1.848, "C": 2.0, "Al": 2.699, "Ti": 4.54, "Cu": 8.96, "Ag": 10.5}  # g/cm3
DENSITY |= {"Ta": 16.654, "Au": 19.32, "U": 18.95}

# The energies and incidences of the albedos that are compared.
ALBEDOS = {
    "Be": [(1.033, 0), (0.521, 0), (0.314, 0), (0.109, 0), (0.109, 46), (0.314, 76)],
    "C": [(1, 0), (0.1, 0), (0.025, 0), (0.1, 60)],
    "Al": [(1.033, 0), (0.521, 0), (0.314, 0), (0.109, 0), (0.032, 0), (0.109, 60), (1.033, 75)],
    "Ti": [(0.109, 0), (0.314, 60)],
    "Ta": [(1.033, 0), (0.521, 0), (0.314, 0), (0.109, 0), (0.032, 0), (0.109, 60)],
    "U": [(0.314, 0), (0.109, 0), (0.032, 0), (0.109, 60)],
}


def groups(table: str, *keys: str) -> Iterator[Rows]:
    rows = reference_rows(f"measured/{table}.csv")
    return (list(group) for _, group in groupby(rows, lambda row: [row[key] for key in keys]))


def centres(edges: tuple[float, ...]) -> Array:
    return np.add(edges[:-1], edges[1:], dtype=np.float64) / 2


def one_curve(
    setup: Setup,
    predict: Callable[[Result], Values],
    measured: Array,
    x: Array,
    labels: tuple[str, str, str],
    independent: int,
    log: bool = False,
) -> Comparison:
    def compare(ours: Runs, option4: Runs) -> Findings:
        theirs = predict(option4[setup.name]) if setup.name in option4 else None
        curve = Curve(*labels, x, predict(ours[setup.name]), theirs, measured, log)
        return Findings([rms_excess("rms / peak", curve, measured.max(), independent)], [curve])

    return Comparison(setup.name, [setup], compare)


def thick_slab(name: str, element: str, energy: float, incidence: float, *more: Score) -> Setup:
    """1 g/cm2 is more than the range of any of Lockwood's beams."""
    density = DENSITY[element]
    reflected = Score("reflected", "electrons", even(0.001, energy * 1.0001, 20), "front")
    layers = (Layer(f"G4_{element}", 1 / density),)
    cut = 0.003 * energy**1.4 / density  # about 1/200 of the range
    return Setup(name, "e-", energy, layers, (reflected, *more), 1e6, incidence, geant4_cut=cut)


def lockwood_depth_dose(rows: Rows) -> Comparison:
    element, energy = rows[0]["material"].removeprefix("G4_"), float(rows[0]["energy_MeV"])
    depths, window = column(rows, "depth_g_cm2"), float(rows[0]["calorimeter_g_cm2"])
    bins, end = 50, depths.max() + window
    score = Score("depth", "depth", even(0, end / DENSITY[element], bins))
    setup = thick_slab(f"lockwood-{element}-{energy:g}MeV", element, energy, 0, score)

    # The dose is linear between the bins' centres, and is averaged over each calorimeter.
    width = end / bins
    places = np.maximum(depths[:, None] + window * centres(even(-0.5, 0.5, 20)), 0) / width - 0.5
    below = np.clip(np.floor(places), 0, bins - 2).astype(int)
    weights = np.zeros((len(depths), bins))
    points = np.arange(len(depths))[:, None]
    np.add.at(weights, (points, below), below + 1 - places)
    np.add.at(weights, (points, below + 1), places - below)
    weights /= places.shape[1] * width

    def predict(result: Result) -> Values:
        deposit = result.scores["depth"]
        return Values(weights @ deposit.mean, np.abs(weights) @ deposit.error)

    labels = ("lockwood", "depth (g/cm²)", "dose (MeV cm²/g)")
    # An electron deposits in many neighbouring bins, so few are independent.
    return one_curve(setup, predict, column(rows, "dose_MeV_cm2_g"), depths, labels, 4)


def lockwood_albedo(rows: Rows, depth_doses: dict[str, Setup]) -> Comparison:
    element = rows[0]["material"].removeprefix("G4_")
    points = []
    for energy, incidence in ALBEDOS[element]:
        row = min(
            (row for row in rows if float(row["energy_MeV"]) == energy),
            key=lambda row: abs(float(row["incidence_deg"]) - incidence),
        )
        name = f"{element}-{energy:g}MeV"
        setup = thick_slab(f"albedo-{name}-{incidence}deg", element, energy, incidence)
        points.append((setup if incidence else depth_doses.get(f"lockwood-{name}", setup), row))

    def albedo(kind: str, setups: list[Setup], runs: Runs) -> Values | None:
        if any(setup.name not in runs for setup in setups):
            return None
        shares = [
            centres(s.scores[0].edges) / s.energy if kind == "energy" else 1.0 for s in setups
        ]
        spectra = [runs[setup.name].scores["reflected"] for setup in setups]
        return join(
            [each.times(share).total() for each, share in zip(spectra, shares, strict=True)]
        )

    def compare(ours: Runs, option4: Runs) -> Findings:
        found = Findings()
        # Carbon's measured energy fractions are faulty: some exceed the number fractions.
        for kind in ("number",) if element == "C" else ("number", "energy"):
            kept = [(setup, row) for setup, row in points if row[f"{kind}_fraction"]]
            setups = [setup for setup, _ in kept]
            if not kept or (values := albedo(kind, setups, ours)) is None:
                continue
            measured = column([row for _, row in kept], f"{kind}_fraction")
            labels = ("albedo", f"measured {kind} albedo", "simulated")
            theirs = albedo(kind, setups, option4)
            found.curves.append(Curve(*labels, measured, values, theirs, measured, joined=False))
            found.checks.append(rms_excess(f"rms of {kind}", found.curves[-1], 1, len(kept)))
        return found

    return Comparison(f"albedo-{element}", [setup for setup, _ in points], compare)


def tabata(rows: Rows) -> Comparison:
    """The net electrons that are left at each depth, for each that is absorbed."""
    element, energy = rows[0]["material"].removeprefix("G4_"), float(rows[0]["energy_MeV"])
    depths, density = column(rows, "depth_g_cm2"), DENSITY[element]
    bins, end = 20, 1.05 * depths.max() / density
    slab = Layer(f"G4_{element}", end / bins, copies=bins)
    layers = (slab, Layer(slab.material, end / 2, "rest"))
    score = Score("charge", "charge", even(0, end, bins))
    name = f"tabata-{element}-{energy:g}MeV"
    setup = Setup(name, "e-", energy, layers, (score,), 1e5, geant4_cut=end / 200)

    def predict(result: Result) -> Values:
        left = result.scores["charge"]
        left = left.times(1 / (left.mean.sum() * slab.thickness * density))
        places = centres(score.edges) * density
        return Values(np.interp(depths, places, left.mean), np.interp(depths, places, left.error))

    labels = ("spectra", "depth (g/cm²)", "electrons cm²/g")
    measured = column(rows, "net_electrons_cm2_g")
    return one_curve(setup, predict, measured, depths, labels, bins // 2)


def hanson(rows: Rows) -> Comparison:
    thickness = float(rows[0]["thickness_um"])
    score = Score("angle", "angle", even(0, 26, 52))
    layers = (Layer("G4_Au", thickness * 1e-4),)
    setup = Setup(f"hanson-{thickness:.0f}um", "e-", 15.7, layers, (score,), 4e6, geant4_cut=1e-3)
    edges, angles = np.array(score.edges), column(rows, "angle_deg")
    square_degrees = -2 * math.pi * np.diff(np.cos(np.radians(edges))) * math.degrees(1) ** 2
    mean_squares = (edges[:-1] ** 2 + edges[1:] ** 2) / 2

    def predict(result: Result) -> Values:
        """The logarithm is nearly linear in the square of the angle."""
        density = result.scores["angle"].times(1 / square_degrees)
        logarithm = np.interp(angles**2, mean_squares, np.log(np.maximum(density.mean, 1e-12)))
        return Values(np.exp(logarithm), np.interp(angles**2, mean_squares, density.error))

    labels = ("spectra", "angle (deg)", "fraction / deg²")
    measured = column(rows, "fraction_per_deg2")
    return one_curve(setup, predict, measured, angles, labels, len(rows), log=True)


def berger() -> Comparison:
    rows = reference_rows("measured/berger-silicon.csv")
    score = Score("pulse", "pulse", even(0.0025, 1.0025, 200), "slab")
    layers = (Layer("G4_Si", 0.053),)
    setup = Setup("berger-silicon", "e-", 1, layers, (score,), 1e6, geant4_cut=1e-3)
    deposits = column(rows, "deposit_MeV")
    # The measured full-absorption peak is 25 keV wide, and lies at 1.01 times the beam's energy.
    sigma = 0.025 / math.sqrt(8 * math.log(2))
    offsets = (deposits[:, None] - 1.01 * centres(score.edges)) / sigma
    weights = np.exp(-(offsets**2) / 2) / (sigma * math.sqrt(2 * math.pi))

    def predict(result: Result) -> Values:
        pulses = result.scores["pulse"]
        return Values(weights @ pulses.mean, np.sqrt(weights**2 @ pulses.error**2))

    labels = ("spectra", "deposit (MeV)", "events / MeV")
    measured = column(rows, "probability_per_MeV")
    return one_curve(setup, predict, measured, deposits, labels, len(rows) // 4)


def faddegon(rows: Rows) -> Comparison:
    """The spectra are taken within 2° of each angle, which is too wide for that at 0°."""
    material = rows[0]["material"]
    length, radius = {"G4_Al": (3.605, 3.63), "G4_Pb": (0.805, 1.583)}[material]
    layers = (
        Layer("G4_Ti", 0.013, "window", radius=radius),
        Layer("G4_Si", 0.015, "monitor", radius=radius),
        Layer("G4_STAINLESS-STEEL", 0.0051, "cover", radius=radius),
        Layer(material, length, radius=radius),
    )
    spectra = {a: [row for row in rows if float(row["angle_deg"]) == a] for a in (10, 30, 60, 90)}
    rings = tuple(Ring(f"at_{angle}", angle - 2, angle + 2) for angle in spectra)
    scores = tuple(
        Score(r.name, "photons", (float(own[0]["low_MeV"]), *column(own, "high_MeV")), r.name)
        for r, own in zip(rings, spectra.values(), strict=True)
    )
    name = f"faddegon-{material.removeprefix('G4_')}"
    setup = Setup(name, "e-", 15.18, layers, scores, 1e7, rings=rings, geant4_cut=0.01)

    def compare(ours: Runs, option4: Runs) -> Findings:
        found = Findings()
        for (angle, own), ring, score in zip(spectra.items(), rings, scores, strict=True):
            factor = 1 / (ring.solid_angle * np.diff(score.edges))
            values = ours[name].scores[ring.name].times(factor)
            theirs = option4[name].scores[ring.name].times(factor) if name in option4 else None
            measured = column(own, "photons_per_MeV_sr")
            labels = ("spectra", "energy (MeV)", f"photons / MeV sr at {angle}°")
            curve = Curve(*labels, centres(score.edges), values, theirs, measured, log=True)
            found.curves.append(curve)
            quantity = f"rms / peak at {angle}°"
            found.checks.append(rms_excess(quantity, curve, measured.max(), len(own)))
        return found

    return Comparison(name, [setup], compare)


def ptb_tube(rows: Rows) -> Comparison:
    """The shape of the spectrum, in bins of 2 keV, each of which holds whole lines.

    It is taken within 5° of the anode's angle from its face, and at all azimuths.
    """
    material, voltage = rows[0]["anode"], int(rows[0]["voltage_kV"])
    angle, window = {"G4_W": (30, 0.4), "G4_Mo": (26, 0.1)}[material]
    filters = (Layer("G4_Be", window, "window"), Layer("G4_AIR", 99, "air"))
    edges = np.array([4, *range(7, voltage, 2), voltage], dtype=np.float64)  # keV
    setup = Setup(
        f"ptb-{material.removeprefix('G4_')}-{voltage}kV",
        "e-",
        voltage / 1000,
        (Layer(material, 0.01, radius=0.1),),
        (Score("spectrum", "photons", tuple((edges / 1000).tolist()), "detector"),),
        5e7,
        incidence=angle,
        rings=(Ring("detector", 85 + angle, 95 + angle, filters),),
        geant4_cut=2e-5,
        geant4_splitting=1000,
        start=(-0.1 * math.tan(math.radians(angle)), 0, -0.1),
    )
    low, high = column(rows, "low_keV"), column(rows, "high_keV")
    shares = column(rows, "fraction_per_keV") * (high - low)
    measured = np.histogram((low + high) / 2, edges, weights=shares)[0] / np.diff(edges)

    def predict(result: Result) -> Values:
        spectrum = result.scores["spectrum"]
        return spectrum.times(1 / (np.diff(edges) * (spectrum.mean.sum() or 1)))

    labels = ("spectra", "energy (keV)", "fraction / keV")
    return one_curve(setup, predict, measured, centres(tuple(edges)), labels, len(measured) // 2)


def comparisons() -> list[Comparison]:
    tables = groups("lockwood-depth-dose", "material", "energy_MeV")
    depth_doses = [lockwood_depth_dose(rows) for rows in tables]
    setups = {each.name: each.setups[0] for each in depth_doses}
    return [
        *depth_doses,
        *(lockwood_albedo(rows, setups) for rows in groups("lockwood-albedo", "material")),
        *map(tabata, groups("tabata-charge-deposition", "material", "energy_MeV")),
        *map(hanson, groups("hanson-gold", "thickness_um")),
        berger(),
        *map(faddegon, groups("faddegon-bremsstrahlung", "material")),
        *map(ptb_tube, groups("ptb-xray-tube", "anode", "voltage_kV")),
    ]
