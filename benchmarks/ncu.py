"""Reads counters of kernels with Nsight Compute."""

import csv
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from benchmarks.harness import NotMeasuredError


def command(metrics: Iterable[str], nvtx_range: str, log: Path) -> list[str]:
    """What goes before the program, to profile the kernels that it launches within a range."""
    if not shutil.which("ncu"):
        raise NotMeasuredError("needs Nsight Compute")
    log.write_text("")  # so that an earlier run's counters are not read for this one's
    words = ["env", "FLUENCE_PROFILE=1", "ncu", "--nvtx", f"--nvtx-include=fluence@{nvtx_range}/"]
    words += [f"--metrics={','.join(metrics)}", "--csv", "--page=raw", "--print-units=base"]
    return [*words, f"--log-file={log}"]


def read(metrics: Iterable[str], log: Path) -> dict[str, list[float]]:
    """Each metric's value in each launch or range; NaN where it could not be counted."""
    lines = [line for line in log.read_text().splitlines() if line.startswith('"')]
    launches = list(csv.DictReader(lines))[1:]  # the first row has the units
    return {name: [number(each.get(name, "n/a")) for each in launches] for name in metrics}


def print_messages(log: Path) -> None:
    """The last of ncu's own, which say why it failed."""
    lines = log.read_text().splitlines(keepends=True)
    sys.stderr.writelines([line for line in lines if line.startswith("==")][-10:])


def number(text: str) -> float:
    return float(text.replace(",", "").replace("n/a", "nan") or "nan")
