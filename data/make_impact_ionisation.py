"""Write impact_ionisation.txt from NIST's listing of Bote and Salvat's coefficients."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from table_file import ATOMIC_NUMBERS, INNER_SHELLS, write_table


def coefficient_lines(source: str) -> Iterator[str]:
    """Yield each element's heading and a line for each of its inner shells."""
    for number, body in re.findall(r"BoteSalvatElementDatum\((\d+),([^)]*)\)", source):
        if int(number) not in ATOMIC_NUMBERS:
            continue
        yield f"[{number}]"
        arrays = re.findall(r"\[([^\]]*)\]", body)
        b, scale, g, _, a = (re.split("[,;]", array) for array in arrays)
        for name, *groups in zip(INNER_SHELLS, a, scale, b, g, strict=False):
            yield " ".join([name, *(f"{float(x):g}" for x in " ".join(groups).split())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listing", type=Path, help="src/xione.jl of BoteSalvatICX.jl")
    write_table(
        "impact_ionisation",
        "Ionisation of inner shells by electrons: Bote et al. (2009), via NIST. See README.md.\n"
        "For each Z, lines of: shell a1 a2 a3 a4 a5 A b g1 g2 g3 g4",
        coefficient_lines(parser.parse_args().listing.read_text(encoding="utf-8")),
    )


if __name__ == "__main__":
    main()
