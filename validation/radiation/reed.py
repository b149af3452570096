"""Reed's slab, against a solution that is exact in space and has 256 directions."""

import numpy as np

from validation.radiation import zones
from validation.radiation.bench import (
    Bench,
    Curve,
    Outcome,
    Panel,
    Row,
    product_angles,
    scalar_flux,
    size_of,
)

LIMIT = 0.01


def run(bench: Bench) -> Outcome:
    table = bench.reference("reed")
    x, flux = table["x_cm"], table["phi"]
    rows = []
    for polar, limit in ((2, None), (4, None), (16, LIMIT)):
        result = bench.run("reed", product_angles(polar, 1))
        ours = scalar_flux(result)
        exact = zones.means(lambda p: np.interp(p[:, 2], x, flux), zones.vertices_of(result))
        settings = f"{size_of(result)} ({2 * polar} cosines)"
        rows.append(Row(result, settings, "flux, L1", zones.l1_error(result, ours, exact), limit))
    curve = Curve(f"{2 * polar} cosines", (result["zones/centre"][:, 2], ours), (x, flux))
    return Outcome(rows, [Panel("Reed's problem", "depth (cm)", "scalar flux", [curve])])
