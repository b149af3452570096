"""What the scripts that write the tables share."""

from collections.abc import Iterable
from pathlib import Path

ATOMIC_NUMBERS = range(1, 99)
INNER_SHELLS = ("K", "L1", "L2", "L3", "M1", "M2", "M3", "M4", "M5")


def write_table(name: str, header: str, lines: Iterable[str]) -> None:
    """Write NAME.txt beside this script, with `header` as its opening comment."""
    comment = [f"# {line}" for line in header.splitlines()]
    path = Path(__file__).with_name(f"{name}.txt")
    path.write_text("\n".join([*comment, *lines]) + "\n", encoding="ascii")
