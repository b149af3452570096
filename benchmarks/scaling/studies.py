"""The tables of a scaling study."""

import statistics
from collections.abc import Callable, Iterator

from benchmarks.harness import Harness, Launch, require
from benchmarks.measurement import Measurement
from benchmarks.scaling.model import Link, Partition, RadiationModel, TransportModel
from benchmarks.scaling.workloads import SHOWERS, SPHERE, Workload, partitions, tally_bytes
from benchmarks.tables import megabytes, table
from validation.markdown import Rows, figure

ONE_GPU = Launch("fluence", ranks=1)
GPUS = (1, 4, 16, 64, 256, 1024)

# Assumed, not measured. A GPU's latency includes two small kernels, two copies and a wait.
SHARED_MEMORY = Link(2e-6, 5e9)
NETWORKS = {"25 GB/s": Link(40e-6, 25e9), "3.1 GB/s": Link(40e-6, 3.1e9)}


def busy_share(run: Measurement) -> float:
    """Of the solve: in steps for transport, and outside the sweep's exchanges for radiation."""
    if "timings/run" in run.values:
        return statistics.mean(run.series("timings/run")) / run["timings/solve"]
    return 1 - statistics.mean(run.series("timings/exchange")) / run["timings/solve"]


def study(
    harness: Harness, work: Workload, whole: int, each: int, model: Callable[[int, int], float]
) -> str:
    """Strong scaling of `whole`, and weak of `each` to a rank. `model` takes a size and ranks."""
    alone = work.run(harness, each)
    rows: Rows = {}
    for kind in ("Strong", "Weak"):
        first = work.run(harness, whole) if kind == "Strong" else alone
        for ranks in harness.rank_counts():
            size = whole if kind == "Strong" else each * ranks
            run = work.run(harness, size, Launch("cpu", ranks))
            efficiency = work.rate(run) / (ranks * work.rate(first))
            limit = work.rate_of_copies(harness, each, ranks) / work.rate(alone)
            rows[f"{kind}, {ranks}"] = {
                work.counter.split("/")[1].capitalize(): f"{run[work.counter]:,.0f}",
                "Time (s)": figure(run["timings/solve"]),
                "Efficiency": f"{efficiency:.0%}",
                "Of separate runs": f"{limit:.0%}",
                "Against those": f"{efficiency / limit:.0%}",
                "Not waiting": f"{busy_share(run):.0%}",
                "Model (s)": figure(model(size, ranks) / limit),
            }
    return table("Ranks", rows)


def transport(harness: Harness) -> Iterator[str]:
    whole, each = 640, 100
    model = TransportModel.of(*(require(SHOWERS.run(harness, size)) for size in (each, whole)))

    def predict(size: int, ranks: int) -> float:
        return model.seconds(harness.scaled(size), ranks, SHARED_MEMORY, tally_bytes(harness, size))

    yield study(harness, SHOWERS, whole, each, predict)


def radiation(harness: Harness) -> Iterator[str]:
    whole, each = 8_000, 1_000
    alone = require(SPHERE.run(harness, each))

    def predict(size: int, ranks: int) -> float:
        partition = partitions(harness, size, harness.rank_counts())[ranks]
        return RadiationModel(alone, partition.stages).seconds(ranks, partition, SHARED_MEMORY)

    yield study(harness, SPHERE, whole, each, predict)


def memory(harness: Harness) -> Iterator[str]:
    zones = 250_000
    peaks = {}
    for ranks in harness.rank_counts():
        size = SPHERE.sized(harness, zones)
        run = harness.check(SPHERE.problem, size, launch=Launch("cpu", ranks))
        peaks[str(ranks)] = megabytes(run["process_peak_bytes"])
    rows = {"Most memory of a rank (MB)": peaks}
    yield table(f"Set-up of {harness.scaled(zones):,} zones, by ranks", rows)


def threads(harness: Harness) -> Iterator[str]:
    rows: Rows = {}
    for title, work, size in (("Transport", SHOWERS, 100), ("Radiation", SPHERE, 2_000)):
        serial = work.rate(work.run(harness, size))
        runs = {count: work.run(harness, size, Launch("openmp", 1, count)) for count in (1, 4, 16)}
        rows[title] = {str(count): figure(work.rate(run) / serial) for count, run in runs.items()}
    yield table("Speed against the Serial space, by threads", rows)


def launchers(harness: Harness) -> Iterator[str]:
    rows: Rows = {}
    for title, work in (
        ("TestEM3 (showers/s)", SHOWERS),
        ("Sphere (zones/s, for two steps)", SPHERE),
    ):
        launches = ONE_GPU, Launch("kokkos", ranks=1)
        native, kokkos = (work.rate(work.run(harness, 100_000, each)) for each in launches)
        rows[title] = {
            "Native": figure(native),
            "Kokkos": figure(kokkos),
            "Ratio": f"{kokkos / native:.2f}",
        }
    yield table("Launcher", rows)


def projection(harness: Harness) -> Iterator[str]:
    each = 100_000
    few, many = (require(SHOWERS.run(harness, size, ONE_GPU)) for size in (10_000, each))
    showers = TransportModel.of(few, many)
    tallies = tally_bytes(harness, each)
    small, sphere = (require(SPHERE.run(harness, zones, ONE_GPU)) for zones in (300, each))
    small_stages = partitions(harness, 300, [1])[1].stages
    floor = small["timings/sweep"] / small["counters/sweeps"] / small_stages
    coarse = partitions(harness, 500_000, GPUS)

    def partition(gpus: int) -> Partition:
        return coarse[gpus].refined(gpus * sphere["counters/zones"] / coarse[1].zones)

    model = RadiationModel(sphere, partition(1).stages, floor)
    slow = NETWORKS["3.1 GB/s"]
    times: dict[str, Callable[[int], float]] = {
        "Transport, weak: 100,000 showers each": lambda gpus: showers.seconds(
            each * gpus, gpus, slow, tallies
        ),
        "Transport, strong: 10 million in all": lambda gpus: (
            gpus * showers.seconds(1e7, gpus, slow, tallies)
        ),
    }
    costs = {title: [cost(gpus) for gpus in GPUS] for title, cost in times.items()}
    for name, link in NETWORKS.items():
        title = f"Radiation, weak: 100,000 zones each, at {name}"
        costs[title] = [model.seconds(gpus, partition(gpus), link) for gpus in GPUS]
    rows = {
        title: {f"{gpus:,}": f"{row[0] / cost:.0%}" for gpus, cost in zip(GPUS, row, strict=True)}
        for title, row in costs.items()
    }
    rows["The sweep's stages"] = {f"{gpus:,}": f"{partition(gpus).stages:,.0f}" for gpus in GPUS}
    rows["Their balance"] = {f"{gpus:,}": f"{partition(gpus).balance:.2f}" for gpus in GPUS}
    yield table("Projected efficiency, by GPUs", rows)
