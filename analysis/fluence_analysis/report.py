"""Writes a run up as one HTML page, which needs no other file."""

import base64
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from html import escape

from matplotlib.figure import Figure

from fluence_analysis.diagnostics import plot_detector, plot_diagnostics
from fluence_analysis.drawing import render
from fluence_analysis.light import plot_light
from fluence_analysis.lines import plot_deposits, plot_history, plot_profiles, plot_spectra
from fluence_analysis.result import NoDataError, Result
from fluence_analysis.slices import plot_slice
from fluence_analysis.summary import summary
from fluence_analysis.text import Table
from fluence_analysis.timings import plot_pipeline, plot_timings
from fluence_analysis.voxels import plot_mesh

STYLE = """
body { font: 15px/1.4 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
.tables { display: flex; flex-wrap: wrap; gap: 1.5rem 3rem; align-items: flex-start }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
caption { font-weight: bold; text-align: left }
th, td { text-align: left; padding: 0.15rem 1rem 0.15rem 0; border-bottom: 1px solid #ddd }
td { overflow-wrap: anywhere }
img { max-width: 100% }
pre { background: #f4f4f4; padding: 1rem; overflow-x: auto }
"""


def table_html(table: Table) -> str:
    def row(tag: str, cells: tuple[str, ...]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>\n"

    rows = row("th", table.header) + "".join(row("td", cells) for cells in table.rows)
    return f"<table><caption>{escape(table.title)}</caption>\n{rows}</table>"


def pictures(result: Result) -> Iterator[tuple[str, Figure]]:
    """Those that the result has data for."""
    plots: dict[str, Callable[[Result], Figure]] = {
        "Deposits": plot_deposits,
        "Profiles": plot_profiles,
        "Spectra": plot_spectra,
        "Light": plot_light,
        **{f"Mesh: {n}": partial(plot_mesh, name=n) for n in result.children("tallies/meshes")},
        "Temperature": plot_slice,
        "Radiation energy": partial(plot_slice, field="radiation_energy"),
        "Radiation temperature": partial(plot_slice, field="radiation_temperature"),
        "Radiative flux": partial(plot_slice, field="flux"),
        "Heating": partial(plot_slice, field="heating"),
        "History": plot_history,
        "Probes, boundaries and regions": plot_diagnostics,
        **{f"Detector: {n}": partial(plot_detector, name=n) for n in result.children("detectors")},
        "Timings": plot_timings,
        "The mean streamed pass": plot_pipeline,
    }
    for title, plot in plots.items():
        with suppress(NoDataError):
            yield title, plot(result)


def picture_html(title: str, figure: Figure) -> str:
    source = "data:image/png;base64," + base64.b64encode(render(figure, "png")).decode()
    return f'<h2>{escape(title)}</h2>\n<img alt="{escape(title)}" src="{source}">'


def report(result: Result) -> str:
    title = escape(f"Fluence {result.solver}: {result.path.name}")
    parts = [
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title>\n<style>{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>",
        '<div class="tables">',
        *map(table_html, summary(result)),
        "</div>",
        *(picture_html(*picture) for picture in pictures(result)),
        f"<h2>Input</h2>\n<pre>{escape(result.input)}</pre>\n</body>\n</html>\n",
    ]
    return "\n".join(parts)
