"""Draws Fluence's values as points, over the reference's as lines."""

from pathlib import Path

from matplotlib.figure import Figure

from validation.radiation.bench import Panel

MOST_POINTS = 80  # of a curve, so that the line beneath them shows


def draw(panels: list[Panel], path: Path) -> None:
    columns = 3 if len(panels) % 3 == 0 else min(len(panels), 2)
    rows = -(-len(panels) // columns)
    figure = Figure(figsize=(max(4.2 * columns, 6), 3.4 * rows), layout="constrained")
    for i, panel in enumerate(panels):
        axes = figure.add_subplot(rows, columns, i + 1, title=panel.title)
        axes.set(xlabel=panel.x_label, xscale="log" if panel.log_x else "linear")
        axes.set(ylabel=panel.y_label, yscale="log" if panel.log_y else "linear")
        for curve in panel.curves:
            x, y = curve.ours
            stride = -(-len(x) // MOST_POINTS)
            style = "o-" if curve.theirs is None else "o"
            axes.plot(x[::stride], y[::stride], style, ms=3, lw=0.8, label=curve.label)
        references = [curve.theirs for curve in panel.curves if curve.theirs is not None]
        for k, (x, y) in enumerate(references):
            axes.plot(x, y, color="0.3", lw=0.8, zorder=1, label=None if k else "reference")
        if panel.log_x and not references:
            measured = sorted({x for curve in panel.curves for x in curve.ours[0]})
            axes.set_xticks(measured, [f"{x:g}" for x in measured])
            axes.set_xticks([], minor=True)
        if i == 0:  # the panels of a case have the same curves
            axes.legend(fontsize="small")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=80)
