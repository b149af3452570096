"""Transports batch after batch of primaries through one detector."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fluence import _core
from fluence._context import Communicator, Progress, make_context
from fluence._errors import BadInput
from fluence._problem import Overrides, Problem, as_problem
from fluence._result import wrap
from fluence_analysis import Result

PDG_CODES = {"e-": 11, "e+": -11, "gamma": 22, "mu-": 13, "mu+": -13}


class Solver:
    """Builds a problem's tables once. Its [source] chooses the physics for every batch.

    Without a `seed`, the first batch has the problem's, and each later one another.
    """

    def __init__(
        self,
        problem: Problem,
        overrides: Overrides | None = None,
        *,
        comm: Communicator | None = None,
        progress: Progress = None,
    ) -> None:
        context = make_context(comm, progress)
        self._solver = _core.TransportSolver(context, as_problem(problem, overrides))

    def run(self, events: float, *, seed: int | None = None) -> Result:
        """So many events of the problem's source."""
        return wrap(self._solver.run_source(_whole("events", events), _seed(seed)))

    def run_primaries(
        self,
        particle: ArrayLike,
        energy: ArrayLike,
        position: ArrayLike,
        direction: ArrayLike,
        *,
        time: ArrayLike = 0.0,
        event: ArrayLike | None = None,
        seed: int | None = None,
    ) -> Result:
        """These primaries, in MeV, cm and ns. Each argument has one value, or one for each.

        A `particle` is a name or a PDG code. Neighbours with the same `event` are one event, and by
        default each is its own.
        """
        vectors = [np.asarray(each, dtype=float) for each in (position, direction)]
        if any(each.shape[-1:] != (3,) or each.ndim > 2 for each in vectors):
            raise BadInput("primaries: a position or direction is not 3 numbers; give N x 3, or 3")
        columns = [_codes(particle), energy, *vectors[0].T, *vectors[1].T, time]
        columns.append(False if event is None else _joins_event(np.atleast_1d(event)))
        try:
            table = np.column_stack(np.broadcast_arrays(*columns)).astype(float)
        except ValueError as fault:
            raise BadInput(f"primaries: the arrays do not fit together: {fault}") from None
        if table.shape[1] != len(columns) or (event is not None and np.size(event) != len(table)):
            raise BadInput("primaries: the arrays do not fit together; give one value for each")
        return wrap(self._solver.run_primaries(np.ascontiguousarray(table), _seed(seed)))


def _codes(particle: ArrayLike) -> NDArray[np.int64]:
    """What is not known becomes 0, which the library refuses."""
    given = np.asarray(particle)
    codes = np.zeros(given.shape, dtype=np.int64)
    for name, code in PDG_CODES.items():
        codes[given == (name if given.dtype.kind == "U" else code)] = code
    return codes


def _joins_event(event: NDArray[np.generic]) -> NDArray[np.bool_]:
    joins = np.append(False, event[1:] == event[:-1])
    if len(event) and np.count_nonzero(~joins) != len(np.unique(event)):
        raise BadInput("primaries: those of an event are not together; sort them by event")
    return joins


def _whole(name: str, number: float) -> int:
    if not 0 <= number < 2**63 or number != int(number):
        raise BadInput(f"{name} = {number} is not a count; use a whole number, from 0")
    return int(number)


def _seed(seed: int | None) -> int | None:
    return None if seed is None else _whole("seed", seed)
