"""The extension, which python/src/ defines. Its arguments have no names."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

version: str
backend: str

class Context:
    def __init__(
        self,
        communicator: int | None,
        on_note: Callable[[str], object],
        on_warning: Callable[[str], object],
        on_progress: Callable[[str, float, bool], object] | None,
        /,
    ) -> None: ...
    def rank(self) -> int: ...

class Problem:
    @staticmethod
    def read(file: str | os.PathLike[str], /) -> Problem: ...
    @staticmethod
    def parse(toml: str, name: str, /) -> Problem: ...
    def apply(self, assignment: str, /) -> None: ...
    def toml(self) -> str: ...

class Result:
    def path(self) -> Path: ...
    def image(self) -> bytes: ...

def validate(context: Context, problem: Problem, /) -> str: ...
def run(
    context: Context,
    problem: Problem,
    output: str | os.PathLike[str] | None,
    restart: bool,
    resume: bool,
    keep_earlier: bool,
    /,
) -> Result: ...
def shower(
    context: Context,
    problem: Problem,
    event: int,
    across: int,
    up: int,
    width: float | None,
    most_steps: int,
    /,
) -> tuple[
    bytearray, int, bytearray, int, tuple[float, float, float, float], list[tuple[str, str]], str
]: ...

class TransportSolver:
    def __init__(self, context: Context, problem: Problem, /) -> None: ...
    def run_source(self, events: int, seed: int | None, /) -> Result: ...
    def run_primaries(self, table: NDArray[np.float64], seed: int | None, /) -> Result: ...

class Field:
    __members__: dict[str, Field]

class LocalMesh:
    def __init__(
        self,
        nodes: list[float],
        node_ids: list[int],
        zone_nodes: list[int],
        node_counts: list[int],
        regions: dict[str, list[int]],
        boundaries: dict[str, list[list[int]]],
        /,
    ) -> None: ...

class RadiationSolver:
    def __init__(
        self, context: Context, problem: Problem, zones: LocalMesh | None, sums_momentum: bool, /
    ) -> None: ...
    def step(
        self, length: float, /
    ) -> tuple[int, int, float, float, float, float, float, float]: ...
    def get(self, field: Field, /) -> bytearray: ...
    def set(self, field: Field, values: NDArray[np.float64], /) -> None: ...
    def move_nodes(self, coordinates: NDArray[np.float64], /) -> None: ...
    def set_time(self, time: float, /) -> None: ...
    def save(self) -> None: ...
    def undo(self) -> None: ...
    def nodes(self) -> bytearray: ...
    def zone_numbers(self) -> bytearray: ...
    def time(self) -> float: ...
    def suggested_step(self) -> float: ...
    def zone_count(self) -> int: ...
    def group_bounds(self) -> list[float]: ...
