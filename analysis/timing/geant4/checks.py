"""What must agree between two runs of the example, and how well."""

from timing.sphere.run import Record
from validation.checks import LEAST_SHARE, Check, Value

TOLERANCES = {"material deposit": 0.01, "track length": 0.02, "volume deposit": 0.02}


def compare(kind: str, key: str, ours: Record, theirs: Record, tolerance: float) -> Check:
    return Check(kind, "", Value(*ours[key]), Value(*theirs[key]), tolerance)


def electron_checks(ours: Record, theirs: Record) -> list[Check]:
    """Those of a standalone shower."""
    checks = [compare("total deposit", "deposit", ours, theirs, 0.003)]
    # A vacuum takes 1e-23 MeV, which is below the resolution of the tallies.
    least = {"volume deposit": LEAST_SHARE * theirs["deposit"][0], "material deposit": 1e-12}
    for kind, tolerance in TOLERANCES.items():
        checks += [
            Check(kind, label, Value(*ours[kind].get(label, (0, 0))), Value(*estimate), tolerance)
            for label, estimate in theirs[kind].items()
            if estimate[0] > least.get(kind, 0)
        ]
    return checks


def pion_checks(ours: Record, theirs: Record) -> list[Check]:
    return [
        compare("mean response", "response", ours, theirs, 0.02),
        compare("resolution", "resolution", ours, theirs, 0.02),
    ]
