"""Presents measurements as a Markdown table."""

from validation import markdown
from validation.radiation.bench import Row

COLUMNS = [
    "Case",
    "Settings",
    "Quantity",
    "Measured",
    "Limit",
    "Sweeps a step (most)",
    "Energy error",
]
HEADER = markdown.header(COLUMNS, text_columns=COLUMNS[:3])


def limit_of(row: Row) -> str:
    bounds = [(sign, x) for sign, x in (("≥", row.least), ("≤", row.most)) if x is not None]
    limit = ", ".join(f"{sign} {bound:{row.form}}" for sign, bound in bounds)
    return limit if row.passed else f"{limit} **failed**"


def sweeps_of(row: Row) -> str:
    sweeps = row.result["history/iterations"]
    return f"{sweeps.mean():.1f} ({sweeps.max()})" if len(sweeps) > 1 else str(sweeps[0])


def lines_of(name: str, rows: list[Row]) -> list[str]:
    """What describes a run is given once, beside the first of its figures."""
    lines: list[str] = []
    for before, row in zip([None, *rows], rows, strict=False):
        same_run = before is not None and before.result is row.result
        energy_error = f"{row.result['history/energy_error'].max():.0e}"
        cells = [
            "" if lines else name,
            "" if same_run else row.settings,
            row.quantity,
            f"{row.value:{row.form}}",
            limit_of(row),
            *(["", ""] if same_run else [sweeps_of(row), energy_error]),
        ]
        lines.append(markdown.row(cells))
    return lines
