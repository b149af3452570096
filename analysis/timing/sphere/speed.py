"""The resident sweep's speed. Each part yields its tables, as Markdown."""

import shlex
from collections.abc import Iterator

from timing.sphere.bench import TETRAHEDRA, Bench, GapError
from timing.sphere.run import Run
from timing.sphere.table import Rows, figure, table

RESIDENT = ("sweep.mode=resident",)
VARIANTS = {
    "16 groups": RESIDENT,
    "1 group": (*RESIDENT, "groups.count=1"),
    "4 groups": (*RESIDENT, "groups.count=4"),
    "64 groups": (*RESIDENT, "groups.count=64"),
    "Second-order closure": (*RESIDENT, "sweep.closure=auto"),
    "Tetrahedra": (*RESIDENT, TETRAHEDRA, "sweep.closure=auto"),
}
BETWEEN_SWEEPS = ("temperature", "acceleration", "convergence")
PHASES = ("sweep", *BETWEEN_SWEEPS, "opacity", "exchange")
CPU_ZONES = 8000
UMT_CORE = 0.061  # G unknowns/s in whole steps, at 32 angles and 16 groups, on Sapphire Rapids


def rates_of(run: Run) -> dict[str, str]:
    return {
        "Zones": f"{run['counters/zones']:,.0f}",
        "Sweeps (G unknowns/s)": figure(run.sweep_rate),
        "Whole steps (G unknowns/s)": figure(run.step_rate),
        "Sweeps in each step": run.sweeps,
        "Typical step (s)": figure(run.step_seconds),
    }


def rates(bench: Bench) -> Iterator[str]:
    yield table("Resident", {title: rates_of(bench.run(*each)) for title, each in VARIANTS.items()})


def phases(bench: Bench) -> Iterator[str]:
    run = bench.need(*RESIDENT)
    steps = run.values("history/seconds")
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


def on_ranks(bench: Bench, count: int) -> Run:
    """Each rank has one thread."""
    changes = (*RESIDENT, bench.zones(CPU_ZONES))
    mpirun = [*shlex.split(bench.options.mpirun), str(count)] if count > 1 else []
    launcher = ["env", "OMP_NUM_THREADS=1", *mpirun]
    return bench.find(f"{' '.join(changes)}, -n {count}", lambda: bench.launch(changes, launcher))


def ranks(bench: Bench) -> Iterator[str]:
    runs = {count: on_ranks(bench, count) for count in (1, 2, 4, 8, 16)}
    rows: Rows = {
        str(count): {
            "Zones": f"{run['counters/zones']:,.0f}",
            "Sweeps in each step": run.sweeps,
            "Against one rank": f"{run['counters/sweeps'] / runs[1]['counters/sweeps']:.2f}",
        }
        for count, run in runs.items()
    }
    yield table("Ranks", rows)


def core(bench: Bench) -> Iterator[str]:
    run = on_ranks(bench, 1)
    if run.on_gpu:
        raise GapError("this part needs a CPU build, which `--cpu-fluence` names")
    ours = rates_of(run) | {"Against UMT": f"{run.step_rate / UMT_CORE:.2f}"}
    theirs = {"Whole steps (G unknowns/s)": str(UMT_CORE)}
    yield table("One core", {"Fluence": ours, "UMT, as published": theirs})
