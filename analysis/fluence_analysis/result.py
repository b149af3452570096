"""Loads a result file into NumPy arrays with units."""

import difflib
import io
import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FORMAT_VERSION = 2
SOLVERS = ("transport", "radiation")
# h5py raises whichever of these is nearest to HDF5's own complaint.
READ_FAULTS = (OSError, RuntimeError, KeyError, ValueError, TypeError, MemoryError)
# Each event's deposits and primaries, which may be far larger than memory.
EVENT_LIST = re.compile(r"source/primaries/\w+|tallies/[^/]+/[^/]+/events/\w+")


class AnalysisError(Exception):
    """A fault in a file or a request, with a message for the user."""


class NoDataError(AnalysisError):
    """The result is sound, but does not hold what was asked for."""


@dataclass(frozen=True, eq=False)
class Quantity:
    """A dataset. A scalar's `values` have no dimensions, and text is an array of str."""

    values: Array
    units: str
    error: Array | None = None  # the standard error, where the result has one


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """A run's datasets by their paths, as in `result["tallies/depth/edges"]`."""

    path: Path
    attributes: dict[str, Any]
    datasets: dict[str, Quantity]
    # The shapes and units of the lists of events, which are read only when they are asked for.
    event_lists: dict[str, tuple[tuple[int, ...], str]] = field(default_factory=dict)
    image: bytes | None = None  # the file's contents, if it is in memory; `path` is then a label

    @property
    def solver(self) -> str:
        return str(self.attributes["solver"])

    @property
    def input(self) -> str:
        return str(self["input"].values)

    @property
    def geometry(self) -> str:
        """Of a radiation mesh."""
        return str(self["mesh/geometry"].values) if "mesh/geometry" in self else "xyz"

    def __contains__(self, name: str) -> bool:
        return name.lstrip("/") in self.datasets or name.lstrip("/") in self.event_lists

    def __getitem__(self, name: str) -> Quantity:
        if name not in self:
            near = difflib.get_close_matches(name, self.datasets, 1, cutoff=0.8)
            raise self.lacks(name, f"did you mean {near[0]}?" if near else "")
        name = name.lstrip("/")
        if name in self.datasets:
            return self.datasets[name]
        with open_result(self.path, self.image) as file:
            return Quantity(file[name][()], self.event_lists[name][1])

    def __repr__(self) -> str:
        return f"<{self.path}: {len(self.datasets)} datasets of {self.solver}>"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the HDF5 file, which appears whole or not at all."""
        target = Path(path).resolve()
        part = target.with_name(f"{target.name}.{secrets.token_hex(4)}.part")
        try:
            with (
                self.path.open("rb") if self.image is None else io.BytesIO(self.image) as source,
                part.open("xb") as copy,
            ):
                shutil.copyfileobj(source, copy)
                copy.flush()
                os.fsync(copy.fileno())
            part.replace(target)
        finally:
            part.unlink(missing_ok=True)

    def children(self, group: str) -> list[str]:
        """The names of the groups and datasets directly in a group."""
        inside = (name for name in self.datasets if name.startswith(f"{group}/"))
        return list(dict.fromkeys(name[len(group) + 1 :].split("/")[0] for name in inside))

    def numbers(self, name: str, *shape: int | None) -> Array:
        """A dataset's values, which must be numbers in that shape. None stands for any length."""
        values = self[name].values
        fits = values.ndim == len(shape) and all(
            wanted in (None, length) for wanted, length in zip(shape, values.shape, strict=True)
        )
        if not fits or not is_numeric(values):
            raise self.damaged(f"{name} has the wrong shape or type")
        return values

    def number(self, name: str) -> float:
        return float(self.numbers(name))

    def texts(self, name: str, count: int | None = None) -> list[str]:
        values = self[name].values
        if values.ndim != 1 or count not in (None, len(values)):
            raise self.damaged(f"{name} has the wrong shape")
        return [str(value) for value in values]

    def positions(self, name: str) -> Array:
        points = self.numbers(name, None, 3)
        if points.size == 0 or not np.all(np.isfinite(points)):
            raise self.damaged(f"{name} does not hold positions")
        return points

    def edges(self, name: str) -> Array:
        edges = self.numbers(name, None)
        if len(edges) < 2 or not np.all(edges[1:] >= edges[:-1]) or np.isinf(edges[1:-1]).any():
            raise self.damaged(f"{name} do not increase")
        return edges

    def require(self, solver: str, what: str) -> None:
        if self.solver != solver:
            raise self.lacks(what, f"it is a result of the {self.solver} solver, not of {solver}")

    def lacks(self, what: str, remedy: str = "") -> NoDataError:
        return NoDataError(f"{self.path} has no {what}" + (f": {remedy}" if remedy else ""))

    def damaged(self, reason: str) -> AnalysisError:
        return AnalysisError(f"{self.path} is damaged: {reason}")


def load(path: str | os.PathLike[str], only: Collection[str] | None = None) -> Result:
    """Reads a result of either solver; with `only`, just those of its top-level entries."""
    return read_result(Path(path), None, only)


def from_image(image: bytes) -> Result:
    """The same from the bytes of such a file."""
    return read_result(Path("result"), image, None)


def read_result(path: Path, image: bytes | None, only: Collection[str] | None) -> Result:
    with open_result(path, image) as file:
        result = Result(path, dict(file.attrs), {}, image=image)
        read_datasets(file, only, result)
    attach_errors(result)
    return result


@contextmanager
def open_result(path: Path, image: bytes | None = None) -> Iterator[h5py.File]:
    """Faults in reading it raise AnalysisError."""
    try:
        if image is None:
            check_readable(path)
        with h5py.File(path if image is None else io.BytesIO(image), "r") as file:
            check_format(path, dict(file.attrs))
            yield file
    except READ_FAULTS as fault:
        raise AnalysisError(f"{path} is damaged or incomplete: {fault}") from fault


def is_numeric(values: Array) -> bool:
    return values.dtype.kind in "fiu"


def check_readable(path: Path) -> None:
    try:
        path.open("rb").close()
    except OSError as fault:
        raise AnalysisError(f"cannot read {path}: {fault.strerror}") from fault
    if not h5py.is_hdf5(path):
        raise AnalysisError(f"{path} is not an HDF5 file: give the output of `fluence run`")


def check_format(path: Path, attributes: dict[str, Any]) -> None:
    version = attributes.get("format_version")
    if isinstance(version, np.integer) and version > FORMAT_VERSION:
        raise AnalysisError(
            f"{path} is in format {version}, and this package reads up to {FORMAT_VERSION}: "
            "install the one that came with the program that wrote it"
        )
    if not isinstance(version, np.integer) or str(attributes.get("solver")) not in SOLVERS:
        raise AnalysisError(f"{path} is not a Fluence result: give the output of `fluence run`")


def read_datasets(file: h5py.File, only: Collection[str] | None, result: Result) -> None:
    def add(name: str | bytes, item: object) -> None:
        if not isinstance(name, str):
            name = name.decode(errors="replace")
        top = name.split("/")[0]
        # A run's exact sums are large, and only the program can use them.
        if isinstance(item, h5py.Dataset) and (top != "restart" if only is None else top in only):
            units = str(item.attrs.get("units", ""))
            if EVENT_LIST.fullmatch(name):
                result.event_lists[name] = (item.shape, units)
                return
            is_text = h5py.check_string_dtype(item.dtype) is not None
            values = (item.asstr(errors="replace") if is_text else item)[()]
            array = np.asarray(values, dtype=object if is_text else None)
            result.datasets[name] = Quantity(array, units)

    file.visititems(add)


def attach_errors(result: Result) -> None:
    for name, quantity in result.datasets.items():
        if f"{name}_error" in result:
            shape = quantity.values.shape
            values, error = (result.numbers(each, *shape) for each in (name, f"{name}_error"))
            result.datasets[name] = Quantity(values, quantity.units, error)
