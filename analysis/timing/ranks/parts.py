"""The tables of a scaling study."""

import re
import statistics
from collections.abc import Callable, Sequence

from timing.ranks.lab import SHOWERS, SPHERE, Case, Lab
from timing.ranks.model import Link, RadiationModel, Sharing, TransportModel
from timing.sphere.run import Run
from timing.sphere.table import Rows, figure, table

RANKS = (1, 2, 4, 8, 16)
GPUS = (1, 4, 16, 64, 256, 1024)

# Assumed, not measured. A GPU's latency includes two small kernels, two copies and a wait.
SHARED_MEMORY = Link(2e-6, 5e9)
NETWORKS = {"25 GB/s": Link(40e-6, 25e9), "3.1 GB/s": Link(40e-6, 3.1e9)}


def seconds(run: Run) -> float:
    return run["timings/solve"]


def rate(case: Case, run: Run) -> float:
    return run[case.counter] / seconds(run)


def busy_share(run: Run) -> float:
    """Of the solve: in steps for transport, and outside the sweep's exchanges for radiation."""
    if "timings/run" in run.record:
        return statistics.mean(run.values("timings/run")) / seconds(run)
    return 1 - statistics.mean(run.values("timings/exchange")) / seconds(run)


def measured_on(run: Run) -> str:
    return f"Measured on {run.record['device']} ({run.record['backend']})."


def sharings(lab: Lab, zones: int, counts: Sequence[int]) -> dict[int, Sharing]:
    rows = lab.sharing(zones, counts).items()
    return {count: Sharing(row[0], row[1], row[3], row[4]) for count, row in rows}


def tally_bytes(lab: Lab, showers: int) -> float:
    """A little over, as a few track slots and the room for failed tracks are counted too."""
    text = lab.check(SHOWERS, showers, flags=["--set=stepping.track_slots=32"])["text"]
    found = re.search(r"([\d.]+) MB for the tallies", text)
    if not found:
        raise SystemExit("fluence check did not give the size of the tallies")
    return 1e6 * float(found[1])


def study(lab: Lab, case: Case, whole: int, each: int, model: Callable[[int, int], float]) -> str:
    """Strong scaling of `whole`, and weak of `each` to a rank. `model` takes a size and ranks."""
    alone = lab.run("cpu", case, each)
    rows: Rows = {}
    for kind in ("Strong", "Weak"):
        first = lab.run("cpu", case, whole) if kind == "Strong" else alone
        for ranks in RANKS:
            size = whole if kind == "Strong" else each * ranks
            run = lab.run("cpu", case, size, ranks)
            efficiency = rate(case, run) / (ranks * rate(case, first))
            copies = lab.copies(case, each, ranks)
            limit = statistics.mean(rate(case, copy) for copy in copies) / rate(case, alone)
            rows[f"{kind}, {ranks}"] = {
                case.counter.split("/")[1].capitalize(): f"{run[case.counter]:,.0f}",
                "Time (s)": figure(seconds(run)),
                "Efficiency": f"{efficiency:.0%}",
                "Of separate runs": f"{limit:.0%}",
                "Against those": f"{efficiency / limit:.0%}",
                "Not waiting": f"{busy_share(run):.0%}",
                "Model (s)": figure(model(size, ranks) / limit),
            }
    return f"{table('Ranks', rows)}\n\n{measured_on(alone)}"


def transport(lab: Lab) -> str:
    whole, each = 640, 100
    model = TransportModel.of(lab.run("cpu", SHOWERS, each), lab.run("cpu", SHOWERS, whole))

    def predict(size: int, ranks: int) -> float:
        return model.seconds(lab.scaled(size), ranks, SHARED_MEMORY, tally_bytes(lab, size))

    return study(lab, SHOWERS, whole, each, predict)


def radiation(lab: Lab) -> str:
    whole, each = 8_000, 1_000

    def predict(size: int, ranks: int) -> float:
        sharing = sharings(lab, size, RANKS)[ranks]
        model = RadiationModel(lab.run("cpu", SPHERE, each), sharing.stages)
        return model.seconds(ranks, sharing, SHARED_MEMORY)

    return study(lab, SPHERE, whole, each, predict)


def memory(lab: Lab) -> str:
    zones = 250_000
    peaks = {str(ranks): figure(1e-6 * lab.check(SPHERE, zones, ranks)["bytes"]) for ranks in RANKS}
    rows = {"Most memory of a rank (MB)": peaks}
    return table(f"Set-up of {lab.scaled(zones):,} zones, by ranks", rows)


def threads(lab: Lab) -> str:
    rows: Rows = {}
    for title, case, size in (("Transport", SHOWERS, 100), ("Radiation", SPHERE, 2_000)):
        serial = lab.run("cpu", case, size)
        rows[title] = {
            str(count): figure(seconds(serial) / seconds(lab.run("openmp", case, size, 1, count)))
            for count in (1, 4, 16)
        }
    return table("Speed against the Serial space, by threads", rows)


def launchers(lab: Lab) -> str:
    rows: Rows = {}
    for title, case, size in (
        ("TestEM3 (showers/s)", SHOWERS, 100_000),
        ("Sphere (zones/s, for two steps)", SPHERE, 100_000),
    ):
        native, kokkos = (rate(case, lab.run(build, case, size)) for build in ("gpu", "kokkos"))
        rows[title] = {
            "Native": figure(native),
            "Kokkos": figure(kokkos),
            "Ratio": f"{kokkos / native:.2f}",
        }
    return f"{table('Launcher', rows)}\n\n{measured_on(lab.run('gpu', SHOWERS, 100_000))}"


def projection(lab: Lab) -> str:
    each = 100_000
    showers = TransportModel.of(lab.run("gpu", SHOWERS, 10_000), lab.run("gpu", SHOWERS, each))
    tallies = tally_bytes(lab, each)
    small, sphere = (lab.run("gpu", SPHERE, zones) for zones in (300, each))
    floor = small["timings/sweep"] / small["counters/sweeps"] / sharings(lab, 300, [1])[1].stages
    coarse = sharings(lab, 500_000, GPUS)

    def sharing(gpus: int) -> Sharing:
        return coarse[gpus].refined(gpus * sphere["counters/zones"] / coarse[1].zones)

    model = RadiationModel(sphere, sharing(1).stages, floor)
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
        costs[title] = [model.seconds(gpus, sharing(gpus), link) for gpus in GPUS]
    rows = {
        title: {f"{gpus:,}": f"{row[0] / cost:.0%}" for gpus, cost in zip(GPUS, row, strict=True)}
        for title, row in costs.items()
    }
    rows["The sweep's stages"] = {f"{gpus:,}": f"{sharing(gpus).stages:,.0f}" for gpus in GPUS}
    rows["Their balance"] = {f"{gpus:,}": f"{sharing(gpus).balance:.2f}" for gpus in GPUS}
    return table("Projected efficiency, by GPUs", rows)
