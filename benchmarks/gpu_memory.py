"""Samples the GPU's memory with nvidia-smi."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def watch_gpu_memory() -> Iterator[list[float]]:
    """Gives a list that ends up with the GPU's used bytes, as the driver saw them every 50 ms."""
    samples: list[float] = []
    if not shutil.which("nvidia-smi"):
        yield samples
        return
    query = ["nvidia-smi", "-i", "0", "--query-gpu=memory.used", "--format=csv,noheader,nounits"]
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen([*query, "-lms", "50"], stdout=log) as smi,
    ):
        try:
            yield samples
        finally:
            smi.terminate()
            smi.wait()
        log.seek(0)
        samples += [2**20 * float(line) for line in log if line.strip().isdigit()]
