"""Runs one problem with many settings, and tabulates the results."""

import hashlib
import itertools
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from fluence import _core
from fluence._context import Communicator, Progress, is_shown, make_context
from fluence._errors import BadInput
from fluence._problem import Overrides, Problem, as_problem
from fluence._result import wrap
from fluence_analysis import Quantity, Result
from fluence_analysis.text import Table, measured, with_units


@dataclass(frozen=True, repr=False)
class Scan:
    """The results of a scan, in the order of its points."""

    points: list[Overrides]
    results: list[Result]

    def __len__(self) -> int:
        return len(self.results)

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __repr__(self) -> str:
        return str(self.table())

    def __getitem__(self, name: str) -> Quantity:
        """A dataset of every result, with the points as its first axis."""
        each = [result[name] for result in self.results]
        errors = [quantity.error for quantity in each if quantity.error is not None]
        values = np.stack([quantity.values for quantity in each])
        return Quantity(values, each[0].units, np.stack(errors) if errors else None)

    def split(self, key: str) -> dict[str, "Scan"]:
        """The points that share each value of a key, labelled as "lead_thickness = 2 mm"."""
        if key not in self.columns():
            raise KeyError(f"the scan changes {', '.join(self.columns())}, and not {key}")
        parts: dict[str, Scan] = {}
        for point, result in zip(self.points, self.results, strict=True):
            part = parts.setdefault(f"{key.rpartition('.')[2]} = {point.get(key)}", Scan([], []))
            part.points.append(point)
            part.results.append(result)
        return parts

    def columns(self, *names: str) -> dict[str, list[object]]:
        """The settings, and these datasets and their errors, as pandas.DataFrame takes them."""
        keys = dict.fromkeys(key for point in self.points for key in point)
        columns: dict[str, list[object]] = {
            key: [point.get(key) for point in self.points] for key in keys
        }
        for name in names:
            quantity = self[name]
            columns[name] = list(quantity.values)
            if quantity.error is not None:
                columns[f"{name}_error"] = list(quantity.error)
        return columns

    def table(self, *names: str) -> Table:
        """To print: a row for each point, with its settings and these single numbers."""
        columns = {
            key: ["" if value is None else str(value) for value in values]
            for key, values in self.columns().items()
        }
        for name in names:
            quantity = self[name]
            if quantity.values.size != len(self):
                raise ValueError(f"{name} is not a single number; use scan[{name!r}]")
            values = quantity.values.ravel()
            errors = np.zeros(len(self)) if quantity.error is None else quantity.error.ravel()
            columns[with_units(name, quantity.units)] = list(map(measured, values, errors))
        return Table(f"{len(self)} runs", tuple(columns), list(zip(*columns.values(), strict=True)))


def grid(values: Mapping[str, Iterable[object]]) -> list[Overrides]:
    """Every combination of the keys' values. The last key changes fastest."""
    for key, each in values.items():
        if isinstance(each, str):
            raise BadInput(f"{key}: {each!r} is not a list of values; write [{each!r}]")
    return [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]


def file_name(point: Overrides, problem: _core.Problem) -> str:
    """It depends on the whole input, and not on the point's place in the scan."""
    label = re.sub(r"[^A-Za-z0-9.+]+", "-", "-".join(map(str, point.values())).replace(" ", ""))
    digest = hashlib.sha256(problem.toml().encode()).hexdigest()
    return f"{label[:60]}-{digest[:12]}.h5".lstrip("-.")


def run_or_continue(context: _core.Context, problem: _core.Problem, output: Path) -> _core.Result:
    try:
        return _core.run(context, problem, output, True, False, False)
    except BadInput as fault:  # there is no such run yet, or a file that it read has changed
        if not fault.is_on_all_ranks:
            raise
    return _core.run(context, problem, output, False, False, True)


def scan(
    problem: Problem,
    points: Sequence[Overrides],
    overrides: Overrides | None = None,
    *,
    folder: str | os.PathLike[str] | None = None,
    comm: Communicator | None = None,
    progress: Progress = None,
) -> Scan:
    """Runs a problem with each point's overrides, after the common `overrides`.

    With a `folder`, each run is kept there. The same scan then skips the points that are finished,
    and continues one that was stopped.
    """
    if isinstance(points, Mapping) or not points:
        raise BadInput("a scan takes a list of one or more overrides; fluence.grid makes one")
    context = make_context(comm, progress)
    done = Scan([dict(point) for point in points], [])
    problems = [as_problem(problem, {**(overrides or {}), **point}) for point in done.points]
    if folder is not None:
        Path(folder).mkdir(parents=True, exist_ok=True)
    for point, built in zip(done.points, problems, strict=True):
        if is_shown(progress) and context.rank() == 0:
            settings = ", ".join(f"{key} = {value}" for key, value in point.items())
            print(f"{len(done) + 1} of {len(problems)}: {settings}", flush=True)
        if folder is None:
            result = _core.run(context, built, None, False, False, False)
        else:
            result = run_or_continue(context, built, Path(folder, file_name(point, built)))
        done.results.append(wrap(result))
    return done
