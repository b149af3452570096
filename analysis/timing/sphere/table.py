"""Presents the figures."""

import re

from timing import page

Rows = dict[str, dict[str, str]]


def table(corner: str, rows: Rows) -> str:
    """A cell that has a NaN in it was not measured."""
    return re.sub(r"(?<=\| )[^|\n]*\bnan\b[^|\n]*(?= \|)", "n/a", page.lay_out(corner, rows))


def transposed(columns: Rows) -> Rows:
    rows: Rows = {}
    for title, column in columns.items():
        for key, cell in column.items():
            rows.setdefault(key, {})[title] = cell
    return rows


def figure(value: float) -> str:
    """To three significant digits, or in full if it has more."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def gigabytes(*sizes: float) -> str:
    return " / ".join(figure(1e-9 * size) if size else "0" for size in sizes)
