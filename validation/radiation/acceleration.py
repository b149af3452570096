"""How many sweeps a step takes, with the acceleration and without."""

from validation.radiation.bench import COUNT, Bench, Outcome, Row, size_of
from validation.runner import Result

MOST_SWEEPS = 30
UNACCELERATED = ("convergence.acceleration=false", "convergence.max_sweeps=100000")


def most_sweeps(result: Result, settings: str, limit: int | None = MOST_SWEEPS) -> Row:
    most = result["history/iterations"].max()
    return Row(result, settings, "most sweeps in a step", most, limit, form=COUNT)


def radiating_sphere(bench: Bench) -> Outcome:
    size = ["mesh.sphere.zones=1000", "angles.order=4"] if bench.quick else []
    result = bench.run("sphere", *size)
    plain = bench.run("sphere", *size, *UNACCELERATED, "time.end=0.01 ns")
    # So thin a sphere needs few sweeps in any case, so the limit is to need fewer than without.
    limit = min(MOST_SWEEPS, plain["history/iterations"].max() - 1)
    return Outcome(
        [
            most_sweeps(result, f"{size_of(result)}, {result['counters/groups']} groups", limit),
            most_sweeps(plain, "its first step, unaccelerated", limit=None),
        ]
    )
