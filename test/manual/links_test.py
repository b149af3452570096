"""Tests that what the manual points to exists."""

import re
from collections.abc import Iterator
from pathlib import Path

from pages import CHECKOUT, DOCS, PAGES, Case, blocks, prose, read, sections, spans

SOURCE_PATH = re.compile(
    r"(?<![\w/.-])(?:\.ci|analysis|cmake|data|docs|environments|examples|inputs|jobscripts|src|test"
    r"|benchmarks|validation)/[\w./*-]*"
)


def links(page: Path) -> Iterator[tuple[str, Path, str]]:
    """Each as written, with its file and its anchor."""
    for link in re.findall(r"\]\(([^)]*)\)", re.sub(r"`[^`]+`", "", prose(read(page)))):
        if not link.startswith(("http://", "https://")):
            file, _, anchor = link.partition("#")
            yield link, (page.parent / file).resolve() if file else page, anchor


class Links(Case):
    def test_links_resolve(self) -> None:
        broken = (
            f"{page.relative_to(CHECKOUT)}: {link}"
            for page in PAGES
            for link, file, anchor in links(page)
            if not file.exists() or (anchor and anchor not in sections(file))
        )
        self.none(broken, "Mend these links")

    def test_the_index_has_every_page(self) -> None:
        index = DOCS / "README.md"
        missing = {*DOCS.glob("*.md")} - {file for _, file, _ in links(index)} - {index}
        self.none((page.name for page in missing), "List these in docs/README.md")

    def test_every_picture_is_shown(self) -> None:
        unused = {*DOCS.glob("images/*")} - {file for page in PAGES for _, file, _ in links(page)}
        self.none((picture.name for picture in unused), "Show or remove these pictures")

    def test_the_files_that_pages_name_exist(self) -> None:
        missing = (
            f"{page.relative_to(CHECKOUT)}: {path}"
            for page in PAGES
            for code in spans(read(page)) + blocks(read(page), "sh")
            for path in SOURCE_PATH.findall(code)
            if not any(CHECKOUT.glob(re.sub(r"\b[A-Z]+(?=[/_]|$)", "*", path)))
        )
        self.none(missing, "Mend these paths")
