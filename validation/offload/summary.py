"""Reduces the example's output to the few figures that the tables need."""

import math
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Summary = dict[str, Any]
Estimate = list[float]  # a mean and its standard error


def rate(summary: Summary) -> float:
    return float(summary["primaries"] / summary["seconds"])


def mean_of(samples: Array) -> Estimate:
    return [float(samples.mean()), float(samples.std(ddof=1)) / math.sqrt(len(samples))]


def resolution_of(samples: Array) -> Estimate:
    """The rms over the mean. Its error allows for tails, which hadrons' responses have."""
    mean, rms = samples.mean(), samples.std(ddof=1)
    if mean == 0 or rms == 0:
        return [0, 0]
    pulls = (samples - mean) / rms
    influence = rms / mean * ((pulls**2 - 1) / 2 - pulls * rms / mean)
    return [float(rms / mean), mean_of(influence)[1]]


def by_label(file: h5py.File, label: str, quantity: str) -> dict[str, Estimate]:
    """The mean for each primary, in the volumes that have the same name or material."""
    labels, of_volume = np.unique(file[f"volumes/{label}"].asstr()[()], return_inverse=True)
    primaries = file["events/primaries"][()]
    sums = np.zeros((len(labels), len(primaries)))
    where = of_volume[file["hits/volume"][()]], file["hits/event"][()]
    np.add.at(sums, where, file[f"hits/{quantity}"][()])
    return {
        name: mean_of(row / primaries) for name, row in zip(labels, sums, strict=True) if row.any()
    }


def read_summary(path: Path) -> Summary:
    """No event may be empty."""
    with h5py.File(path, "r") as file:
        events = {name: column[()] for name, column in file["events"].items()}
        found = events["deposited"] + events["escaped"] + events["killed"] + events["returned"]
        return {
            "threads": int(file.attrs["threads"]),
            "device": file.attrs["device"],
            "setup": float(file["timings/setup"][0]),
            "seconds": float(file["timings/events"][0]),
            "events": len(found),
            "primaries": int(events["primaries"].sum()),
            "imbalance": float((np.abs(found - events["offloaded"]) / events["source"]).max()),
            "response": mean_of(events["response"] / events["primaries"]),
            "resolution": resolution_of(events["response"]),
            "material deposit": by_label(file, "material", "energy_deposit"),
            "track length": by_label(file, "material", "track_length"),
            "volume deposit": by_label(file, "name", "energy_deposit"),
        }
