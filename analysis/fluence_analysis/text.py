"""Numbers and tables as text, for the terminal and for the report."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, repr=False)
class Table:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]

    def __repr__(self) -> str:
        lines = [[printable(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        body = ("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
        return "\n  ".join([printable(self.title), *body])


def printable(text: str) -> str:
    """Spells out control characters, which would break a line or steer a terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def with_units(name: str, units: str) -> str:
    return name if units in ("", "1", "none") else f"{name} ({units})"


def words(name: str) -> str:
    """A dataset's own name, as a label."""
    return name.rsplit("/", 1)[-1].replace("_", " ")


def measured(value: float, error: float = math.nan) -> str:
    """A value with its error, if that is known."""
    return f"{value:.6g} ± {error:.2g}" if error > 0 else f"{value:.6g}"
