"""Runs set-ups in Geant4, and adds the events to the stored results."""

import argparse
import subprocess
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from validation import arguments, runner
from validation.dosimetry import results
from validation.dosimetry.comparisons import all_comparisons
from validation.dosimetry.results import Result, Values
from validation.dosimetry.setup import Setup, words
from validation.muons.comparisons import comparisons as muon_comparisons


def job(setup: Setup) -> str:
    lines = [f"/run/setCut {setup.geant4_cut} cm"]
    if setup.geant4_physics == "option4":  # photons are made from Geant4's lowest threshold, 990 eV
        lines.append("/run/setCutForAGivenParticle gamma 1 nm")
    if setup.geant4_splitting > 1:
        lines.append(f"/process/em/setSecBiasing eBrem World {setup.geant4_splitting} 1 TeV")
    lines.append("/run/initialize")
    if not setup.scatters:
        lines += ["/process/inactivate msc", "/process/inactivate CoulombScat"]
    if any(setup.field):
        lines.append(f"/globalField/setValue {words(setup.field)} tesla")
    direction = setup.direction
    lines += [
        f"/gun/particle {setup.particle}",
        f"/gun/energy {setup.energy} MeV",
        f"/gun/position {words(setup.start)} cm",
        direction if direction == "isotropic" else f"/gun/direction {words(direction)}",
        *(f"{s.kind} {s.material or s.volume} {words(s.edges)}" for s in setup.scores),
    ]
    return "\n".join(lines) + "\n"


def in_layers(setup: Setup) -> Setup:
    """Cuts the slab at the bins of a depth dose, so that steps end there, as they do in Fluence."""
    for score in setup.scores:
        if score.kind == "depth" and not setup.detector:
            (slab,), end, bins = setup.layers, score.edges[-1], len(score.edges) - 1
            rest = replace(slab, name="rest", thickness=slab.thickness - end)
            return replace(setup, layers=(replace(slab, thickness=end / bins, copies=bins), rest))
    return setup


def run(setup: Setup, program: str, seed: int, seconds: float) -> Result:
    with runner.scratch_folder() as scratch:
        (scratch / "slabs.gdml").write_text(in_layers(setup).gdml())
        command = [
            program,
            setup.geant4_physics,
            str(scratch / "slabs.gdml"),
            str(scratch / "scores"),
        ]
        command += [str(seed), str(seconds)]
        ended = subprocess.run(command, input=job(setup), text=True, capture_output=True)
        if ended.returncode != 0:
            raise runner.RunError(command, f"failed:\n{ended.stderr}")
        title, *lines = (scratch / "scores").read_text().splitlines()
    version, primaries = map(int, title.split())
    scores = {}
    for score, line in zip(setup.scores, lines, strict=True):
        numbers = np.array(line.split(), dtype=np.float64)
        scores[score.name] = Values(numbers[0::2], numbers[1::2])
    name = f"Geant4 {version // 100}.{version // 10 % 10}.{version % 10} {setup.geant4_physics}"
    return Result(f"{name}, range cut {setup.geant4_cut:.3g} cm", primaries, scores)


def extend(setup: Setup, options: argparse.Namespace) -> None:
    stored = results.read(setup, results.geant4_folder(setup))
    # The seed follows from the primaries so far, so every addition has a new one.
    seed = zlib.crc32(f"{setup.name} {stored.primaries if stored else 0}".encode())
    result = run(setup, options.slabs, seed, options.seconds)
    total = stored.merged(result) if stored else result
    results.write(total, setup, results.geant4_folder(setup))
    print(f"{setup.name}: {result.primaries:,} primaries, {total.primaries:,} in all", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        "python3 -m validation.dosimetry.run_geant4", description=__doc__
    )
    arguments.add_reference(parser)
    add = parser.add_argument
    add("--slabs", type=arguments.program, default="build/slabs/slabs", help="built from geant4/")
    add("--only", nargs="+", default=[""], help="the set-ups whose names start with these")
    add("--seconds", type=arguments.positive, default=60, help="of CPU time for each set-up")
    add("--jobs", type=arguments.count, default=1, help="how many run at once")
    options = parser.parse_args()
    cases = all_comparisons(options.reference) + muon_comparisons()
    setups = {setup.name: setup for each in cases for setup in each.setups}
    chosen = [s for s in setups.values() if s.geant4_cut and s.name.startswith(tuple(options.only))]
    if not chosen:
        raise SystemExit(f"no set-up of Geant4's starts with {' or '.join(options.only)}")
    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(lambda setup: extend(setup, options), chosen))


if __name__ == "__main__":
    main()
