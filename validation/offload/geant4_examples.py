"""Builds Geant4's own examples with the offload, and compares their results with and without it."""

import argparse
import math
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import uproot

from validation import arguments, markdown, runner
from validation.offload.summary import Array, mean_of

CHECKOUT = Path(__file__).resolve().parents[2]
LIBRARIES = (
    "analysis vis_management modeling interfaces physicslists run event tracking processes_core "
    "processes_hadronic digits_hits track particles geometry materials graphics_reps intercoms "
    "global ptl FR GMocren OpenGL RayTracer ToolsSG Tree VRML"
)
LEAST_P_VALUE = 1e-3
LEAST_OFFLOADED = 0.9


@dataclass(frozen=True)
class Case:
    folder: str  # under Geant4's examples
    commands: tuple[str, ...]
    events: int
    output: str
    quantities: dict[str, str]  # the name of each column of the tree, or histogram of events
    tree: str = ""
    flags: tuple[str, ...] = ()  # before the macro's name


def b4(variant: str) -> Case:
    columns = {name: name for name in ("Eabs", "Egap", "Labs", "Lgap")}
    return Case(f"basic/B4/B4{variant}", ("/run/initialize",), 2000, "B4", columns, "B4", ("-m",))


def testem3(physics: str) -> Case:
    commands = (
        f"/testem/phys/addPhysics {physics}",
        "/run/initialize",
        "/gun/energy 1 GeV",
        "/analysis/setFileName out",
        "/analysis/h1/set 1 2000 0 1000 MeV",
        "/analysis/h1/set 2 2000 0 1000 MeV",
        "/analysis/h1/set 23 10000 0 1000 MeV",
    )
    histograms = {"lead": "1", "argon": "2", "leakage": "23"}
    return Case("extended/electromagnetic/TestEm3", commands, 1000, "out", histograms)


B5_COLUMNS = ("Dc1Hits", "Dc2Hits", "ECEnergy", "HCEnergy", "Time1", "Time2")
CASES = {f"B4{variant}": b4(variant) for variant in "abcd"} | {
    "B5": Case(
        "basic/B5", ("/run/initialize",), 2000, "B5ntuple", {n: n for n in B5_COLUMNS}, "B5"
    ),
    "TestEm3": testem3("emstandard_opt0"),
    "TestEm3, option 4": testem3("emstandard_opt4"),
}


def build(options: argparse.Namespace, folder: str, scratch: Path) -> Path:
    """The only change is to register the offload with the physics list."""
    source: Path = options.examples / folder
    program = scratch / source.name
    if program.exists():
        return program
    (main,) = source.glob("*.cc")
    text, changes = re.subn(
        r"runManager->SetUserInitialization\((physicsList|new PhysicsList)\);",
        r"{ auto* list = \1; list->RegisterPhysics(new fluence::geant4::OffloadPhysics); "
        r"runManager->SetUserInitialization(list); }",
        main.read_text(),
    )
    if changes != 1:
        raise SystemExit(f"{main} does not set its physics list as those of Geant4 11.4 do")
    includes = ["geant4/offload.hpp", *sorted(source.glob("src/*.cc"))]
    unit = program.with_suffix(".cc")
    unit.write_text("".join(f'#include "{path}"\n' for path in includes) + text)
    libraries = options.geant4 / "lib"
    command = ["c++", "-std=c++17", "-w", str(unit), "-o", str(program), str(options.library)]
    command += [f"-I{CHECKOUT}/src", f"-I{source}/include", f"-I{options.geant4}/include/Geant4"]
    command += [f"-idirafter{options.geant4}/include", "-Wl,--allow-shlib-undefined"]
    command += [f"-Wl,-rpath,{libraries}:{options.library.parent}", f"{libraries}/libCLHEP.so"]
    runner.execute(command + [f"{libraries}/libG4{name}.so" for name in LIBRARIES.split()])
    return program


def simulate(program: Path, case: Case, events: int, mode: str) -> tuple[dict[str, Array], str]:
    """Each quantity's value in each event, and what the program prints."""
    macro = program.with_suffix(".mac")
    seeds = f"/random/setSeeds {len(mode)} 1"
    macro.write_text("\n".join([seeds, *case.commands, f"/run/beamOn {events}", ""]))
    printed = subprocess.run(
        [program, *case.flags, macro],
        cwd=program.parent,
        env=os.environ | {"FLUENCE_MODE": mode, "FLUENCE_VERBOSE": "1"},
        stdout=subprocess.PIPE,
        check=True,
    ).stdout.decode(errors="replace")
    with uproot.open(program.parent / f"{case.output}.root") as file:

        def read(name: str) -> Array:
            if case.tree:
                return np.asarray(file[case.tree][name].array(library="np"), dtype=float)
            return np.repeat(file[name].axis().centers(), file[name].values().astype(int))

        return {title: read(name) for title, name in case.quantities.items()}, printed


def p_value(first: Array, second: Array) -> float:
    """Of Kolmogorov and Smirnov's test that two large samples have the same distribution."""
    values = np.concatenate([first, second])
    below = [np.searchsorted(np.sort(one), values, "right") / len(one) for one in (first, second)]
    squared = np.abs(below[0] - below[1]).max() ** 2 * len(first) * len(second) / len(values)
    terms = (2 * (-1) ** (k - 1) * math.exp(-2 * k * k * squared) for k in range(1, 100))
    return min(sum(terms), 1) if squared > 0.01 else 1


def compare(options: argparse.Namespace, name: str, scratch: Path) -> tuple[markdown.Rows, bool]:
    case = CASES[name]
    program = build(options, case.folder, scratch)
    events = max(round(options.scale * case.events), 10)
    alone, _ = simulate(program, case, events, "off")
    offloaded, printed = simulate(program, case, events, "offload")
    steps = re.findall(r"through (\d+) steps, and Geant4 gave these particles (\d+)", printed)
    share = int(steps[-1][0]) / sum(map(int, steps[-1])) if steps else 0
    p_values = {title: p_value(alone[title], offloaded[title]) for title in alone}
    rows: markdown.Rows = {}
    for title, p in p_values.items():
        (theirs, their_error), (ours, our_error) = mean_of(alone[title]), mean_of(offloaded[title])
        error = math.hypot(their_error, our_error)
        rows[f"{name}, {title}"] = {
            "Events": "" if rows else f"{events:,}",
            "Steps on the device": "" if rows else f"{share:.1%}",
            "Mean in Geant4": f"{theirs:.4g}",
            "Difference": f"{ours / theirs - 1:+.1%} ± {error / theirs:.1%}",
            "p": f"{p:.2g}",
        }
    return rows, share >= LEAST_OFFLOADED and min(p_values.values()) >= LEAST_P_VALUE


def main() -> int:
    parser = argparse.ArgumentParser(f"python3 -m {__spec__.name}", description=__doc__)

    def path(text: str) -> Path:
        return Path(text).resolve(strict=True)

    add = parser.add_argument
    add("--examples", type=path, required=True, help="that folder of Geant4's source")
    add("--geant4", type=path, required=True, help="where Geant4 is installed")
    add("--library", type=path, required=True, help="libfluence_geant4.so")
    add("--only", nargs="+", choices=CASES, default=list(CASES), help="these cases")
    add("--scale", type=arguments.positive, default=1, help="of the events in each run")
    add("--page", type=Path, help="to update, such as docs/validation.md")
    try:
        options = parser.parse_args()
    except FileNotFoundError as error:
        parser.error(f"there is no {error.filename}")

    rows: markdown.Rows = {}
    all_agree = True
    with runner.scratch_folder() as scratch:
        for name in options.only:
            own, agrees = compare(options, name, scratch)
            print(markdown.table(name, own), "" if agrees else "**failed**", sep="\n", flush=True)
            rows |= own
            all_agree &= agrees
    if options.page:
        markdown.replace_section(options.page, "offload-examples", markdown.table("Example", rows))
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
