"""Tables of measurements, some of which may be missing."""

import re

from validation import markdown
from validation.markdown import Rows, figure


def table(first_column: str, rows: Rows) -> str:
    """A cell that has a NaN in it was not measured."""
    shown = {
        title: {key: "n/a" if re.search(r"\bnan\b", cell) else cell for key, cell in cells.items()}
        for title, cells in rows.items()
    }
    return markdown.table(first_column, shown)


def transposed(columns: Rows) -> Rows:
    rows: Rows = {}
    for title, column in columns.items():
        for key, cell in column.items():
            rows.setdefault(key, {})[title] = cell
    return rows


def gigabytes(*sizes: float) -> str:
    return " / ".join(figure(1e-9 * size) if size else "0" for size in sizes)


def megabytes(size: float) -> str:
    return figure(1e-6 * size)
