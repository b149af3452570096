"""Draws, compares and reports on the results of Fluence."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from fluence_analysis import (
    compare,
    diagnostics,
    light,
    lines,
    scaling,
    slices,
    summary,
    timings,
    voxels,
)
from fluence_analysis.drawing import FORMATS, render
from fluence_analysis.report import report
from fluence_analysis.result import AnalysisError, load
from fluence_analysis.text import Table, printable

PROGRAM = "fluence-analysis"
BAD_INPUT = 2


def show(tables: Iterable[Table]) -> None:
    print(*tables, sep="\n\n")


def write(path: Path, content: bytes) -> None:
    """The file appears whole or not at all."""
    target = path.resolve()
    temporary = target.with_name(f"{target.name}.{os.getpid()}.part")
    try:
        temporary.write_bytes(content)
        temporary.replace(target)
    except OSError as fault:
        with suppress(OSError):
            temporary.unlink()
        raise AnalysisError(f"cannot write {path}: {fault.strerror}") from fault
    print(printable(f"Wrote {path}"))


def save(figure: Figure, path: Path) -> None:
    write(path, render(figure, path.suffix[1:].lower()))


def run_list(result: Path) -> None:
    loaded = load(result)
    show([summary.provenance(loaded), summary.contents(loaded)])


def run_plot(
    command: str, plot: Callable[..., Figure], result: Path, output: Path | None, **options: object
) -> None:
    save(plot(load(result), **options), output or Path(f"{result.stem}-{command}.png"))


def run_compare(a: Path, b: Path, output: Path | None) -> None:
    results = load(a), load(b)
    show(compare.comparison_tables(*results))
    save(compare.plot_comparison(*results), output or Path(f"{a.stem}-{b.stem}.png"))


def run_scaling(runs: list[Path], output: Path | None) -> None:
    found = scaling.read_runs(runs)
    studies = scaling.find_studies(found)
    show(scaling.scaling_tables(studies, found))
    save(scaling.plot_scaling(studies), output or Path("scaling.png"))


def run_report(result: Path, output: Path | None) -> None:
    page = report(load(result))
    write(output or Path(f"{result.stem}.html"), page.encode(errors="replace"))


def ending_in(endings: Sequence[str], text: str) -> Path:
    """This also keeps a slip from writing over a result."""
    if Path(text).suffix[1:].lower() not in endings:
        raise argparse.ArgumentTypeError(f"{text!r} must end in .{' or .'.join(endings)}")
    return Path(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(PROGRAM, description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str, run: Callable[..., None], purpose: str, endings: Sequence[str] = FORMATS
    ) -> Callable[..., Any]:
        """Gives the function that adds the command's arguments, which `run` takes by name."""
        own = commands.add_parser(name, help=purpose, description=purpose)
        own.set_defaults(run=run)
        if endings:
            kinds = f"a .{' or .'.join(endings)} file"
            own.add_argument("-o", "--output", type=partial(ending_in, endings), help=kinds)
        return own.add_argument

    def plot(name: str, draw: Callable[..., Figure], purpose: str) -> Callable[..., Any]:
        add = command(name, partial(run_plot, name, draw), purpose)
        add("result", type=Path)
        return add

    command("list", run_list, "list a result's datasets, with their units", ())("result", type=Path)
    plot("deposits", lines.plot_deposits, "draw the deposits in materials and volumes")
    plot("profiles", lines.plot_profiles, "draw shower profiles, cells and exit angles")
    plot("spectra", lines.plot_spectra, "draw spectrum tallies")
    plot("light", light.plot_light, "draw the counts, times and wavelengths of detected photons")

    add = plot("mesh", voxels.plot_mesh, "draw a layer of a mesh tally, with its errors")
    add("--name", help="the tally; by default the first")
    add("--score", choices=voxels.SCORES, default=voxels.SCORES[0])
    add("--normal", choices=("x", "y", "z", "r", "phi"), help="by default, that with fewest bins")
    add("--at", type=float, help="in cm or degrees; by default, the layer with the highest score")
    add("--linear", action="store_true", help="a linear colour scale")

    add = plot("slice", slices.plot_slice, "draw a field of the zones on a plane")
    add("--field", choices=slices.FIELDS, default=slices.FIELDS[0])
    add("--snapshot", type=int, help="its number, from 0; by default the final state")
    add("--normal", choices=slices.AXES, help="by default z, or across a single layer of zones")
    add("--at", type=float, help="in cm; by default the middle")
    add("--log", action="store_true", help="a logarithmic scale")

    plot("history", lines.plot_history, "draw energies, steps and sweeps against time")
    plot("diagnostics", diagnostics.plot_diagnostics, "draw probes, boundaries and regions")
    add = plot("detector", diagnostics.plot_detector, "draw a detector's image and spectrum")
    add("--name", help="the detector; by default the first")
    add("--snapshot", type=int, help="its number, from 0; by default the final state")
    add("--log", action="store_true", help="a logarithmic colour scale")
    plot("timings", timings.plot_timings, "draw the time of each phase, by rank")
    add = plot("pipeline", timings.plot_pipeline, "draw the mean pass of a streamed sweep")
    add("--rank", type=int, help="by default, the one that streamed for longest")

    add = command("compare", run_compare, "compare two results, with their errors")
    add("a", type=Path, metavar="A")
    add("b", type=Path, metavar="B")
    add = command("scaling", run_scaling, "draw strong and weak scaling, with efficiencies")
    add("runs", type=Path, nargs="+", help="folders of results, or results")
    command("report", run_report, "write a run up as one page", ["html"])("result", type=Path)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(make_parser().parse_args(arguments))
    try:
        # Whatever a matplotlibrc says, names must not go through TeX.
        with matplotlib.rc_context({"text.usetex": False}):
            options.pop("run")(**options)
        sys.stdout.flush()
    except AnalysisError as error:
        print(printable(f"{PROGRAM}: {error}"), file=sys.stderr)
        return BAD_INPUT
    except OSError as fault:
        if not isinstance(fault, BrokenPipeError):  # as into `head`
            print(printable(f"{PROGRAM}: {fault}"), file=sys.stderr)
        # Python's own last flush must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0
