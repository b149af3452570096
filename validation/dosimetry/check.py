"""Decides whether results agree, or whether their statistics cannot tell."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from validation.dosimetry.results import Array, Result, Values
from validation.dosimetry.setup import Setup

Runs = dict[str, Result]  # of one code, by the names of the set-ups


class Verdict(Enum):
    AGREES = "agrees"
    UNDECIDED = "undecided"
    DISAGREES = "DISAGREES"


def judge(excess: float, error: float) -> Verdict:
    """Of a difference less its limit. Two errors inside agree, and three outside disagree."""
    if excess + 2 * error <= 0:
        return Verdict.AGREES
    if math.isnan(excess) or excess - 3 * error > 0:
        return Verdict.DISAGREES
    return Verdict.UNDECIDED


@dataclass(frozen=True)
class Check:
    quantity: str
    ours: float
    against: str
    theirs: float
    difference: float
    error: float
    limit: float
    verdict: Verdict


@dataclass(frozen=True)
class Curve:
    """What a plot shows."""

    figure: str
    x_label: str
    y_label: str
    x: Array
    ours: Values
    option4: Values | None
    measured: Array | None = None
    log: bool = False
    joined: bool = True
    other: str = "option 4"  # what gave `option4`


@dataclass
class Findings:
    checks: list[Check] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)


@dataclass(frozen=True)
class Comparison:
    """`compare` takes Fluence's runs of the set-ups, and those that are stored of Geant4's."""

    name: str
    setups: list[Setup]
    compare: Callable[[Runs, Runs], Findings]


def unmatched(quantity: str, ours: float, error: float, limit: float) -> Check:
    return Check(quantity, ours, "no run", math.nan, math.nan, error, limit, Verdict.UNDECIDED)


def relative(
    quantity: str, ours: Values, theirs: Values | None, limit: float, against: str = "option 4"
) -> Check:
    """Of one number."""
    if theirs is None or theirs.mean[0] == 0:
        return unmatched(quantity, ours.mean[0], math.nan, limit)
    difference = ours.mean[0] / theirs.mean[0] - 1
    error = math.hypot(ours.error[0], theirs.error[0]) / theirs.mean[0]
    verdict = judge(abs(difference) - limit, error)
    return Check(quantity, ours.mean[0], against, theirs.mean[0], difference, error, limit, verdict)


def pointwise(
    quantity: str, ours: Values, theirs: Values | None, limit: float, against: str = "option 4"
) -> Check:
    """Every point must agree, relative to the curve's peak. The check shows the worst."""
    if theirs is None:
        return unmatched(quantity, ours.mean.max(), math.nan, limit)
    peak = theirs.mean.max()
    differences = (ours.mean - theirs.mean) / peak
    errors = np.hypot(ours.error, theirs.error) / peak
    verdicts = [judge(abs(d) - limit, e) for d, e in zip(differences, errors, strict=True)]
    verdict = max(verdicts, key=list(Verdict).index)
    i = max((i for i, v in enumerate(verdicts) if v is verdict), key=lambda i: abs(differences[i]))
    return Check(
        quantity,
        ours.mean[i],
        against,
        theirs.mean[i],
        differences[i],
        errors[i],
        limit,
        verdict,
    )


def rms_from(measured: Array, values: Values, independent: int) -> tuple[float, float]:
    """The rms difference, less the part that noise adds to it, and its error.

    The noise of neighbouring points may be correlated: they count as `independent` points.
    """
    residuals = np.square(values.mean - measured)
    noise = np.square(values.error)
    square = max(residuals.mean() - noise.mean(), 0)
    excess = np.maximum(residuals - noise, 0)
    spread = math.sqrt((4 * excess * noise + 2 * noise**2).mean() / independent)
    return math.sqrt(square), (math.sqrt(square + 2 * spread) - math.sqrt(square)) / 2


def rms_excess(quantity: str, curve: Curve, unit: float, independent: int) -> Check:
    """Our rms difference from a measurement may exceed that of option 4 by 0.01 `unit`."""
    assert curve.measured is not None
    limit = 0.01
    ours, our_error = rms_from(curve.measured / unit, curve.ours.times(1 / unit), independent)
    if curve.option4 is None:
        return unmatched(quantity, ours, our_error, limit)
    theirs, error = rms_from(curve.measured / unit, curve.option4.times(1 / unit), independent)
    error = math.hypot(our_error, error)
    verdict = judge(ours - theirs - limit, error)
    if judge(ours - limit, our_error) is Verdict.AGREES:  # however near option 4 comes
        verdict = Verdict.AGREES
    return Check(quantity, ours, curve.other, theirs, ours - theirs, error, limit, verdict)
