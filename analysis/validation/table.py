"""Presents checks as a Markdown table."""

from validation.checks import Check

HEADER = (
    "| Case | Primaries | Quantity | Checks | Nearest its limit | Fluence | Geant4 | Difference"
    " | Limit |\n|---|--:|---|--:|---|--:|--:|--:|--:|"
)


def rows_of(name: str, primaries: int, checks: list[Check]) -> list[str]:
    """One row for each kind of check, showing the one that is nearest to failing."""
    rows: list[str] = []
    for kind in dict.fromkeys(check.kind for check in checks):
        alike = [check for check in checks if check.kind == kind]
        worst = max(alike, key=lambda c: (not c.passed, abs(c.difference) / c.allowed))
        form = ".2%" if worst.relative else ".4f"
        cells = [
            *(["", ""] if rows else [name, f"{primaries:,}"]),
            kind,
            str(len(alike)),
            worst.label,
            f"{worst.ours.mean:.5g}",
            f"{worst.theirs.mean:.5g}",
            f"{worst.difference:+{form}} ± {worst.error:{form}}",
            f"{worst.allowed:{form}}" + ("" if worst.passed else " **failed**"),
        ]
        rows.append("| " + " | ".join(cells) + " |")
    return rows
