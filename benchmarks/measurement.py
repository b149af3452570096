"""What was measured in one run."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

# Numbers, text and lists of them, as in JSON. A run that failed has only "failure", the reason.
# Any other has "seconds", by which repeats are ordered, and may list its "hardware".
Values = dict[str, Any]


def is_gpu(backend: object) -> bool:
    return str(backend).endswith(("cuda", "hip"))


@dataclass(frozen=True)
class Measurement:
    """Whatever was not measured is NaN, and so is all that is worked out from it."""

    values: Values
    note_missing: Callable[[str], None]

    @property
    def failed(self) -> bool:
        return "failure" in self.values

    @property
    def on_gpu(self) -> bool:
        return is_gpu(self.values.get("backend"))

    def series(self, key: str) -> list[float]:
        """A value for each rank or time step."""
        if key not in self.values and not self.failed:
            self.note_missing(f"the results have no `{key}`")
        return list(np.atleast_1d(self.values.get(key, np.nan)).astype(float))

    def __getitem__(self, key: str) -> float:
        """The most of any rank."""
        return max(self.series(key))
