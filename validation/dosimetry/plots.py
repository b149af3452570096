"""Draws Fluence's curves with Geant4's and the measured ones."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from validation.dosimetry.check import Curve


def draw_curve(axes: Axes, curve: Curve) -> None:
    if curve.measured is not None:
        style = "o" if curve.joined else "-"
        axes.plot(
            curve.x, curve.measured, style, color="k", mfc="none", ms=4, lw=0.6, label="measured"
        )
    for label, values, colour in (
        (curve.other, curve.option4, "C1"),
        ("Fluence", curve.ours, "C0"),
    ):
        if values is not None:
            style = "-" if curve.joined else "."
            axes.errorbar(
                curve.x, values.mean, values.error, fmt=style, color=colour, lw=1, label=label
            )
    axes.set(xlabel=curve.x_label, ylabel=curve.y_label)
    if curve.log:
        axes.set_yscale("log", nonpositive="mask")


def draw(curves: list[tuple[str, Curve]], folder: Path, suite: str) -> None:
    """Makes SUITE-FIGURE.png for each figure that the curves name."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in {curve.figure for _, curve in curves}:
        panels = [(title, curve) for title, curve in curves if curve.figure == name]
        columns = min(len(panels), 4)
        rows = -(-len(panels) // columns)
        figure = Figure(figsize=(3.3 * columns, 2.6 * rows), layout="constrained")
        for i, (title, curve) in enumerate(panels):
            draw_curve(figure.add_subplot(rows, columns, i + 1, title=title), curve)
        figure.axes[0].legend()
        figure.savefig(folder / f"{suite}-{name}.png", dpi=80)
