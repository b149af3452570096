"""What all pictures share: their layout, their colour scales and their way to a file."""

import io

import numpy as np
from matplotlib.colors import LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.gridspec import SubplotSpec

from fluence_analysis.result import Array
from fluence_analysis.text import printable

FORMATS = ("png", "pdf", "svg")
MOST_DECADES = 8  # on a logarithmic colour scale


def plain(text: str, longest: int = 70) -> str:
    """Users' text as a label. Between two bare dollar signs, matplotlib would read a formula."""
    text = printable(text)
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"
    return text.replace("$", r"\$")


def new_figure(title: str, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(plain(title, int(10 * width)))
    return figure


def panels(title: str, count: int, height: float = 3.4) -> tuple[Figure, list[SubplotSpec]]:
    """A figure, and `count` places in it."""
    columns = count if count <= 3 else 2 if count == 4 else 3
    rows = -(-count // columns)
    figure = new_figure(title, max(4.4 * columns, 6.4), height * rows + 0.4)
    grid = figure.add_gridspec(rows, columns)
    return figure, [grid[i] for i in range(count)]


def colour_scale(values: Array, logarithmic: bool) -> Normalize:
    positive = values[np.isfinite(values) & (values > 0)]
    if not logarithmic or positive.size == 0:
        return Normalize()
    return LogNorm(max(positive.min(), positive.max() / 10**MOST_DECADES), positive.max())


def render(figure: Figure, file_format: str) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format=file_format, dpi=110)
    return buffer.getvalue()
