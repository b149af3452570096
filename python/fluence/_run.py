"""Whole runs of either solver."""

import os

from fluence import _core
from fluence._context import Communicator, Progress, make_context
from fluence._problem import Overrides, Problem, as_problem
from fluence._result import wrap
from fluence_analysis import Result


def run(
    problem: Problem,
    overrides: Overrides | None = None,
    *,
    output: str | os.PathLike[str] | None = None,
    restart: bool = False,
    resume: bool = False,
    comm: Communicator | None = None,
    progress: Progress = None,
) -> Result:
    """Solves a problem, given as a TOML file or a dict.

    The result stays in memory, unless there is an `output`. The run then writes that file and its
    checkpoints, and `restart` and `resume` are the command line's options.
    """
    context = make_context(comm, progress)
    return wrap(_core.run(context, as_problem(problem, overrides), output, restart, resume, False))


def validate(
    problem: Problem, overrides: Overrides | None = None, *, comm: Communicator | None = None
) -> str:
    """Raises BadInput, or returns the sizes and the memory that `fluence check` prints."""
    return _core.validate(make_context(comm, False), as_problem(problem, overrides))
