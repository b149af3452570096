"""The grey Marshak wave, against a transport solution on a much finer mesh."""

import numpy as np

from validation.radiation.acceleration import UNACCELERATED, most_sweeps
from validation.radiation.bench import EULER, Array, Bench, Curve, Outcome, Panel, Row, size_of
from validation.runner import Result

LIMIT = 0.01
FRONT_TEMPERATURE = 0.5  # keV


def front_of(depths: Array, temperatures: Array) -> float:
    """Where the temperature first falls through FRONT_TEMPERATURE, between zones' centres."""
    cold = int(np.argmax(temperatures < FRONT_TEMPERATURE))
    pair = [cold, cold - 1]
    return float(np.interp(FRONT_TEMPERATURE, temperatures[pair], depths[pair]))


def energy_gain(result: Result) -> float:
    """Of matter and radiation. The slab's area is 1 cm^2."""
    kinds = ("material_energy", "radiation_energy")
    return float(sum(result[f"history/{kind}"][-1] - result[f"initial/{kind}"] for kind in kinds))


def short_steps(bench: Bench) -> list[Row]:
    """Without acceleration, only steps far shorter than the example's converge at all."""
    changes = ["mesh.box={zones=[1,1,10],size='1 1 0.006 cm'}"]
    changes += [EULER, "time.step=1e-5 ns", "time.end=5e-5 ns"]
    result, plain = bench.run("marshak", *changes), bench.run("marshak", *changes, *UNACCELERATED)
    return [
        most_sweeps(result, f"5 steps of 1e-5 ns: {size_of(result)}"),
        most_sweeps(plain, "the same, unaccelerated", limit=None),
    ]


def run(bench: Bench) -> Outcome:
    summary, profiles = bench.reference("marshak_summary"), bench.reference("marshak_transport")
    panel = Panel("Marshak wave", "depth (cm)", "matter temperature (keV)")
    outcome = Outcome(panels=[panel])
    zones, steps = (100, 1000) if bench.quick else (240, 2400)
    for i, end in enumerate(summary["t_ns"][: 2 if bench.quick else None]):
        # The front's depth goes as the root of the time, and nothing gets ahead of it.
        mesh = f"mesh.box={{zones={[1, 1, zones]},size='1 1 {0.048 * np.sqrt(end)} cm'}}"
        times = [EULER, f"time.end={end} ns", f"time.step={end / steps} ns"]
        result = bench.run("marshak", mesh, *times)
        depths, temperatures = result["zones/centre"][:, 2], result["zones/temperature"]
        settings = f"{end:g} ns: {size_of(result)}, {steps:,} steps"
        errors = {
            "front": front_of(depths, temperatures) / summary["x_half_cm"][i] - 1,
            "energy": energy_gain(result) / summary["energy_gain_GJ_per_cm2"][i] - 1,
        }
        outcome.rows.extend(Row(result, settings, *error, LIMIT) for error in errors.items())
        outcome.rows.append(most_sweeps(result, settings))

        then = profiles["t_ns"] == end
        exact = (profiles["x_cm"][then], profiles["T_keV"][then])
        panel.curves.append(Curve(f"{end:g} ns", (depths, temperatures), exact))
    outcome.rows.extend(short_steps(bench))
    return outcome
