"""Compares two results of one solver: dataset by dataset, and as curves with their ratios."""

import math
from dataclasses import dataclass, replace

import numpy as np
from matplotlib.figure import Figure

from fluence_analysis import curves
from fluence_analysis.curves import Curve
from fluence_analysis.drawing import panels
from fluence_analysis.light import sensors
from fluence_analysis.lines import draw_curve, label_x, label_y
from fluence_analysis.result import AnalysisError, Array, Quantity, Result, is_numeric
from fluence_analysis.slices import field_curve
from fluence_analysis.summary import history_total
from fluence_analysis.text import Table, measured, with_units

# The datasets that say what the bins of the others in their group are.
LABELS = ("edges", "name", "centre", "copy_numbers", "time", "bounds")
FIELDS = ("temperature", "radiation_energy")
DIAGNOSTICS = ("spectrum", "flux", "heating", "inflow", "outflow", "image")
TOTALS = ("source", "deposited", "escaped", "killed", "neutrinos", "nuclear")


@dataclass(frozen=True, eq=False)
class Difference:
    name: str
    a: Quantity
    b: Quantity

    @property
    def relative(self) -> float:
        """The largest difference, over the largest value."""
        peak = np.max(np.abs([self.a.values, self.b.values]))
        return float(np.max(np.abs(self.b.values - self.a.values)) / peak) if peak != 0 else 0.0

    @property
    def pulls(self) -> Array:
        """B - A in standard errors, for the bins that have any. The runs count as independent."""
        if self.a.error is None or self.b.error is None:
            return np.empty(0)
        error = np.ravel(np.hypot(self.a.error, self.b.error))
        pulls: Array = np.ravel(self.b.values - self.a.values)[error > 0] / error[error > 0]
        return pulls


@dataclass(frozen=True)
class Comparison:
    differences: list[Difference]
    left_out: dict[str, str]  # the reason, by dataset


def transport_answers(result: Result) -> dict[str, Quantity]:
    """All that has an error, per primary."""
    found = {name: each for name, each in result.datasets.items() if each.error is not None}
    primaries = max(result.number("counters/primaries"), 1)
    for total in (total for total in TOTALS if f"tallies/energy/{total}" in result):
        name = f"tallies/energy/{total}"
        error = found.pop(name, result[name]).error
        mean = np.asarray(result.number(name) / primaries)
        error = None if error is None else error / primaries
        found[f"{name} per primary"] = Quantity(mean, result[name].units, error)
    return found


def radiation_answers(result: Result) -> dict[str, Quantity]:
    """The fields, the energies' histories, and totals that need no common mesh or steps."""
    found = {
        name: each
        for name, each in result.datasets.items()
        if name.rsplit("/", 1)[-1] in (*FIELDS, *DIAGNOSTICS, *curves.ENERGIES, *curves.FLOWS)
        and not name.startswith("timings/")
    }
    for name in curves.ENERGIES + curves.FLOWS:
        if (path := f"history/{name}") in result:
            when, total = history_total(result, name)
            found[f"{name} {when}"] = Quantity(np.asarray(total), result[path].units)
    return found


def labels_of(result: Result, name: str) -> list[str]:
    group, _, dataset = name.rpartition("/")
    groups = [group, *(["snapshots", "zones"] if group.startswith("snapshots/") else [])]
    groups += ["history"] if group.startswith("history/") else []
    groups += ["groups"] if dataset == "spectrum" else []
    paths = (f"{each}/{child}" for each in groups for child in result.children(each))
    return [path for path in paths if path in result and path.endswith(LABELS)]


def is_same(a: Array, b: Array) -> bool:
    """To rounding, which differs between machines."""
    if a.shape != b.shape or not (is_numeric(a) and is_numeric(b)):
        return np.array_equal(a, b)
    return np.allclose(a, b, rtol=0, atol=1e-9 * np.max(np.abs(a[np.isfinite(a)]), initial=0))


def obstacle(a: Result, b: Result, difference: Difference) -> str | None:
    """Why the two cannot be compared bin by bin."""
    ours, theirs = difference.a, difference.b
    if not (is_numeric(ours.values) and is_numeric(theirs.values)):
        return "it is not numbers"
    if ours.units != theirs.units:
        return "the units differ"
    by_volume = [each.attributes["format_version"] == 1 for each in (a, b)]
    if difference.name.endswith("/dose") and by_volume[0] != by_volume[1]:
        return "format 1 weights a voxel's dose by volume, and later ones by mass"
    for label in labels_of(a, difference.name) if ours.values.ndim else []:
        if label not in b or not is_same(a[label].values, b[label].values):
            return f"{label} differs"
    if ours.values.shape != theirs.values.shape:
        return "the shapes differ"
    return None if ours.values.size else "it is empty"


def compare(a: Result, b: Result) -> Comparison:
    if a.solver != b.solver:
        raise AnalysisError(
            f"{a.path} is a result of {a.solver}, and {b.path} of {b.solver}: "
            "give two of one solver"
        )
    answers = transport_answers if a.solver == "transport" else radiation_answers
    ours, theirs = answers(a), answers(b)
    differences, left_out = [], {}
    for name in ours | theirs:
        if name not in ours or name not in theirs:
            left_out[name] = f"only {'A' if name in ours else 'B'} has it"
        elif reason := obstacle(a, b, difference := Difference(name, ours[name], theirs[name])):
            left_out[name] = reason
        else:
            differences.append(difference)
    return Comparison(differences, left_out)


def row_of(difference: Difference) -> tuple[str, ...]:
    def brief(each: Quantity) -> str:
        if each.values.ndim:
            return f"{each.values.size} values"
        return measured(float(each.values), math.nan if each.error is None else float(each.error))

    name, pulls = with_units(difference.name, difference.a.units), difference.pulls
    row = (name, brief(difference.a), brief(difference.b), f"{difference.relative:.2g}")
    if pulls.size == 0:
        return (*row, "", "")
    worst = pulls[np.argmax(np.abs(pulls))]
    return (*row, f"{np.sum(pulls**2):.1f} / {pulls.size}", f"{worst:+.2f}")


def comparison_tables(a: Result, b: Result) -> list[Table]:
    comparison = compare(a, b)
    header = ("dataset", "A", "B", "difference / peak", "chi² / bins", "worst pull")
    columns = len(header) if a.solver == "transport" else 4
    rows = [row_of(difference)[:columns] for difference in comparison.differences]
    tables = [Table(f"A is {a.path}, and B is {b.path}", header[:columns], rows)]
    if comparison.left_out:
        tables.append(Table("Not compared", ("dataset", "why"), list(comparison.left_out.items())))
    return tables


def curves_of(result: Result) -> dict[str, Curve]:
    if result.solver == "transport":
        found = [curves.deposits(result, kind) for kind in ("materials", "volumes")]
        found += curves.profiles(result) + curves.spectra(result) + sensors(result)
    else:
        found = [field_curve(result, field) for field in FIELDS]
        if not curves.is_steady(result):
            found += [curve for curve in curves.histories(result) if curve.name]
    titled = (replace(c, title=f"{c.title}, {c.name}") if c.name else c for c in found)
    return {curve.title: curve for curve in titled}


def ratio(a: Curve, b: Curve) -> Curve:
    """B / A at the points of A, but not where A is within two standard errors of 0."""
    y = np.interp(a.x, b.x, b.y, left=np.nan, right=np.nan) if a.joined else b.y
    noise = 0 if a.error is None else np.nan_to_num(a.error)
    base = np.where(np.abs(a.y) > 2 * noise, a.y, np.nan)
    error = None
    if a.error is not None and b.error is not None:
        error = np.hypot(b.error, a.error * y / base) / np.abs(base)
    return replace(a, y=y / base, error=error, edges=None)


def plot_comparison(a: Result, b: Result) -> Figure:
    unlike = compare(a, b).left_out
    ours, theirs = curves_of(a), curves_of(b)
    pairs = [(ours[title], theirs[title]) for title in ours if title in theirs]
    pairs = [(p, q) for p, q in pairs if p.x_label == q.x_label and (p.y.any() or q.y.any())]
    # An index means nothing across meshes or detectors, but a position or a time does.
    pairs = [(p, q) for p, q in pairs if p.joined or p.edges is not None or p.path not in unlike]
    if not pairs:
        raise a.lacks(f"curve in common with {b.path}")
    figure, places = panels(f"A: {a.path}    B: {b.path}", len(pairs), height=4.2)
    for (first, second), place in zip(pairs, places, strict=True):
        split = place.subgridspec(2, 1, height_ratios=(2, 1))
        top = figure.add_subplot(split[0])
        bottom = figure.add_subplot(split[1], sharex=top, ylabel="B / A")
        draw_curve(top, first, "C0", "A")
        draw_curve(top, second, "C1", "B")
        label_y(top, [first, second])
        top.tick_params(labelbottom=False)
        bottom.axhline(1, color="0.6", linewidth=0.8)
        if first.joined or first.path not in unlike:
            draw_curve(bottom, ratio(first, second), "black", "")
        else:
            bottom.text(0.5, 0.7, "the bins differ", ha="center", transform=bottom.transAxes)
        label_x(bottom, first)
    keys = figure.axes[0].get_legend_handles_labels()
    figure.legend(*keys, loc="upper right", ncol=2, frameon=False, borderaxespad=0)
    return figure
