"""Stands in for examples/geant4, so that the offload's tables are tested without Geant4.

A primary deposits about 100 MeV, and takes a fixed time in each mode. An offload's deposits are
multiplied by the variable OFFLOAD_BIAS.
"""

import os
import sys

import h5py
import numpy as np

SECONDS = {"off": 0.1, "offload": 0.025, "speed-of-light": 0.01}

flags = dict(word[2:].split("=") for word in sys.argv[2:])
events, primaries = int(flags["events"]), int(flags["primaries"])
is_offload = flags["mode"] == "offload"
bias = float(os.environ.get("OFFLOAD_BIAS", 1)) if is_offload else 1
deposits = bias * primaries * np.resize([99.0, 101.0], events)

with h5py.File(flags["output"], "w") as file:
    file.attrs.update(threads=int(flags["threads"]), device="a mock GPU" if is_offload else "")
    file["timings/setup"] = [1.0]
    file["timings/events"] = [events * primaries * SECONDS[flags["mode"]]]
    file["events/primaries"] = np.full(events, primaries)
    file["events/escaped"] = file["events/killed"] = file["events/returned"] = np.zeros(events)
    for name in ("source", "offloaded", "deposited", "response"):
        file[f"events/{name}"] = deposits
    file["volumes/name"], file["volumes/material"] = ["block"], ["lead"]
    file["hits/event"], file["hits/volume"] = np.arange(events), np.zeros(events, int)
    file["hits/energy_deposit"] = file["hits/track_length"] = deposits
