"""Turns the measurements into Markdown and a plot."""

from pathlib import Path

from timing.measure import Table
from validation.pages import fill

CORNERS = {
    "rates": "Problem",
    "sorts": "Problem",
    "techniques": "Technique",
    "launches": "Launch (ms, for so many showers)",
    "scaling": "Showers",
    "kernel": "Problem and sort",
}


def cell(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def lay_out(corner: str, rows: dict[str, dict[str, str]]) -> str:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [f"| {' | '.join([corner, *columns])} |", "|---|" + "--:|" * len(columns)]
    for title, row in rows.items():
        lines.append(f"| {' | '.join([title, *(row.get(column, '') for column in columns)])} |")
    return "\n".join(lines)


def markdown(part: str, table: Table) -> str:
    rows = {title: {key: cell(x) for key, x in row.items()} for title, row in table.items()}
    return lay_out(CORNERS[part], rows)


def update(page: Path, tables: dict[str, Table], device: str) -> None:
    texts = {part: markdown(part, table) for part, table in tables.items() if table}
    fill(page, texts | {"device": f"Measured on {device}."})
    if "rates" in tables and "launches" in tables:
        plot(tables["rates"], tables["launches"], page.parent / "images" / "speed.png")


def plot(rates: Table, launches: Table, path: Path) -> None:
    from matplotlib.figure import Figure  # only this needs it

    figure = Figure(figsize=(11, 3.6), layout="constrained")
    left, right = figure.add_subplot(121), figure.add_subplot(122)
    left.barh(list(rates), [row["Showers/s"] for row in rates.values()])
    left.invert_yaxis()
    left.set_xlabel("10 GeV showers per second")
    for mode in ("synchronised", "streamed", "graph"):
        showers = [int(count.replace(",", "")) for count in launches[mode]]
        right.loglog(showers, list(launches[mode].values()), "o-", label=mode)
    right.set(xlabel="showers in TestEM3", ylabel="time (ms)")
    right.legend()
    figure.savefig(path, dpi=90)
