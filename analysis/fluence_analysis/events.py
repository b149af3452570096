"""Reads each event's deposits and primaries, a range of events at a time."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from fluence_analysis.result import Array, NoDataError, Result, open_result

PRIMARIES = "source/primaries"
# What each kind of tally lists.
QUANTITIES = {"cells": "energy_deposit", "meshes": "energy_deposit", "sensors": "detected"}


@dataclass(frozen=True, eq=False)
class EventBatch:
    """Consecutive events. Its event i has the entries from `offsets[i]` to `offsets[i + 1]`."""

    shape: tuple[int, ...]  # of the tally
    offsets: Array
    index: Array  # the cell, or the voxel's flat index
    values: Array  # deposits in MeV, or the photons that sensors detected
    primaries: dict[str, Array]  # the datasets of /source/primaries/, with offsets of their own

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def energy_deposit(self) -> Array:
        """The `values` of cells or a mesh."""
        return self.values

    @property
    def event(self) -> Array:
        """The event of each entry, counted within the batch."""
        return np.repeat(np.arange(len(self)), np.diff(self.offsets))

    def totals(self) -> Array:
        """Each event's deposit in MeV, or its photons."""
        return np.bincount(self.event, self.values, len(self))

    def dense(self) -> Array:
        """The values as an array of events x the tally's shape."""
        deposits = np.zeros((len(self), int(np.prod(self.shape))))
        deposits[self.event, self.index] = self.values
        return deposits.reshape(len(self), *self.shape)


class Events:
    """The events of a tally with `per_event`, which stay in the file until they are sliced.

    `tally` is "NAME", or "cells/NAME" and the like. It may be left out if there is only one.
    """

    def __init__(self, path: str | os.PathLike[str] | Result, tally: str | None = None) -> None:
        self.path = path.path if isinstance(path, Result) else Path(path)
        self.image = path.image if isinstance(path, Result) else None
        with open_result(self.path, self.image) as file:
            self.group = f"tallies/{choose_tally(self.path, file, tally)}"
            self.quantity = QUANTITIES[self.group.split("/")[1]]
            self.shape: tuple[int, ...] = file[f"{self.group}/{self.quantity}"].shape
            self.count = len(file[f"{self.group}/events/offsets"]) - 1

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, events: int | slice) -> EventBatch:
        """One event, or consecutive ones."""
        chosen = range(self.count)[events]
        if isinstance(chosen, int):
            chosen = range(chosen, chosen + 1)
        if chosen.step != 1:
            raise ValueError("a slice of events takes no step")
        with open_result(self.path, self.image) as file:
            lists = read_lists(file[f"{self.group}/events"], chosen)
            primaries = read_lists(file[PRIMARIES], chosen)
            return EventBatch(
                self.shape, lists["offsets"], lists["index"], lists[self.quantity], primaries
            )

    def batches(self, size: int) -> Iterator[EventBatch]:
        """All the events, so many at a time."""
        for first in range(0, self.count, size):
            yield self[first : first + size]


def choose_tally(path: Path, file: h5py.File, wanted: str | None) -> str:
    listed = [
        f"{kind}/{name}"
        for kind in QUANTITIES
        for name, group in file.get(f"tallies/{kind}", {}).items()
        if "events" in group
    ]
    if not listed:
        raise NoDataError(f"{path} has no lists of events: give a tally per_event = true")
    matches = [each for each in listed if wanted in (None, each, each.partition("/")[2])]
    if len(matches) != 1:
        raise NoDataError(f"name one of the tallies whose events {path} has: {', '.join(listed)}")
    return matches[0]


def read_lists(group: h5py.Group, events: range) -> dict[str, Array]:
    offsets = group["offsets"][events.start : events.start + len(events) + 1]
    lists = {name: group[name][offsets[0] : offsets[-1]] for name in group if name != "offsets"}
    return {"offsets": offsets - offsets[0], **lists}
