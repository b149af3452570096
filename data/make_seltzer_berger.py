"""Write seltzer_berger.txt from the file BREMX.DAT that OpenMC distributes."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from table_file import ATOMIC_NUMBERS, write_table

TITLE_LINES = 4


def join_numbers(words: list[str]) -> str:
    """Return decimal numbers as one line, without their trailing zeros."""
    return " ".join(word.rstrip("0").rstrip(".") for word in words)


def table_lines(source: str) -> Iterator[str]:
    """Yield the two grids, then each element's spectra."""
    words = iter(" ".join(source.splitlines()[TITLE_LINES:]).split())
    energies, fractions = int(next(words)), int(next(words))

    def take(count: int) -> str:
        return join_numbers([next(words) for _ in range(count)])

    yield take(energies)
    yield take(fractions)
    for z in ATOMIC_NUMBERS:
        yield f"[{z}]"
        for _ in range(energies):
            yield take(fractions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bremx", type=Path, help="the path of BREMX.DAT")
    write_table(
        "seltzer_berger",
        "Bremsstrahlung spectra of S. M. Seltzer and M. J. Berger, NBS. See README.md.\n"
        "A line of T in MeV and a line of k/T; then for each Z and T, a line of\n"
        "(beta/Z)^2 k dsigma/dk in mb.",
        table_lines(parser.parse_args().bremx.read_text(encoding="ascii")),
    )


if __name__ == "__main__":
    main()
