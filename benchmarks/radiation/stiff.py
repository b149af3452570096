"""Problems whose time goes in the acceleration or in latency, and not in wide sweeps."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Harness, Problem
from benchmarks.measurement import Measurement
from benchmarks.radiation import sphere
from benchmarks.tables import table
from validation.markdown import Rows, figure

INPUTS = Path(__file__).parent / "inputs"
BOXES = {"pipe-3d": (160, 80, 40), "pipe-2d": (320, 160, 1), "marshak": (1, 1, 150)}
FIXED_STEPS = ("time.method=euler", "sweep.closure=upstream")


def box_zones(harness: Harness, counts: tuple[int, ...]) -> str:
    factor = harness.options.scale ** (1 / sum(count > 1 for count in counts))
    scaled = [max(round(factor * count), 1) if count > 1 else 1 for count in counts]
    return f"mesh.box.zones={scaled}"


def describe(run: Measurement) -> dict[str, str]:
    steps, sweeps = run["counters/steps"], run["counters/sweeps"]
    return {
        "Solve (s)": figure(run["timings/solve"]),
        "Steps": f"{steps:,.0f}",
        "Sweeps a step": f"{sweeps / steps:.1f}",
        "Diffusion iterations a sweep": f"{run['counters/diffusion_iterations'] / sweeps:.1f}",
        "Share in `acceleration`": f"{run['timings/acceleration'] / run['timings/solve']:.0%}",
    }


def stiff(harness: Harness) -> Iterator[str]:
    rows: Rows = {}
    sizes = {"sphere-long-steps": sphere.zones(harness, sphere.ZONES)}
    sizes |= {name: box_zones(harness, counts) for name, counts in BOXES.items()}
    for name, zones in sizes.items():
        problem = Problem(name, INPUTS / f"{name}.toml", (zones, "output.xdmf=false"))
        rows[f"`{name}`, Euler and upstream"] = describe(harness.run(problem, *FIXED_STEPS))
        rows[f"`{name}`, defaults"] = describe(harness.run(problem))
    yield table("Input", rows)
