"""Kobayashi's three void problems, whose error is mostly ray effects."""

from dataclasses import dataclass

import numpy as np

from validation.radiation.bench import (
    LIGHT_SPEED,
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

CASES = ("absorber", "scatter")  # the inputs' two groups
ZONE_WIDTH = 10 / 3  # cm
COUNTS = (3, 6, 12)  # of polar angles and of azimuths in an octant

# Only the finest quadrature is checked: with the others, ray effects would hide a gross error.
SOURCE_LIMIT = 0.01  # at the source's point (5, 5, 5), which has no ray effects
# Nothing predicts the size of ray effects, so these are 1.5 times the worst problem's.
MEAN_LIMITS = {"absorber": 0.08, "scatter": 0.03}


@dataclass(frozen=True)
class Points:
    positions: Array
    fluxes: Array  # points x cases


def points_of(bench: Bench, problem: int) -> Points:
    """Each point once, though lines share some, with the source's first."""
    exact, published = bench.reference("kobayashi_absorber"), bench.reference("kobayashi_published")

    def column(table: dict[str, Array], name: str) -> tuple[Array, Array]:
        kept = np.char.startswith(table["set"], str(problem))
        positions = np.column_stack([table[f"{axis}_cm"][kept] for axis in "xyz"])
        positions, first = np.unique(positions, axis=0, return_index=True)
        return positions, table[name][kept][first]

    positions, absorber = column(exact, "phi")
    return Points(positions, np.column_stack([absorber, column(published, "phi_scatter")[1]]))


def fluxes_at(result: Result, positions: Array) -> Array:
    """The values at zones' centres: their means, less 1/24 of each axis's second difference.

    That is right to fourth order. Materials fill blocks of 3 x 3 x 3 zones and the points are in
    the middle of those, so no difference reaches across an interface.
    """
    indices = (result["zones/centre"] // ZONE_WIDTH).astype(int)
    means = np.empty((*(indices.max(axis=0) + 1), len(CASES)))
    means[tuple(indices.T)] = LIGHT_SPEED * result["zones/spectrum"]
    at = (positions // ZONE_WIDTH).astype(int)
    middle = means[tuple(at.T)]
    steps = [sign * axis for axis in np.eye(3, dtype=int) for sign in (-1, 1)]
    return np.asarray(middle - sum(means[tuple((at + step).T)] - middle for step in steps) / 24)


def run_problem(bench: Bench, problem: int, counts: tuple[int, ...], outcome: Outcome) -> None:
    points = points_of(bench, problem)
    angles = 8 * np.array(counts) ** 2
    mean_errors: list[Array] = []
    for count in counts:
        result = bench.run(f"kobayashi-{problem}", product_angles(count, count))
        errors = np.abs(fluxes_at(result, points.positions) / points.fluxes - 1)
        settings = f"problem {problem}, {size_of(result)}"
        for i, case in enumerate(CASES):
            quantity, mean = f"{case}: mean of {len(errors)} points", errors[:, i].mean()
            if count != COUNTS[-1]:
                outcome.rows.append(Row(result, settings, quantity, mean))
                continue
            outcome.rows.append(Row(result, settings, quantity, mean, MEAN_LIMITS[case]))
            outcome.rows.append(Row(result, settings, "worst point", errors[:, i].max()))
            outcome.rows.append(Row(result, settings, "in the source", errors[0, i], SOURCE_LIMIT))
        mean_errors.append(errors.mean(axis=0))

    curves = [Curve(case, (angles, np.array(mean_errors)[:, i])) for i, case in enumerate(CASES)]
    title = f"Problem {problem}"
    outcome.panels.append(Panel(title, "angles", "mean error", curves, log_x=True, log_y=True))


def run(bench: Bench) -> Outcome:
    outcome = Outcome()
    for problem in (3,) if bench.quick else (1, 2, 3):
        run_problem(bench, problem, COUNTS[-1:] if bench.quick else COUNTS, outcome)
    return outcome
