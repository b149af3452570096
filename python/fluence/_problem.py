"""Turns files, dictionaries and overrides into the library's problems."""

import json
import os
import re
from collections.abc import Iterator, Mapping

import numpy as np

from fluence import _core
from fluence._errors import BadInput

# A TOML file, or the same keys as nested dictionaries.
Problem = str | os.PathLike[str] | Mapping[str, object]
# Values by the keys that --set takes, such as "source.energy".
Overrides = Mapping[str, object]


def as_toml(value: object, key: str) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, Mapping):
        entries = (f"{as_key(name)} = {as_toml(item, key)}" for name, item in value.items())
        return "{" + ", ".join(entries) + "}"
    if isinstance(value, list | tuple | range):
        return "[" + ", ".join(as_toml(item, key) for item in value) + "]"
    raise BadInput(f"{key}: {value!r} cannot be in an input; use a number, str, list or dict")


def as_key(name: object) -> str:
    text = str(name)
    return text if re.fullmatch(r"[\w-]+", text, re.ASCII) else as_toml(text, text)


def assignments(table: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    """One for each key and each entry of a list of tables, so that a message names no other."""
    for name, value in table.items():
        # As in TOML, {"run.events": 10} is short for {"run": {"events": 10}}, but only at the top.
        key = prefix + as_key(name) if prefix else str(name)
        if isinstance(value, Mapping) and value:
            yield from assignments(value, f"{key}.")
        elif isinstance(value, list | tuple) and any(isinstance(item, Mapping) for item in value):
            yield f"{key}=[]"
            yield from (f"{key}.{i}={as_toml(item, key)}" for i, item in enumerate(value))
        else:
            yield f"{key}={as_toml(value, key)}"


def as_problem(problem: Problem, overrides: Overrides | None = None) -> _core.Problem:
    if isinstance(problem, Mapping):
        built = _core.Problem.parse("", "problem")
        for assignment in assignments(problem):
            built.apply(assignment)
    else:
        built = _core.Problem.read(problem)
    for key, value in (overrides or {}).items():
        built.apply(f"{key}={as_toml(value, key)}")
    return built
