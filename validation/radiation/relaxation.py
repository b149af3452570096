"""Multigroup relaxation, against backward Euler steps that were solved to rounding."""

import numpy as np

from validation.radiation.bench import (
    EULER,
    RADIATION_CONSTANT,
    Array,
    Bench,
    Curve,
    Outcome,
    Panel,
    Row,
    size_of,
)
from validation.runner import Result

LIMIT = 1e-6


def series(result: Result, name: str) -> Array:
    """Times x zones, and x groups for a spectrum."""
    return np.array([result[f"snapshots/{i}/{name}"] for i in range(len(result["snapshots/time"]))])


def run(bench: Bench) -> Outcome:
    outcome = Outcome()
    for case in ("heating", "cooling"):
        exact = {k: v[1:] for k, v in bench.reference(f"relaxation_{case}_centre_euler").items()}
        times = exact["t_ns"]
        spectra = np.column_stack([exact[key] for key in exact if key.startswith("E")])[:, None]
        snapshots = f"output.snapshots={' '.join(map(str, times))} ns"
        for across in (1, 2):
            zones = f"mesh.box.zones={[across] * 3}"
            result = bench.run(f"relaxation-{case}", EULER, snapshots, zones)
            temperatures = series(result, "temperature")
            totals = spectra.sum(axis=2, keepdims=True)
            errors = {
                "T": temperatures / exact["T_keV"][:, None] - 1,
                "each group's E": (series(result, "spectrum") - spectra) / totals,
            }
            settings = f"{case}, {size_of(result, 'zones' if across > 1 else 'zone')}"
            for quantity, error in errors.items():
                worst = np.abs(error).max()
                outcome.rows.append(Row(result, settings, quantity, worst, LIMIT, form=".0e"))

        radiation = (series(result, "radiation_energy")[:, 0] / RADIATION_CONSTANT) ** 0.25
        curves = [
            Curve("matter", (times, temperatures[:, 0]), (times, exact["T_keV"])),
            Curve("radiation", (times, radiation), (times, exact["Trad_keV"])),
        ]
        outcome.panels.append(Panel(case.capitalize(), "t (ns)", "temperature (keV)", curves))
    return outcome
