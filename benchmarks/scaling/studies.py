"""The tables of a scaling study."""

import statistics
from collections.abc import Callable, Iterator

from benchmarks.harness import Harness, Launch, require
from benchmarks.scaling.model import Link, TransportModel
from benchmarks.scaling.workloads import SHOWERS, SPHERE, Workload, tally_bytes
from benchmarks.tables import megabytes, table
from validation.markdown import Rows, figure

ONE_GPU = Launch("fluence", ranks=1)
GPUS = (1, 4, 16, 64, 256, 1024)

# Assumed, not measured. A GPU's latency includes two small kernels, two copies and a wait.
SHARED_MEMORY = Link(2e-6, 5e9)
SLOW_NETWORK = Link(40e-6, 3.1e9)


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
            working = statistics.mean(run.series("timings/run"))
            rows[f"{kind}, {ranks}"] = {
                work.counter.split("/")[1].capitalize(): f"{run[work.counter]:,.0f}",
                "Time (s)": figure(run["timings/solve"]),
                "Efficiency": f"{efficiency:.0%}",
                "Of separate runs": f"{limit:.0%}",
                "Against those": f"{efficiency / limit:.0%}",
                "Not waiting": f"{working / run['timings/solve']:.0%}",
                "Model (s)": figure(model(size, ranks) / limit),
            }
    return table("Ranks", rows)


def transport(harness: Harness) -> Iterator[str]:
    whole, each = 640, 100
    model = TransportModel.of(*(require(SHOWERS.run(harness, size)) for size in (each, whole)))

    def predict(size: int, ranks: int) -> float:
        return model.seconds(harness.scaled(size), ranks, SHARED_MEMORY, tally_bytes(harness, size))

    yield study(harness, SHOWERS, whole, each, predict)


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
    times: dict[str, Callable[[int], float]] = {
        "Transport, weak: 100,000 showers each": lambda gpus: showers.seconds(
            each * gpus, gpus, SLOW_NETWORK, tallies
        ),
        "Transport, strong: 10 million in all": lambda gpus: (
            gpus * showers.seconds(1e7, gpus, SLOW_NETWORK, tallies)
        ),
    }
    costs = {title: [cost(gpus) for gpus in GPUS] for title, cost in times.items()}
    rows = {
        title: {f"{gpus:,}": f"{row[0] / cost:.0%}" for gpus, cost in zip(GPUS, row, strict=True)}
        for title, row in costs.items()
    }
    yield table("Projected efficiency, by GPUs", rows)
