"""What streaming costs, as the mesh grows and as the batches change."""

import math
from collections.abc import Iterator

from benchmarks import bus
from benchmarks.harness import Harness, require
from benchmarks.radiation import sphere
from benchmarks.radiation.speed import rates_of
from benchmarks.radiation.sphere import RESIDENT, SphereRun, budget
from benchmarks.tables import gigabytes, megabytes, table, transposed
from validation.markdown import Rows, figure

STREAMED = "sweep.mode=streamed"
PER_STEP = (STREAMED, "sweep.streaming=per_step")
SINGLE = "sweep.precision=single"
PASS = ("exposed_h2d", "total_compute", "exposed_d2h")
FILL_AND_DRAIN = ("exposed_h2d", "ramp_up", "ramp_down", "exposed_d2h")
PIPELINE = ("exposed_h2d", "ramp_up", "total_compute", "stalled", "ramp_down", "exposed_d2h")

# From "Experiences with CUDA Streaming in Teton's Linear Sweep": its four GPUs' memory together,
# and its best rate (M unknowns/s) for each count of zones.
TETON_BYTES = 34e9
TETON_RATES = {150_000: 60.16, 300_000: 63.33, 600_000: 56.66, 1_200_000: 41.10}
LEAST_ZONES = 10_000  # few, as the least budget is slow
STUDY_ZONES = 50_000
STUDY = {16: (5, 10, 20, 40, 80), 4: (5, 20, 80), 1: (5, 20, 80)}  # angles, by groups


def quarter_budget(resident: SphereRun) -> str:
    return budget("gpu_memory", resident["ranks/angular_flux_bytes"] / 4)


def in_teton_budget(harness: Harness, zones: int, *changes: str) -> SphereRun:
    size = budget("gpu_memory", harness.scaled(TETON_BYTES))
    return sphere.run(harness, STREAMED, size, sphere.zones(harness, zones), *changes)


def describe(run: SphereRun) -> dict[str, str]:
    def memory(where: str) -> str:
        return gigabytes(*(run[f"ranks/{where}_{kind}_bytes"] for kind in ("predicted", "peak")))

    flux = (run[f"ranks/{where}_flux_bytes"] for where in ("resident", "pinned"))
    return {
        "Flux on the GPU / on the host (GB)": gigabytes(*flux),
        "GPU allocations, predicted / measured (GB)": memory("gpu"),
        "GPU in use, by nvidia-smi (GB)": gigabytes(run["gpu_in_use_bytes"]),
        "Host, predicted / measured (GB)": memory("host"),
        "Batch (angles x groups)": run.batch,
        "Sweeps in each step": run.sweeps,
        "Sweeps (G unknowns/s)": figure(run.sweep_rate),
        "Typical step (s)": figure(run.step_seconds),
    }


def differences(run: SphereRun) -> dict[str, str]:
    return {
        "Temperature, against resident": f"{run['differences/temperature']:.0e}",
        "Radiation energy, against resident": f"{run['differences/radiation_energy']:.0e}",
    }


def bus_speed(harness: Harness, resident: SphereRun) -> float:
    """In GB/s each way. A CPU build has no bus, and takes an H100's."""
    if harness.options.bus or not resident.on_gpu:
        return float(harness.options.bus or 46)
    run = harness.measure(
        "the bus", lambda: {"seconds": 1e9 / bus.bytes_per_second()}, sphere.INPUT
    )
    return 1 / run["seconds"]


def costs(run: SphereRun, resident: SphereRun, speed: float) -> dict[str, str]:
    """The allowance is a resident step, and the time of the host's part of the flux on the bus."""
    if run["ranks/pinned_flux_bytes"] == 0:
        return {}
    allowance = resident.step_seconds + 1e-9 * run["ranks/pinned_flux_bytes"] / speed
    seconds = {phase: run[f"timings/{phase}"] for phase in PIPELINE}
    share = sum(seconds[each] for each in FILL_AND_DRAIN) / sum(seconds[each] for each in PASS)
    return {
        f"Allowance: resident + host's flux at {speed:.0f} GB/s (s)": figure(allowance),
        "Step, against the allowance": f"{run.step_seconds / allowance:.2f}",
        "Filling and draining, share of a pass": f"{share:.1%}",
    } | {f"`{phase}`, whole run (s)": f"{time:.3f}" for phase, time in seconds.items()}


def streaming(harness: Harness) -> Iterator[str]:
    resident = require(sphere.run(harness, RESIDENT))
    quarter = quarter_budget(resident)
    speed = bus_speed(harness, resident)
    ways = {
        "Per step": (*PER_STEP, quarter),
        "Per iteration": (STREAMED, "sweep.streaming=per_iteration", quarter),
        "Auto": ("sweep.mode=auto", quarter),
        "Per step, single": (*PER_STEP, SINGLE, quarter),
        "Resident, single": (RESIDENT, SINGLE),
    }
    columns = {"Resident": describe(resident)}
    for title, changes in ways.items():
        run = sphere.run_against_resident(harness, *changes)
        columns[title] = describe(run) | costs(run, resident, speed) | differences(run)
    size = gigabytes(resident["ranks/angular_flux_bytes"] / 4)
    yield table(f"In {size} GB, unless resident", transposed(columns))


def scaling(harness: Harness) -> Iterator[str]:
    runs = {zones: in_teton_budget(harness, zones) for zones in TETON_RATES}
    fewest = min(runs)
    teton = {zones: rate / TETON_RATES[fewest] for zones, rate in TETON_RATES.items()}
    columns = {
        f"{harness.scaled(zones):,}": rates_of(run)
        | {
            "Sweeps, against the smallest": f"{run.sweep_rate / runs[fewest].sweep_rate:.0%}",
            "Whole steps, against the smallest": f"{run.step_rate / runs[fewest].step_rate:.0%}",
            "Teton's sweeps, against its smallest": f"{teton[zones]:.0%}",
            "Least GPU budget, without the driver's (GB)": gigabytes(run["ranks/gpu_least_bytes"]),
        }
        | describe(run)
        for zones, run in runs.items()
    }
    yield table(f"Streamed in {gigabytes(harness.scaled(TETON_BYTES))} GB", transposed(columns))

    one_step = (STREAMED, sphere.zones(harness, LEAST_ZONES), "time.end=0.01 ns")
    roomy = require(sphere.run(harness, *one_step))
    tight = sphere.run(harness, *one_step, budget("gpu_memory", roomy["ranks/gpu_least_bytes"]))
    rows = {
        title: {
            "Least budget (MB)": megabytes(run["ranks/gpu_least_bytes"]),
            "GPU allocations (MB)": megabytes(run["ranks/gpu_peak_bytes"]),
            "Batch (angles x groups)": run.batch,
            "Sweeps": run.sweeps,
            "Time (s)": figure(run.step_seconds),
        }
        for title, run in (("With no budget", roomy), ("In the least budget", tight))
    }
    yield table(f"One step of {roomy['counters/zones']:,.0f} zones", rows)


def batches(harness: Harness) -> Iterator[str]:
    auto = in_teton_budget(harness, STUDY_ZONES)
    rows: Rows = {}
    fixed: list[SphereRun] = []
    for groups, counts in STUDY.items():
        row = rows[str(groups)] = {}
        for angles in counts:
            batch = (f"sweep.batch_groups={groups}", f"sweep.batch_angles={angles}")
            fixed.append(in_teton_budget(harness, STUDY_ZONES, *batch))
            row[f"{angles} angles"] = figure(fixed[-1].step_seconds)
    yield table("Typical step (s), by groups in a batch", rows)

    best = min(fixed, key=lambda run: math.inf if run.failed else run.step_seconds)
    rows = {
        title: {"Batch (angles x groups)": run.batch}
        | rates_of(run)
        | {"Step, against the best": f"{run.step_seconds / best.step_seconds:.2f}"}
        for title, run in (("The best of those", best), ("Automatic", auto))
    }
    yield table(f"Streamed in {gigabytes(harness.scaled(TETON_BYTES))} GB", rows)
