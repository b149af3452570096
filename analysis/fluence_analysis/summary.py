"""Sums a result up in tables."""

import math
from collections import Counter

import numpy as np

from fluence_analysis.curves import ENERGIES, FLOWS, deposits
from fluence_analysis.light import by_volume
from fluence_analysis.lines import largest
from fluence_analysis.result import Result, is_numeric
from fluence_analysis.text import Table, measured, with_units, words

MOST_ROWS = 20
FIRST_WEIGHTED_FORMAT = 2


def contents(result: Result) -> Table:
    rows: list[tuple[str, ...]] = []
    for name, each in result.datasets.items():
        shape = " x ".join(map(str, each.values.shape))
        is_number = not shape and is_numeric(each.values)
        rows.append((name, shape, each.units, str(each.values) if is_number else ""))
    for name, (lengths, units) in result.event_lists.items():
        rows.append((name, " x ".join(map(str, lengths)), units, ""))
    return Table(f"Datasets of {result.path}", ("path", "shape", "units", "value"), rows)


def provenance(result: Result) -> Table:
    rows = [(words(name), str(value)) for name, value in result.attributes.items()]
    if "provenance/restarts" in result:
        rows.append(("restarts", f"{result.number('provenance/restarts'):.0f}"))
    rows += [("--set", change) for change in recorded(result, "overrides")]
    return Table("Run", ("attribute", "value"), [*rows])


def recorded(result: Result, name: str, count: int | None = None) -> list[str]:
    """A list from the provenance, which older results lack."""
    path = f"provenance/{name}"
    return result.texts(path, count) if path in result else []


def file_table(result: Result) -> Table:
    names = recorded(result, "files/name")
    hashes = recorded(result, "files/sha256", len(names))
    return Table("Input files", ("file", "SHA-256"), [*zip(names, hashes, strict=False)])


def machine_table(result: Result) -> Table:
    hosts = recorded(result, "hosts")
    machines = Counter(zip(hosts, recorded(result, "devices", len(hosts)), strict=False))
    rows = [(*machine, str(ranks)) for machine, ranks in machines.most_common(MOST_ROWS)]
    some = f": {len(rows)} of {len(machines)}" if len(rows) < len(machines) else ""
    return Table(f"Machines{some}", ("host", "device", "ranks"), [*rows])


def scalars(result: Result, group: str, title: str) -> Table:
    """The single numbers in a group, with their errors."""
    rows: list[tuple[str, ...]] = []
    for name in (f"{group}/{child}" for child in result.children(group)):
        if name in result and result[name].values.ndim == 0 and not name.endswith("_error"):
            each, value = result[name], result.number(name)
            error = math.nan if each.error is None else float(each.error)
            text = f"{each.values:,}" if each.values.dtype.kind in "iu" else measured(value, error)
            rows.append((with_units(words(name), each.units), text))
    return Table(title, ("quantity", "value"), rows)


def deposit_table(result: Result, kind: str) -> Table:
    curve = deposits(result, kind)
    errors = np.full(len(curve.y), np.nan) if curve.error is None else curve.error
    kept = largest(curve.y, MOST_ROWS)
    some = f": the first {len(kept)} of {len(curve.y)}" if len(kept) < len(curve.y) else ""
    rows = [(curve.ticks[i], measured(curve.y[i], errors[i])) for i in kept]
    return Table(f"{curve.title}, per primary{some}", ("name", curve.y_label), [*rows])


def light_table(result: Result) -> Table:
    """What became of the optical photons, and where they were detected."""
    table = scalars(result, "tallies/optical", "Optical photons, per primary")
    for curve in by_volume(result) if table.rows else []:
        errors = np.full(len(curve.y), np.nan) if curve.error is None else curve.error
        for name, count, error in zip(curve.ticks, curve.y, errors, strict=True):
            table.rows.append((f"detected in {name}", measured(count, error)))
    for name in result.children("tallies/sensors"):
        path = f"tallies/sensors/{name}/total"
        total = measured(result.number(path), result.number(f"{path}_error"))
        table.rows.append((f"sensors: {name}", total))
    return table


def weight_table(result: Result) -> Table:
    """What the events' weights come to, if they differ."""
    path = "source/event_weight"
    weights = result.numbers(path, None) if path in result else np.ones(0)
    rows: list[tuple[str, ...]] = []
    if np.any(weights != weights[:1]):
        applied = result.attributes["format_version"] >= FIRST_WEIGHTED_FORMAT
        rows = [
            ("applied to the tallies", "yes" if applied else "NO: run this input again"),
            ("least", measured(weights.min())),
            ("greatest", measured(weights.max())),
            ("sum", measured(weights.sum())),
            ("effective events", measured(weights.sum() ** 2 / np.sum(weights**2))),
        ]
    return Table("Event weights", ("quantity", "value"), rows)


def skipped_table(result: Result) -> Table:
    """The particles that the source gave and the run left out, the most energy first."""
    header = ("PDG code", "reason", "count", "kinetic energy (MeV)")
    group = "source/skipped"
    if f"{group}/energy" not in result:
        return Table("Not transported", header, [])
    energies = result.numbers(f"{group}/energy", None)
    codes, counts = (result.numbers(f"{group}/{name}", len(energies)) for name in ("pdg", "count"))
    reasons = result.texts(f"{group}/reason", len(energies))
    rows: list[tuple[str, ...]] = [
        (str(codes[i]), reasons[i], f"{counts[i]:,}", measured(energies[i]))
        for i in np.argsort(-energies)[:MOST_ROWS]
    ]
    skipped = float(energies.sum())
    given = skipped + result.number("tallies/energy/source")
    share = f", which is {skipped / given:.1%} of the source's energy" if given else ""
    title = f"Not transported: {counts.sum():,} particles with {measured(skipped)} MeV{share}"
    return Table(title, header, rows)


def energy_table(result: Result) -> Table:
    rows: list[tuple[str, ...]] = []

    def add(path: str, when: str, value: float) -> None:
        rows.append((with_units(f"{words(path)} {when}", result[path].units), measured(value)))

    for path in (f"initial/{name}" for name in result.children("initial")):
        add(path, "at the start", result.number(path))
    for name in FLOWS + ENERGIES:
        if (path := f"history/{name}") in result:
            add(path, *history_total(result, name))
    if (path := "history/energy_error") in result:
        add(path, "of the worst step", np.max(result.numbers(path, None), initial=0))
    return Table("Energy balance", ("quantity", "value"), rows)


def history_total(result: Result, name: str) -> tuple[str, float]:
    """The sum of a flow or the last value of an energy, and the words for which it is."""
    values = result.numbers(f"history/{name}", None)
    if name in FLOWS:
        return "in all", float(values.sum())
    return "at the end", float(values[-1]) if values.size else math.nan


def diagnostic_table(result: Result, kind: str) -> Table:
    """The flows in all through "boundaries", or the last values of "regions" or "probes"."""
    group = f"history/{kind}"
    names = result.children(group)
    columns = [
        each
        for name in names[:1]
        for each in result.children(f"{group}/{name}")
        if not each.endswith("_spectrum")
    ]

    def total(path: str) -> str:
        values = result.numbers(path, None)
        return measured(float((values if kind == "boundaries" else values[-1:]).sum()))

    header = [
        with_units(words(each), result[f"{group}/{names[0]}/{each}"].units) for each in columns
    ]
    rows = [
        (name, *(total(f"{group}/{name}/{each}") for each in columns)) for name in names[:MOST_ROWS]
    ]
    when = "in all" if kind == "boundaries" else "at the end"
    some = f": the first {len(rows)} of {len(names)}" if len(rows) < len(names) else ""
    return Table(f"{kind.capitalize()}, {when}{some}", ("name", *header), [*rows])


def rank_table(result: Result) -> Table:
    rows: list[tuple[str, ...]] = []
    for name in (f"ranks/{child}" for child in result.children("ranks")):
        if (values := result.numbers(name, None)).size:
            rows.append((words(name), f"{values.min():,}", f"{values.max():,}"))
    return Table("Ranks", ("quantity", "least", "most"), rows)


def summary(result: Result) -> list[Table]:
    tables = [provenance(result), scalars(result, "counters", "Counters")]
    if result.solver == "transport":
        tables.append(scalars(result, "tallies/energy", "Energy balance of the run"))
        tables += [skipped_table(result), weight_table(result)]
        tables += [deposit_table(result, kind) for kind in ("materials", "volumes")]
        tables.append(light_table(result))
        tables.append(scalars(result, "tallies/exit_angle", "Primaries that leave"))
        for name in result.children("tallies/events"):
            tables.append(scalars(result, f"tallies/events/{name}", f"Events: {name}"))
    else:
        parts = [diagnostic_table(result, kind) for kind in ("boundaries", "regions", "probes")]
        tables += [energy_table(result), *parts, rank_table(result)]
    tables += [file_table(result), machine_table(result)]
    return [table for table in tables if table.rows]
