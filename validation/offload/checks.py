"""What must agree between two runs of the example, and how well."""

from validation.offload.summary import Summary
from validation.transport.check import Check, Value
from validation.transport.quantities import LEAST_DEPOSIT, LEAST_SHARE, TOLERANCES


def compare(kind: str, key: str, ours: Summary, theirs: Summary, tolerance: float) -> Check:
    scale = ours["primaries"] / theirs["primaries"]
    return Check(kind, "", Value(*ours[key]), Value(*theirs[key]), tolerance, scale)


def electron_checks(ours: Summary, theirs: Summary) -> list[Check]:
    """Those of a standalone shower. Every volume must be sensitive."""
    total = compare("total deposit", "response", ours, theirs, TOLERANCES["total deposit"])
    floors = {
        "material deposit": LEAST_DEPOSIT,
        "track length": 0,
        "volume deposit": LEAST_SHARE * total.theirs.mean,
    }
    checks = [total]
    for kind, least in floors.items():
        for label, estimate in theirs[kind].items():
            if estimate[0] > least:
                values = Value(*ours[kind].get(label, (0, 0))), Value(*estimate)
                checks.append(Check(kind, label, *values, TOLERANCES[kind], total.scale))
    return checks


def pion_checks(ours: Summary, theirs: Summary) -> list[Check]:
    return [
        compare("mean response", "response", ours, theirs, 0.02),
        compare("resolution", "resolution", ours, theirs, 0.02),
    ]
