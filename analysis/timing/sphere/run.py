"""What is kept of a run, and the figures that follow from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from validation.runner import Result

Record = dict[str, Any]  # as in JSON; that of a failed run has only "failure"
GPU_BACKENDS = ("cuda", "hip")


def record_of(result: Result) -> Record:
    """Leaves out what grows with the mesh."""
    kept = re.compile(r"(timings|ranks|counters|history)/.*|ranks|device|backend")
    return {key: np.asarray(item).tolist() for key, item in result.items() if kept.fullmatch(key)}


@dataclass(frozen=True)
class Run:
    """Whatever was not measured is NaN, and so is all that is worked out from it."""

    record: Record
    note_gap: Callable[[str], None]

    @property
    def failed(self) -> bool:
        return "failure" in self.record

    @property
    def on_gpu(self) -> bool:
        return str(self.record.get("backend")).endswith(GPU_BACKENDS)

    def values(self, key: str) -> list[float]:
        if key not in self.record and not self.failed:
            self.note_gap(f"the results have no `{key}`")
        return list(np.atleast_1d(self.record.get(key, np.nan)).astype(float))

    def __getitem__(self, key: str) -> float:
        """The most of any rank."""
        return max(self.values(key))

    def typical(self, key: str) -> float:
        """The first step reads no stored flux and the last prepares none, so they are left out."""
        steps = self.values(f"history/{key}")
        return float(np.median(steps[1:-1] or steps))

    @property
    def step_seconds(self) -> float:
        return self.typical("seconds")

    @property
    def sweep_rate(self) -> float:
        """In G unknowns a second, over the time spent sweeping."""
        return 1e-9 * self["counters/unknowns"] * self["counters/sweeps"] / self["timings/sweep"]

    @property
    def step_rate(self) -> float:
        """The same over the whole of a typical step."""
        return 1e-9 * self["counters/unknowns"] * self.typical("iterations") / self.step_seconds

    @property
    def sweeps(self) -> str:
        return " ".join(f"{count:.0f}" for count in self.values("history/iterations"))

    @property
    def batch(self) -> str:
        return f"{self['ranks/batch_angles']:.0f} x {self['ranks/batch_groups']:.0f}"

    @property
    def host_bytes(self) -> float:
        """At the peak, less what a CPU build holds there in place of a GPU."""
        return self["ranks/host_peak_bytes"] - (0 if self.on_gpu else self["ranks/gpu_peak_bytes"])

    @property
    def host_bytes_besides_flux(self) -> float:
        return self.host_bytes - self["ranks/pinned_flux_bytes"]
