"""Runs the fluence program and reads its results."""

import argparse
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

Result = dict[str, Any]


def add_program_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fluence", default="build/bin/fluence", help="the program")
    parser.add_argument("--launcher", default="", help="such as 'mpirun -n 2'")


def run(options: argparse.Namespace, problem: Path, output: Path, changes: Iterable[str]) -> Result:
    """Runs one input, with `changes` of the form section.key=value."""
    command = [*shlex.split(options.launcher), options.fluence, "run", str(problem)]
    command += ["-o", str(output), *(f"--set={change}" for change in changes)]
    status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    if status != 0:
        raise SystemExit(f"{shlex.join(command)} ended with status {status}")
    return load(output)


def load(path: Path) -> Result:
    """Every dataset by its path, and the file's attributes by their names."""
    with h5py.File(path) as file:
        result: Result = dict(file.attrs)

        def add(name: str, item: object) -> None:
            if isinstance(item, h5py.Dataset):
                is_text = h5py.check_string_dtype(item.dtype) is not None
                result[name] = (item.asstr() if is_text else item)[()]

        file.visititems(add)
    return result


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
