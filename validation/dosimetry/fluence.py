"""Runs a set-up in Fluence."""

import argparse
import json
from pathlib import Path

import numpy as np

from validation import runner
from validation.dosimetry.results import Result, Values, exactly
from validation.dosimetry.setup import WIDE, Score, Setup, words


def sources(setup: Setup) -> list[str]:
    common = f'[[source]]\nparticle = "{setup.particle}"\nenergy = "{setup.energy} MeV"\n'
    if not setup.uniform_source:
        direction = json.dumps(setup.direction)
        return [f'{common}position = "{words(setup.start)} cm"\ndirection = {direction}']
    # In slabs that have no sides, a line through them is as good as their whole volume.
    found, z = [], 0.0
    for layer, emission in zip(setup.layers, setup.uniform_source, strict=True):
        found.append(
            f'{common}position = "0 0 {z + layer.thickness / 2!r} cm"\n'
            f'volume = {{ shape = "box", size = "0 0 {layer.thickness!r} cm" }}\n'
            f'direction = "isotropic"\nweight = {emission * layer.thickness!r}'
        )
        z += layer.thickness
    return found


def tally(score: Score, setup: Setup) -> str:
    name = f'name = "{score.name}"'
    match score.kind:
        case "depth":
            across, along = ("yz", "x") if setup.beam == (1, 0, 0) else ("xy", "z")
            sides = "\n".join(f'{axis}_edges = "{-WIDE} {WIDE} cm"' for axis in across)
            return f'[[tallies.meshes]]\n{name}\n{sides}\n{along}_edges = "{words(score.edges)} cm"'
        case "photons" | "electrons":
            edges = f'edges = "{words(score.edges)} MeV"'
            return f'[[tallies.spectra]]\n{name}\nentering = "{score.volume}"\n{edges}'
        case "pulse":
            return f'[[tallies.events]]\n{name}\nvolumes = "{score.volume}"'
        case "angle":
            bins = len(score.edges) - 1
            return f'[tallies.exit_angle]\nmax = "{score.edges[-1]} deg"\nbins = {bins}'
        case "charge":
            layers = '["front", "slab", "rest"]'
            return f"[[tallies.phase_space]]\n{name}\nfrom = {layers}\nto = {layers}"
        case "deposit" | "length":
            return ""


def charge_left(score: Score, output: runner.Result) -> Values:
    """What each event carries into a layer, less what it carries out. The layers are equal."""
    offsets, particle, position, direction = (
        output[f"tallies/phase_space/{score.name}/events/{column}"]
        for column in ("offsets", "particle", "position", "direction")
    )
    events, planes = len(offsets) - 1, len(score.edges)
    plane = np.rint(position[:, 2] / score.edges[1]).astype(int)
    electrons = np.sign(particle) * (np.abs(particle) == 11) * np.sign(direction[:, 2])
    places = np.repeat(np.arange(events), np.diff(offsets)) * planes + plane
    currents = np.bincount(places, electrons, events * planes).reshape(events, planes)
    left = -np.diff(currents)
    return Values(left.mean(axis=0), left.std(axis=0, ddof=1) / np.sqrt(events))


def values_of(score: Score, output: runner.Result) -> Values:
    def dataset(path: str) -> Values:
        return Values(*(np.ravel(output[f"tallies/{path}{end}"]) for end in ("", "_error")))

    match score.kind:
        case "depth":
            return dataset(f"meshes/{score.name}/energy_deposit")
        case "photons" | "electrons":
            return dataset(f"spectra/{score.name}/{score.kind}")[1:-1]
        case "pulse":
            deposits = output[f"tallies/events/{score.name}/energy_deposit"]
            share = np.histogram(deposits, score.edges)[0] / len(deposits)
            return exactly(share, np.sqrt(share * (1 - share) / len(deposits)))
        case "angle":
            return dataset("exit_angle/fraction")[: len(score.edges) - 1]
        case "charge":
            return charge_left(score, output)
        case "deposit" if score.volume != "all":
            index = list(output["tallies/volumes/name"]).index(score.volume)
            return dataset("volumes/energy_deposit")[[index]]
        case "deposit" if not score.material:
            return dataset("energy/deposited").times(1 / output["counters/primaries"])
        case "deposit" | "length":
            chosen = np.flatnonzero(output["tallies/materials/name"] == score.material).tolist()
            quantity = "energy_deposit" if score.kind == "deposit" else "track_length"
            return dataset(f"materials/{quantity}")[chosen].total()


def write_input(setup: Setup, primaries: int, folder: Path) -> Path:
    sections = [
        'solver = "transport"\n[geometry]\nfile = "slabs.gdml"',
        f"[run]\nevents = {primaries}",
        *([f'[field]\nuniform = "{words(setup.field)} T"'] if any(setup.field) else []),
        *([] if setup.scatters else ["[physics]\nmsc = false"]),
        *sources(setup),
        *(tally(score, setup) for score in setup.scores),
    ]
    (folder / "slabs.gdml").write_text(setup.gdml())
    (folder / "slabs.toml").write_text("\n".join(sections) + "\n")
    return folder / "slabs.toml"


def run(setup: Setup, options: argparse.Namespace) -> Result:
    primaries = max(round(options.scale * setup.primaries), 100)
    with runner.scratch_folder() as scratch:
        path, changes = write_input(setup, primaries, scratch), [*setup.settings, *options.set]
        output = runner.run(options, path, scratch / "slabs.h5", changes)
    scores = {score.name: values_of(score, output) for score in setup.scores}
    return Result(" ".join([f"Fluence on {output['device']}", *options.set]), primaries, scores)
