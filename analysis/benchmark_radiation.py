#!/usr/bin/env python3
"""Measures the radiating sphere, resident and streamed, and prints Markdown tables."""

import argparse
import tempfile
from pathlib import Path

import runner

SPHERE = Path(__file__).resolve().parent.parent / "inputs" / "radiation" / "sphere.toml"
PHASES = ("setup", "solve", "sweep", "acceleration", "temperature", "convergence", "opacity")
PIPELINE = ("exposed_h2d", "ramp_up", "total_compute", "stalled", "ramp_down", "exposed_d2h")


def measure(options: argparse.Namespace, changes: list[str]) -> runner.Result:
    with tempfile.TemporaryDirectory(dir=".") as scratch, runner.watch_gpu_memory() as samples:
        result = runner.run(options, SPHERE, Path(scratch, "run.h5"), [*options.set, *changes])
    result["driver_peak"] = max(samples, default=float("nan"))
    return result


def describe(result: runner.Result, resident: runner.Result) -> dict[str, str]:
    def memory(where: str) -> str:
        sizes = (result[f"ranks/{where}_{kind}_bytes"].max() for kind in ("predicted", "peak"))
        return " / ".join(f"{1e-6 * size:,.0f}" for size in sizes)

    unknowns = float(result["counters/unknowns"] * result["counters/sweeps"])
    batch = (result[f"ranks/batch_{what}"][0] for what in ("angles", "groups"))
    difference = abs(result["zones/temperature"] / resident["zones/temperature"] - 1).max()
    return {
        "Sweep (G unknowns/s)": f"{1e-9 * unknowns / result['timings/sweep'].max():.3g}",
        "Sweeps in each step": " ".join(str(count) for count in result["history/iterations"]),
        "Batch (angles x groups)": " x ".join(map(str, batch)),
        "Temperature, against resident": f"{difference:.0e}",
        "GPU allocations, predicted / measured (MB)": memory("gpu"),
        "GPU in use, by nvidia-smi (MB)": f"{1e-6 * result['driver_peak']:,.0f}",
        "Host, predicted / measured (MB)": memory("host"),
    } | {
        f"`{phase}` (s)": f"{result[key].max():.3f}"
        if (key := f"timings/{phase}") in result
        else ""
        for phase in (*PHASES, *PIPELINE)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    runner.add_program_options(parser)
    parser.add_argument("--set", action="append", default=[], help="section.key=value")
    options = parser.parse_args()

    resident = measure(options, ["sweep.mode=resident"])
    budget = resident["ranks/angular_flux_bytes"].min() // 4
    runs = {"Resident": resident}
    for how in ("step", "iteration"):
        changes = [
            "sweep.mode=streamed",
            f"sweep.streaming=per_{how}",
            f"sweep.gpu_memory={budget} B",
        ]
        runs[f"Streamed per {how}"] = measure(options, changes)

    columns = [describe(result, resident) for result in runs.values()]
    print(f"| | {' | '.join(runs)} |\n|---|{'--:|' * len(runs)}")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")
    print(f"\n{resident['ranks']} x {resident['device']} ({resident['backend']});", end=" ")
    print(f"streamed in a budget of {1e-6 * budget:,.0f} MB for each rank.")


if __name__ == "__main__":
    main()
