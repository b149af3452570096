"""Reads the manual's Markdown, and the sources that it describes."""

import os
import re
import subprocess
import unittest
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
DOCS = CHECKOUT / "docs"
PAGES = [
    CHECKOUT / "README.md",
    *sorted(DOCS.glob("*.md")),
    *sorted(CHECKOUT.glob("data/*.md")),
    *sorted(CHECKOUT.glob("validation/*.md")),
    *sorted(CHECKOUT.glob("examples/*/*.md")),
]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


class Case(unittest.TestCase):
    def none(self, faults: Iterable[str], remedy: str) -> None:
        if found := sorted(set(faults)):
            self.fail("\n  ".join([f"{remedy}:", *found]))


@cache
def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


@cache
def sources(*patterns: str) -> str:
    """The files that match, one after another."""
    return "\n".join(read(path) for pattern in patterns for path in CHECKOUT.glob(pattern))


def fluence(*words: object) -> subprocess.CompletedProcess[str]:
    command = [os.environ["FLUENCE"], *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True)


@cache
def sections(page: Path) -> dict[str, str]:
    """The text from each heading to the next, by the anchor that GitHub gives the heading."""
    found = {"": ""}
    anchor, fenced = "", False
    for line in read(page).splitlines(keepends=True):
        fenced ^= line.startswith("```")
        if not fenced and (heading := re.match(r"#+ (.*)", line)):
            anchor = stem = re.sub(r"[^\w -]", "", heading[1].lower()).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{stem}-{repeats}"
        found[anchor] = found.get(anchor, "") + line
    return found


def text_at(place: str) -> str:
    """Of a page of docs/, or of one section, as in input.md#units."""
    page, _, anchor = place.partition("#")
    return sections(DOCS / page)[anchor] if anchor else read(DOCS / page)


def prose(text: str) -> str:
    return FENCED.sub("", text)


def spans(text: str) -> list[str]:
    """The code within lines."""
    return re.findall(r"`([^`]+)`", prose(text))


def blocks(text: str, *languages: str) -> list[str]:
    return [block for language, block in FENCED.findall(text) if language in languages]


def rows(text: str, title: str) -> Iterator[list[str]]:
    """The cells of each row, in the tables whose first column's title matches."""
    for table in re.findall(r"(?:^\|.*\n)+", prose(text), re.MULTILINE):
        head, _, *body = (
            [cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
            for line in table.splitlines()
        )
        if re.fullmatch(title, head[0]):
            yield from body


def listed(text: str, title: str) -> set[str]:
    """The code in the first column of those tables."""
    return {name for row in rows(text, title) for name in spans(row[0])}
