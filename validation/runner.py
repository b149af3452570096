"""Runs programs and reads their results, for the validation and the benchmarks."""

import argparse
import os
import re
import shlex
import signal
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py

Result = dict[str, Any]

INPUTS = Path(__file__).resolve().parents[1] / "inputs"


class RunError(SystemExit):
    """Ends a script with a message, unless the script can do without the run."""

    def __init__(self, command: list[str], reason: str) -> None:
        super().__init__(f"{shlex.join(command)} {reason}")
        self.reason = reason


def execute(command: list[str], timeout: float | None = None) -> str:
    """Gives what the command prints, or raises RunError."""
    # With a time limit it gets a session of its own, so that what a launcher starts can be stopped.
    limited = timeout is not None
    try:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=limited)
    except OSError as error:
        raise RunError(command, f"could not start ({error.strerror})") from None
    with process:
        try:
            stdout, _ = process.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise RunError(command, f"took more than {timeout:g} s") from None
        finally:
            if limited and process.poll() is None:
                stop(process)
    if process.returncode != 0:
        raise RunError(command, f"ended with status {process.returncode}")
    return stdout.decode(errors="replace")


def stop(leader: subprocess.Popen[bytes]) -> None:
    """Ends a process group. It is asked first, so that mpirun can stop its ranks."""
    os.killpg(leader.pid, signal.SIGTERM)
    try:
        leader.wait(10)
    except subprocess.TimeoutExpired:
        os.killpg(leader.pid, signal.SIGKILL)


def run_arguments(problem: Path, output: Path, changes: Iterable[str]) -> list[str]:
    """What follows the program's name. `changes` have the form section.key=value."""
    return ["run", str(problem), "-o", str(output), *(f"--set={change}" for change in changes)]


def run(options: argparse.Namespace, problem: Path, output: Path, changes: Iterable[str]) -> Result:
    """Runs one input with the program and the launcher of the command line."""
    program = [*shlex.split(options.launcher), options.fluence]
    execute([*program, *run_arguments(problem, output, changes)])
    return load(output)


def load(path: Path, pattern: str = ".*") -> Result:
    """The file's attributes by their names, and the datasets whose paths match, by those."""
    with h5py.File(path, "r") as file:
        result = dict(file.attrs)

        def add(name: str, item: object) -> None:
            if isinstance(item, h5py.Dataset) and re.fullmatch(pattern, name):
                result[name] = (item.asstr() if h5py.check_string_dtype(item.dtype) else item)[()]

        file.visititems(add)
    return result


@contextmanager
def scratch_folder(parent: Path = Path()) -> Iterator[Path]:
    """A temporary folder. It is not in /tmp, which ranks on other nodes would not see."""
    with tempfile.TemporaryDirectory(dir=parent) as folder:
        yield Path(folder).resolve()
