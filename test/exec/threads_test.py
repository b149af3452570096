#!/usr/bin/env python3
"""Runs both solvers on 1, 2 and 3 threads. Transport must agree exactly, radiation to rounding."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py
import numpy as np

SKIPPED = 77
INPUTS = Path(__file__).resolve().parents[2] / "inputs"

SPHERE = ["mesh.sphere.zones=300", "angles.order=4", "time.end=0.02 ns"]
TRANSPORT = ("tallies", "counters/primaries", "counters/tracks", "counters/steps")
RADIATION = ("zones/temperature", "zones/radiation_energy")

# The input, its settings, the results to compare and their relative tolerance.
CASES = [
    ("transport/testem3-scoring.toml", ["run.events=12"], TRANSPORT, 0),
    ("transport/testem3-scoring.toml", ["run.events=4", "stepping.sort=energy"], TRANSPORT, 0),
    ("radiation/sphere.toml", [*SPHERE, "groups.count=19"], RADIATION, 1e-10),
    ("radiation/sphere.toml", [*SPHERE, "groups.count=1"], RADIATION, 1e-10),
]


def run(fluence: Path, name: str, settings: list[str], threads: int, output: Path) -> h5py.File:
    command = [str(fluence), "run", str(INPUTS / name), "-o", str(output)]
    command += [word for setting in settings for word in ("--set", setting)]
    # There may be fewer cores than threads, and then a thread that spins holds the others up.
    environment = {**os.environ, "OMP_NUM_THREADS": str(threads), "OMP_WAIT_POLICY": "passive"}
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    return h5py.File(output)


def datasets(node: h5py.Group | h5py.Dataset) -> list[h5py.Dataset]:
    if isinstance(node, h5py.Dataset):
        return [node]
    return [each for child in node.values() for each in datasets(child)]


def compare(expected: h5py.Dataset, actual: h5py.Dataset, tolerance: float, label: str) -> None:
    if tolerance == 0:
        np.testing.assert_array_equal(actual[()], expected[()], err_msg=label)
    else:
        np.testing.assert_allclose(actual[()], expected[()], rtol=tolerance, err_msg=label)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", type=Path, required=True)
    fluence = parser.parse_args().fluence
    with tempfile.TemporaryDirectory() as folder:
        for number, (name, settings, paths, tolerance) in enumerate(CASES):
            alone = run(fluence, name, settings, 1, Path(folder, f"{number}.h5"))
            if (backend := alone.attrs["backend"]) not in ("kokkos-openmp", "kokkos-threads"):
                print(f"SKIPPED: the back end {backend} has no CPU threads")
                return SKIPPED
            for threads in (2, 3):
                shared = run(fluence, name, settings, threads, Path(folder, f"{number}-{threads}"))
                assert shared.attrs["threads"] == threads
                for expected in (each for path in paths for each in datasets(alone[path])):
                    label = f"{expected.name} of {name} {settings} on {threads} threads"
                    compare(expected, shared[expected.name], tolerance, label)
    return 0


if __name__ == "__main__":
    sys.exit(main())
