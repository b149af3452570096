"""The resident sweep's speed."""

from collections.abc import Iterator

from benchmarks.harness import Harness, Launch, Problem, require
from benchmarks.radiation import sphere
from benchmarks.radiation.sphere import RESIDENT, TETRAHEDRA, SphereRun
from benchmarks.radiation.stiff import INPUTS, box_zones
from benchmarks.tables import table
from validation.markdown import Rows, figure

VARIANTS = {
    "16 groups": (RESIDENT,),
    "1 group": (RESIDENT, "groups.count=1"),
    "4 groups": (RESIDENT, "groups.count=4"),
    "64 groups": (RESIDENT, "groups.count=64"),
    "Second-order closure": (RESIDENT, "sweep.closure=auto"),
    "Tetrahedra": (RESIDENT, TETRAHEDRA, "sweep.closure=auto"),
}
REDUCED = {"RZ": (), "RZ, S16": ("angles.order=16",), "xy": ("mesh.geometry=xy",)}
CYLINDER_ZONES = (224, 448)
BETWEEN_SWEEPS = ("temperature", "acceleration", "convergence")
PHASES = ("sweep", *BETWEEN_SWEEPS, "opacity", "exchange")
CPU_ZONES = 8000
# UMT's published problems on a Sapphire Rapids core: the polar and azimuthal angles of an octant,
# the groups, and its G unknowns/s in whole steps. Then the zones that they have here.
UMT_PROBLEMS = ((2, 16, 0.061, CPU_ZONES), (3, 128, 0.125, CPU_ZONES // 8))


def rates_of(run: SphereRun) -> dict[str, str]:
    return {
        "Zones": f"{run['counters/zones']:,.0f}",
        "Sweeps (G unknowns/s)": figure(run.sweep_rate),
        "Whole steps (G unknowns/s)": figure(run.step_rate),
        "Sweeps in each step": run.sweeps,
        "Typical step (s)": figure(run.step_seconds),
    }


def rates(harness: Harness) -> Iterator[str]:
    yield table(
        "Resident",
        {title: rates_of(sphere.run(harness, *each)) for title, each in VARIANTS.items()},
    )


def geometries(harness: Harness) -> Iterator[str]:
    """Starting directions take time, and are not counted among the unknowns."""
    zones = box_zones(harness, CYLINDER_ZONES)
    cylinder = Problem("Cylinder", INPUTS / "cylinder.toml", (zones, RESIDENT, "output.xdmf=false"))
    runs = {"3D": sphere.run(harness, RESIDENT)}
    runs |= {title: SphereRun.of(harness.run(cylinder, *each)) for title, each in REDUCED.items()}
    rows = {
        title: rates_of(run) | {"Against 3D": f"{run.sweep_rate / runs['3D'].sweep_rate:.2f}"}
        for title, run in runs.items()
    }
    yield table("Geometry", rows)


def phases(harness: Harness) -> Iterator[str]:
    run = require(sphere.run(harness, RESIDENT))
    steps = run.series("history/seconds")
    seconds = {f"`{phase}`": run[f"timings/{phase}"] for phase in PHASES}
    seconds["The rest"] = sum(steps) - sum(seconds.values())
    seconds["The whole step"] = sum(steps)
    together = sum(run[f"timings/{phase}"] for phase in BETWEEN_SWEEPS)
    seconds[" + ".join(f"`{phase}`" for phase in BETWEEN_SWEEPS)] = together
    rows = {
        title: {"Mean (ms)": f"{1e3 * time / len(steps):,.1f}", "Share": f"{time / sum(steps):.1%}"}
        for title, time in seconds.items()
    }
    yield table("Phase of a resident step", rows)


def on_ranks(harness: Harness, count: int) -> SphereRun:
    """Each rank has one thread."""
    return sphere.run(
        harness, RESIDENT, sphere.zones(harness, CPU_ZONES), launch=Launch("cpu", count)
    )


def ranks(harness: Harness) -> Iterator[str]:
    runs = {count: on_ranks(harness, count) for count in harness.rank_counts()}
    rows: Rows = {
        str(count): {
            "Zones": f"{run['counters/zones']:,.0f}",
            "Sweeps in each step": run.sweeps,
            "Against one rank": f"{run['counters/sweeps'] / runs[1]['counters/sweeps']:.2f}",
        }
        for count, run in runs.items()
    }
    yield table("Ranks", rows)


def core(harness: Harness) -> Iterator[str]:
    rows: Rows = {}
    for count, groups, theirs, zones in UMT_PROBLEMS:
        changes = f"angles={{polar={count},azimuthal={count}}}", f"groups.count={groups}"
        size = sphere.zones(harness, zones)
        run = sphere.run(harness, RESIDENT, size, *changes, launch=Launch("cpu", 1))
        rows[f"{8 * count**2} x {groups}"] = rates_of(run) | {
            "UMT's whole steps": str(theirs),
            "Against UMT": f"{run.step_rate / theirs:.2f}",
        }
    yield table("Angles x groups", rows)
