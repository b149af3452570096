"""Su and Olson's slab, against its solution by Fourier and Laplace transforms."""

import numpy as np

from validation.radiation.bench import (
    EULER,
    LIGHT_SPEED,
    RADIATION_CONSTANT,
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

LIMIT = 0.01
SOURCE_WIDTH = 0.5  # cm

# For each tau: the slab's depth in cm, the zones across the source, and the polar angles. Early on,
# the field at the source's edge is shaped by grazing rays.
RESOLUTIONS = {
    0.1: (0.7, 100, 24),
    0.31623: (0.9, 60, 24),
    1: (1.6, 30, 16),
    3.16228: (4, 20, 16),
    10: (10, 12, 12),
    31.6228: (20, 6, 8),
    100: (40, 4, 4),
}
QUICK_TIMES = (1, 100)


def solve(bench: Bench, absorbed: float, tau: float) -> Result:
    """Each time has its own run, as the steps' first-order error goes with their number."""
    depth, across, polar = RESOLUTIONS[tau]
    across = across // 2 if bench.quick else across
    steps = 150 if bench.quick else 400
    end = tau / LIGHT_SPEED
    return bench.run(
        "su-olson",
        f"mesh.box.zones={[1, 1, round(across * depth / SOURCE_WIDTH)]}",
        f"mesh.box.size=1 1 {depth} cm",
        product_angles(polar, 1),
        f"material.0.absorption={absorbed}",
        f"material.0.scattering={1 - absorbed}",
        EULER,
        f"time.end={end} ns",
        f"time.step={end / steps} ns",
    )


def exact_profile(bench: Bench, absorbed: float, tau: float) -> dict[str, Array]:
    """The paper's 15 points and the 201 of the profile, in order of x."""
    tables = [bench.reference(name) for name in ("su_olson", "su_olson_profiles")]
    both = {key: np.concatenate([table[key] for table in tables]) for key in tables[0]}
    kept = np.flatnonzero((both["c_a"] == absorbed) & (both["tau"] == tau))
    return {key: column[kept[np.argsort(both["x"][kept])]] for key, column in both.items()}


def run(bench: Bench) -> Outcome:
    outcome = Outcome()
    for absorbed in (1, 0.5):
        panels = {
            name: Panel(f"$c_a$ = {absorbed}", "x (cm)", name, log_x=True, log_y=True)
            for name in "UV"
        }
        for tau in QUICK_TIMES if bench.quick else RESOLUTIONS:
            result = solve(bench, absorbed, tau)
            exact = exact_profile(bench, absorbed, tau)
            x = exact["x"]
            means = {
                "U": result["zones/radiation_energy"] / RADIATION_CONSTANT,
                "V": result["zones/temperature"] ** 4,
            }
            errors = []
            for name, panel in panels.items():
                ours = np.interp(x, result["zones/centre"][:, 2], means[name])
                errors.append(np.abs(ours - exact[name]).max() / exact[name].max())
                shown = (x >= 0.05) & (exact[name] > 1e-3)
                theirs = (x[shown], exact[name][shown])
                panel.curves.append(
                    Curve(f"τ = {tau:.3g}", (x[shown][::4], ours[shown][::4]), theirs)
                )
            steps = len(result["history/time"])
            settings = f"c_a = {absorbed}, τ = {tau:.3g}: {size_of(result)}, {steps} steps"
            outcome.rows.append(Row(result, settings, "U and V", np.max(errors), LIMIT))
        outcome.panels.extend(panels.values())
    return outcome
