"""Makes Markdown tables, and writes them into the manual."""

import re
from collections.abc import Iterable
from pathlib import Path

Rows = dict[str, dict[str, str]]  # the cells of each row by its title, and then by their columns


def figure(value: float) -> str:
    """To three significant digits, or in full if it has more."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def header(columns: list[str], text_columns: Iterable[str]) -> str:
    """The other columns hold numbers, and are aligned to the right."""
    left = set(text_columns)
    return f"{row(columns)}\n|" + "".join("---|" if name in left else "--:|" for name in columns)


def table(first_column: str, rows: Rows) -> str:
    """The rows' titles go in the first column. A cell that a row lacks is left empty."""
    columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
    lines = [header([first_column, *columns], [first_column])]
    for title, cells in rows.items():
        lines.append(row([title, *(cells.get(column, "") for column in columns)]))
    return "\n".join(lines)


def find_section(page: Path, name: str) -> re.Match[str]:
    """Its group 1 is what stands between <!-- NAME --> and <!-- end --> in the page."""
    if not page.is_file():
        raise SystemExit(f"{page} is not a file")
    section = re.search(f"<!-- {name} -->\n(.*?)<!-- end -->", page.read_text(), re.DOTALL)
    if not section:
        raise SystemExit(f"{page} has no lines <!-- {name} --> and <!-- end --> to write between")
    return section


def replace_section(page: Path, name: str, text: str) -> None:
    section = find_section(page, name)
    before, after = section.string[: section.start(1)], section.string[section.end(1) :]
    page.write_text(f"{before}\n{text}\n\n{after}")
