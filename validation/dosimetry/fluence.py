"""Runs a set-up in Fluence."""

import argparse

import numpy as np

from validation import runner
from validation.dosimetry.results import Result, Values, exactly
from validation.dosimetry.setup import WIDE, Score, Setup, words


def sources(setup: Setup) -> list[str]:
    common = f'[[source]]\nparticle = "{setup.particle}"\nenergy = "{setup.energy} MeV"\n'
    if not setup.uniform_source:
        return [
            f'{common}position = "{words(setup.start)} cm"\ndirection = {list(setup.direction)}'
        ]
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
            across, along = ("yz", "x") if setup.incidence == 90 else ("xy", "z")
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
        case "deposit":
            return ""


def values_of(score: Score, output: runner.Result) -> Values:
    def dataset(path: str) -> Values:
        return Values(output[f"tallies/{path}"].ravel(), output[f"tallies/{path}_error"].ravel())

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
        case "deposit":
            index = list(output["tallies/volumes/name"]).index(score.volume)
            return dataset("volumes/energy_deposit")[[index]]


def run(setup: Setup, options: argparse.Namespace) -> Result:
    primaries = max(round(options.scale * setup.primaries), 100)
    sections = [
        'solver = "transport"\n[geometry]\nfile = "slabs.gdml"',
        f"[run]\nevents = {primaries}",
        *sources(setup),
        *(tally(score, setup) for score in setup.scores),
    ]
    with runner.scratch_folder() as scratch:
        (scratch / "slabs.gdml").write_text(setup.gdml())
        (scratch / "slabs.toml").write_text("\n".join(sections) + "\n")
        changes = [*setup.settings, *options.set]
        output = runner.run(options, scratch / "slabs.toml", scratch / "slabs.h5", changes)
    scores = {score.name: values_of(score, output) for score in setup.scores}
    return Result(" ".join([f"Fluence on {output['device']}", *options.set]), primaries, scores)
