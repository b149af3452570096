"""How memory and set-up grow with the zones, and so how many zones a machine can take."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from benchmarks.harness import Harness, NotMeasuredError, require
from benchmarks.radiation import sphere
from benchmarks.radiation.sphere import RESIDENT, SphereRun, budget
from benchmarks.radiation.streamed import (
    PER_STEP,
    STREAMED,
    TETON_RATES,
    differences,
    in_teton_budget,
    quarter_budget,
)
from benchmarks.tables import gigabytes, table, transposed
from validation.markdown import figure


@dataclass(frozen=True)
class Footprint:
    """A rank's bytes: those that it always takes, and those for each zone."""

    fixed_gpu: float
    fixed_host: float
    gpu: float  # the least that would do
    host: float  # besides the flux
    flux: float

    def limits(self, gpu: float, host: float, disk: float) -> dict[str, float]:
        """The most zones, by what runs out. Only the flux is free to go anywhere."""
        gpu, host = gpu - self.fixed_gpu, host - self.fixed_host
        return {
            "the GPU": gpu / self.gpu,
            "the host": host / self.host,
            "room for the flux": (gpu + host + disk) / (self.gpu + self.host + self.flux),
        }

    def host_bytes(self, zones: float) -> float:
        """With all the flux there."""
        return self.fixed_host + zones * (self.host + self.flux)

    def formula(self) -> str:
        gpu, host = (f"{1e-6 * size:,.0f} MB" for size in (self.fixed_gpu, self.fixed_host))
        return (
            f"    zones = min((GPU - {gpu}) / {self.gpu:,.0f} B,\n"
            f"                (host - {host}) / {self.host:,.0f} B,\n"
            f"                (GPU - {gpu} + host - {host} + disk)"
            f" / ({self.gpu:,.0f} + {self.host:,.0f} + {self.flux:,.0f}) B)"
        )


def empty_run(harness: Harness) -> SphereRun:
    """It has the fewest zones that a sphere can, and so shows what the process itself takes."""
    return require(sphere.run(harness, STREAMED, "mesh.sphere.zones=7", "time.end=0.01 ns"))


def footprint_of(small: SphereRun, empty: SphereRun) -> Footprint:
    zones = small["ranks/zones"]
    driver = small["gpu_in_use_bytes"] - small["ranks/gpu_peak_bytes"]
    added = small.host_bytes_besides_flux - empty.host_bytes_besides_flux
    return Footprint(
        fixed_gpu=float(np.nan_to_num(driver)) if small.on_gpu else 0,
        fixed_host=empty.host_bytes_besides_flux,
        gpu=small["ranks/gpu_least_bytes"] / zones,
        host=added / zones,
        flux=small["ranks/angular_flux_bytes"] / zones,
    )


def machines(footprint: Footprint, ours: tuple[float, float, float]) -> str:
    gpu, host, _ = ours
    rows = {}
    for sizes in (ours, (gpu, host, 0), (gpu, host, 2000), (gpu, 1000, 20000), (16, 64, 0)):
        limits = footprint.limits(*(1e9 * size for size in sizes))
        limit = min(limits, key=limits.__getitem__)
        rows[", ".join(f"{size:,g}" for size in sizes)] = {
            "Most zones (millions)": figure(1e-6 * limits[limit]),
            "Limited by": limit,
        }
    return table("GPU, host, disk (GB)", rows)


def checked(footprint: Footprint, run: SphereRun, gpu: float) -> dict[str, str]:
    zones, flux = run["ranks/zones"], run["ranks/angular_flux_bytes"]
    least = gigabytes(zones * footprint.gpu, run["ranks/gpu_least_bytes"])
    return {
        "Flux, formula / run (GB)": gigabytes(zones * footprint.flux, flux),
        f"Flux, against the GPU's {gpu:g} GB": f"{1e-9 * flux / gpu:.2f}",
        "Least GPU, formula / run (GB)": least,
        "Host, formula / measured (GB)": gigabytes(footprint.host_bytes(zones), run.host_bytes),
    }


def spilling(harness: Harness, footprint: Footprint) -> str:
    """The host's budget is half the flux, unless the problem is so small that it has to be more."""
    resident = require(sphere.run(harness, RESIDENT))
    streamed = (*PER_STEP, quarter_budget(resident))
    unlimited = sphere.run_against_resident(harness, *streamed)
    flux = resident["ranks/angular_flux_bytes"]
    size = max(round(unlimited["ranks/host_peak_bytes"] - 0.75 * flux, -6), flux / 2)
    changes = (*streamed, budget("host_memory", size), 'sweep.scratch="SCRATCH"')
    run = sphere.run_against_resident(harness, *changes)
    on_cpu = run["ranks/host_peak_bytes"] - run.host_bytes
    beyond = footprint.host_bytes(run["ranks/zones"]) + on_cpu - size
    column = {
        "Flux (GB)": gigabytes(flux),
        "Host, budget / measured (GB)": gigabytes(size, run["ranks/host_peak_bytes"]),
        "On disk, formula / run (GB)": gigabytes(beyond, run["ranks/spilled_flux_bytes"]),
        "Typical step (s)": figure(run.step_seconds),
        "The same with no host budget (s)": figure(unlimited.step_seconds),
    }
    title = f"{resident['counters/zones']:,.0f} zones"
    return table("With a scratch file", transposed({title: column | differences(run)}))


def capacity(harness: Harness) -> Iterator[str]:
    runs = {harness.scaled(zones): in_teton_budget(harness, zones) for zones in TETON_RATES}
    small = runs.pop(min(runs))
    footprint = footprint_of(small, empty_run(harness))
    if not (footprint.gpu > 0 and footprint.host > 0):
        raise NotMeasuredError("the smallest run does not show what a zone takes")
    yield f"With the bytes of a zone taken from a run of {small['counters/zones']:,.0f}:"
    yield footprint.formula()
    yield machines(footprint, harness.options.machine)
    gpu = harness.options.machine[0]
    yield table("Zones", {f"{size:,}": checked(footprint, run, gpu) for size, run in runs.items()})
    yield spilling(harness, footprint)


def setup(harness: Harness) -> Iterator[str]:
    empty = empty_run(harness)
    rows = {}
    for size in TETON_RATES:
        run = in_teton_budget(harness, size)
        zones = run["ranks/zones"]
        seconds = run["timings/setup"] - empty["timings/setup"]
        host = run.host_bytes_besides_flux - empty.host_bytes_besides_flux
        rows[f"{harness.scaled(size):,}"] = {
            "Set-up, with pinning (s)": figure(run["timings/setup"]),
            "Host (GB)": gigabytes(run.host_bytes),
            "Added set-up (µs a zone)": figure(1e6 * seconds / zones),
            "Added host memory besides the flux (bytes a zone)": f"{host / zones:,.0f}",
            "Least GPU memory (bytes a zone)": f"{run['ranks/gpu_least_bytes'] / zones:,.0f}",
        }
    yield table("Zones, streamed", rows)
    yield (
        f"What is added is over the {empty['timings/setup']:.2f} s and"
        f" {1e-6 * empty.host_bytes:,.0f} MB of a sphere of {empty['counters/zones']:.0f} zones."
    )
