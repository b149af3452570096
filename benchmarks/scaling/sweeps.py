"""The weak scaling of radiation: measured on CPU ranks, and simulated on GPUs."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import Harness, Launch, require
from benchmarks.measurement import Measurement, Values
from benchmarks.scaling.workloads import ONE_CORE, SPHERE
from benchmarks.tables import table, transposed
from validation import runner
from validation.markdown import Rows, figure

ONE_STEP = replace(SPHERE.problem, changes=("time.end=0.01 ns", "output.xdmf=false"))
CPU_ZONES = 4_000
SLOW_ZONES = 125  # few, so that the slow networks below decide the time
SLOW_NETWORKS = {"2e-3,1e9": "2 ms, 1 GB/s", "1e-4,1e7": "0.1 ms, 10 MB/s"}
LAGGED = "sweep.rank_boundaries=lagged"

GPU_ZONES = 100_000
FULL_GPU_ZONES = 750_000  # whose flux, tables and messages about fill 80 GB
SIMULATED_ZONES = 250_000  # of the mesh that stands for the whole
GPUS = (4, 16, 64, 256, 1024)


def simulated(text: str) -> dict[int, dict[str, str]]:
    """The rows that `fluence check --ranks` prints, by ranks and heading."""
    head, *rows = text[text.index("  Ranks ") :].splitlines()
    headings = re.split(r" {2,}", head.strip())
    return {int(row.split()[0]): dict(zip(headings, row.split(), strict=True)) for row in rows}


def predict(harness: Harness, timings: Path, ranks: int, mesh: str, network: str = "") -> float:
    """The seconds of a step, by the simulation."""
    flags = [f"--ranks={ranks}", f"--timings={timings}"]
    flags += [f"--network={network}"] if network else []
    text = harness.check_now(ONE_STEP, [mesh], ONE_CORE, flags)["text"]
    return float(simulated(text)[ranks]["Step (s)"])


def separate_runs(harness: Harness, ranks: int) -> Measurement:
    """The median of so many one-rank runs at once, and what it predicts for as many ranks."""
    each, whole = (SPHERE.sized(harness, count * CPU_ZONES) for count in (1, ranks))

    def make() -> Values:
        with runner.scratch_folder(harness.scratch) as folder, ThreadPoolExecutor(ranks) as pool:

            def solve(path: Path) -> Values:
                return harness.solve(ONE_STEP, [each], ONE_CORE, keep=path) | {"path": str(path)}

            runs = pool.map(solve, [folder / f"{copy}.h5" for copy in range(ranks)])
            in_order = sorted(runs, key=lambda run: run["timings/solve"])
            median = in_order[ranks // 2]
            step = predict(harness, Path(median.pop("path")), ranks, whole)
            return median | {"simulated": step, "slowest": in_order[-1]["timings/solve"]}

    return harness.measure(f"{ranks} separate runs {each}", make, ONE_STEP.path, ONE_CORE)


def against_simulation(seconds: float, expected: float) -> dict[str, str]:
    return {"Simulated (s)": figure(expected), "Error": f"{expected / seconds - 1:+.0%}"}


def radiation(harness: Harness) -> Iterator[str]:
    ranks = harness.options.max_ranks
    alone = require(separate_runs(harness, ranks))
    mesh = SPHERE.sized(harness, ranks * CPU_ZONES)
    run = harness.run(ONE_STEP, mesh, launch=Launch("cpu", ranks))
    row = {
        "Sweeps": f"{run['counters/sweeps']:.0f}",
        "In a separate run": f"{alone['counters/sweeps']:.0f}",
        "Separate runs, median / slowest (s)": " / ".join(
            figure(alone[key]) for key in ("timings/solve", "slowest")
        ),
        "Step (s)": figure(run["timings/solve"]),
        "Against separate runs": f"{SPHERE.rate(run) / ranks / SPHERE.rate(alone):.0%}",
    } | against_simulation(run["timings/solve"], alone["simulated"])
    yield table("Ranks", {f"{ranks}, of {harness.scaled(CPU_ZONES):,} zones each": row})


def predictions(harness: Harness, ranks: int, mesh: str) -> Measurement:
    """Of a step on each slow network, from a run of the same problem on one rank."""

    def make() -> Values:
        with runner.scratch_folder(harness.scratch) as folder:
            path = folder / "one.h5"
            return harness.solve(SPHERE.problem, [mesh], ONE_CORE, keep=path) | {
                f"simulated/{network}": predict(harness, path, ranks, mesh, network)
                for network in SLOW_NETWORKS
            }

    return harness.measure(f"predictions for {ranks} ranks {mesh}", make, ONE_STEP.path, ONE_CORE)


def networks(harness: Harness) -> Iterator[str]:
    """The second of two steps counts, since the first also chooses the multigrid's levels."""
    rows: Rows = {}
    most = harness.options.max_ranks
    for ranks in sorted({min(4, most), most}, reverse=True):
        mesh = SPHERE.sized(harness, ranks * SLOW_ZONES)
        expected = require(predictions(harness, ranks, mesh))
        for network, title in SLOW_NETWORKS.items():
            launch = Launch("cpu", ranks, network=network)
            run = require(harness.run(SPHERE.problem, mesh, launch=launch))
            seconds = run.series("history/seconds")[-1]
            rows[f"{ranks}, {title}"] = {
                "Sweeps": f"{run.series('history/iterations')[-1]:.0f}",
                "Step (s)": figure(seconds),
            } | against_simulation(seconds, expected[f"simulated/{network}"])
        network, title = next(iter(SLOW_NETWORKS.items()))
        launch = Launch("cpu", ranks, network=network)
        run = require(harness.run(SPHERE.problem, mesh, LAGGED, launch=launch))
        rows[f"{ranks}, {title}, lagged"] = {
            "Sweeps": f"{run.series('history/iterations')[-1]:.0f}",
            "Step (s)": figure(run.series("history/seconds")[-1]),
        }
    yield table("Ranks and network", rows)


def simulation(harness: Harness) -> Iterator[str]:
    mesh = SPHERE.sized(harness, SIMULATED_ZONES)
    gpus = ",".join(str(count) for count in GPUS if 100 * count < harness.scaled(SIMULATED_ZONES))
    columns: Rows = {}
    for zones, network in ((GPU_ZONES, "25e9"), (FULL_GPU_ZONES, "25e9"), (GPU_ZONES, "3.1e9")):
        flags = f"--ranks={gpus}", f"--zones-per-rank={zones}", f"--network=40e-6,{network}"
        run = require(harness.check(SPHERE.problem, mesh, launch=ONE_CORE, flags=flags))
        for count, row in simulated(run.values["text"]).items():
            column = columns.setdefault(f"{count:,}", {})
            if not column:
                column |= {
                    "Grid": row["Grid"],
                    "A sweep (ms)": figure(1e3 * float(row["Sweep (s)"])),
                    "A step (ms)": figure(1e3 * float(row["Step (s)"])),
                }
            title = f"Efficiency, {zones:,} zones each at {1e-9 * float(network):g} GB/s"
            column[title] = f"{float(row['Efficiency'].rstrip('%')):.0f}%"
    yield table("Simulated, by GPUs", transposed(columns))
