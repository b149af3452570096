"""Radiation transport on GPUs. docs/python.md is the reference."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from fluence import _core, radiation, transport
from fluence._errors import BadInput, Error, FluenceWarning, Interrupted
from fluence._run import run, validate
from fluence._scan import Scan, grid, scan
from fluence_analysis import Events, Quantity, Result, load

__version__: str = _core.version
backend: str = _core.backend  # such as "cuda", "hip" or "kokkos-openmp"

__all__ = [
    "BadInput",
    "Error",
    "Events",
    "FluenceWarning",
    "Interrupted",
    "Quantity",
    "Result",
    "Scan",
    "backend",
    "grid",
    "load",
    "plot",
    "radiation",
    "run",
    "scan",
    "transport",
    "validate",
]

if TYPE_CHECKING:
    from fluence import plot
else:

    def __getattr__(name: str) -> ModuleType:
        """Importing matplotlib is slow, so that waits for the first plot."""
        if name == "plot":
            return importlib.import_module("fluence.plot")
        raise AttributeError(f"module 'fluence' has no attribute {name!r}")
