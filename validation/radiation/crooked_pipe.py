"""The crooked pipe in RZ: how its probes move with finer zones, angles and steps."""

import numpy as np

from validation.radiation.bench import (
    Array,
    Bench,
    Curve,
    Outcome,
    Panel,
    Row,
    product_angles,
    size_of,
)
from validation.runner import Result

PROBLEM = "crooked-pipe-rz"
ZONES = {"r": (3, 8, 8, 3, 8), "z": (13, 8, 3, 8, 8, 3, 8, 13)}  # in the blocks of its mesh
PROBES = "12345"
TIMES = np.array([1, 10, 100, 1000])  # ns
DRIVE = 0.5  # keV
LIMIT = 0.02  # of a change in temperature, over the drive's

# Gentile, J. Comput. Phys. 172 (2001) 543, by implicit Monte Carlo: keV at TIMES, for each probe.
# They are read off Fig. 8a of Steinberg and Heizler, ApJS 258 (2022) 14, to about 0.01 keV.
GENTILE = np.array(
    [
        [0.416, 0.455, 0.471, 0.488],
        [0.082, 0.262, 0.324, 0.377],
        [0.050, 0.071, 0.230, 0.341],
        [0.050, 0.050, 0.191, 0.316],
        [0.050, 0.050, 0.097, 0.204],
    ]
)


def history(result: Result, probe: str) -> tuple[Array, Array]:
    return result["history/time"], result[f"history/probes/{probe}/temperature"]


def temperatures(result: Result) -> Array:
    """By probe and time."""
    times = np.log(result["history/time"])
    return np.array([np.interp(np.log(TIMES), times, history(result, p)[1]) for p in PROBES])


def finer_zones(factor: int) -> list[str]:
    return [f"mesh.box.{axis}.zones={[factor * n for n in ZONES[axis]]}" for axis in ZONES]


def run(bench: Bench) -> Outcome:
    """The input has S8, whose rays delay the first light at probe 2. So angles go on from S16."""
    given, accurate = bench.run(PROBLEM), bench.run(PROBLEM, "angles.order=16")
    panel = Panel("The crooked pipe's probes, with S16", "time (ns)", "T (keV)", log_x=True)
    for probe, theirs in zip(PROBES, GENTILE, strict=True):
        panel.curves.append(Curve(f"probe {probe}", history(accurate, probe), (TIMES, theirs)))
    outcome = Outcome(panels=[panel])
    for result in given, accurate:
        apart = np.abs(temperatures(result) - GENTILE).max() / DRIVE
        outcome.rows.append(Row(result, size_of(result), "T, from Gentile's", apart))
    for label, before, changes in (
        ("twice the zones each way", given, finer_zones(2)),
        ("a tolerance of 0.003 in time", given, ["time.tolerance=0.003"]),
        ("more angles than S16", accurate, [product_angles(12, 6)]),
    ):
        result = bench.run(PROBLEM, *changes)
        change = np.abs(temperatures(result) - temperatures(before)).max() / DRIVE
        outcome.rows.append(Row(result, f"{label}: {size_of(result)}", "T, change", change, LIMIT))
    return outcome
