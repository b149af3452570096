"""Connects the library to Python's communicators, log, warnings and screen."""

import logging
import os
import sys
import warnings
from collections.abc import Callable
from typing import Protocol

from fluence import _core
from fluence._errors import FluenceWarning


class Communicator(Protocol):
    """One of mpi4py's."""

    def py2f(self) -> int: ...


# Whether to show it, or a function of the fraction done. None shows it in a terminal or a notebook.
Progress = bool | Callable[[float], object] | None


def is_shown(progress: Progress) -> bool:
    if progress is not None:
        return progress is True
    if "OMPI_COMM_WORLD_SIZE" in os.environ:  # under mpirun, even a file looks like a terminal
        return False
    return "ipykernel" in sys.modules or (sys.stdout is not None and sys.stdout.isatty())


def redraw(text: str, fraction: float, is_last: bool) -> None:
    """A notebook obeys a carriage return, but not the code that clears a line."""
    print(f"\r{text:<60}", end="\n" if is_last else "", flush=True)


def warn(message: str) -> None:
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == "fluence":
        frame, level = frame.f_back, level + 1  # out to the user's own line
    warnings.warn(message, FluenceWarning, stacklevel=level)


def make_context(comm: Communicator | None = None, progress: Progress = None) -> _core.Context:
    on_progress: Callable[[str, float, bool], object] | None = None
    if callable(progress):
        on_progress = lambda text, fraction, is_last: progress(fraction)  # noqa: E731
    elif is_shown(progress):
        on_progress = redraw
    handle = None if comm is None else comm.py2f()
    return _core.Context(handle, logging.getLogger("fluence").info, warn, on_progress)
