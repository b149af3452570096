"""Runs the fluence program and reads its results."""

import argparse
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

Result = dict[str, Any]


class RunError(SystemExit):
    """Ends a script with a message, unless the script can do without the run."""

    def __init__(self, command: list[str], reason: str) -> None:
        super().__init__(f"{shlex.join(command)} {reason}")
        self.reason = reason


def add_program_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--fluence", default="build/bin/fluence", help="the program")
    parser.add_argument("--launcher", default="", help="such as 'mpirun -n 2'")


def run(
    options: argparse.Namespace,
    problem: Path,
    output: Path,
    changes: Iterable[str],
    timeout: float | None = None,
) -> Result:
    """Runs one input, with `changes` of the form section.key=value."""
    command = [*shlex.split(options.launcher), options.fluence, "run", str(problem)]
    command += ["-o", str(output), *(f"--set={change}" for change in changes)]
    # With a time limit it gets a session of its own, so that what a launcher starts can be stopped.
    limited = timeout is not None
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, start_new_session=limited) as process:
        try:
            status = process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise RunError(command, f"took more than {timeout:g} s") from None
        finally:
            if limited and process.poll() is None:
                stop(process)
    if status != 0:
        raise RunError(command, f"ended with status {status}")
    return load(output)


def stop(leader: subprocess.Popen[bytes]) -> None:
    """Ends a process group. It is asked first, so that mpirun can stop its ranks."""
    os.killpg(leader.pid, signal.SIGTERM)
    try:
        leader.wait(10)
    except subprocess.TimeoutExpired:
        os.killpg(leader.pid, signal.SIGKILL)


def load(path: Path) -> Result:
    """Every dataset by its path, and the file's attributes by their names."""
    with h5py.File(path, "r") as file:
        result = dict(file.attrs)

        def add(name: str, item: object) -> None:
            if isinstance(item, h5py.Dataset):
                result[name] = (item.asstr() if h5py.check_string_dtype(item.dtype) else item)[()]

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
