"""Showers in TestEM3 with physics.list = "standard", against G4EmStandardPhysics."""

from validation.dosimetry.check import Comparison, Findings, Runs, pointwise, relative
from validation.dosimetry.setup import Score, Setup, even
from validation.runner import INPUTS


def testem3(name: str, particle: str, energy: float, primaries: float) -> Comparison:
    scores = (
        Score("lead", "deposit", volume="lead"),
        Score("argon", "deposit", volume="argon"),
        Score("profile", "depth", even(-20, 20, 10)),  # five layers each
    )
    setup = Setup(
        name,
        particle,
        energy,
        (),
        scores,
        primaries,
        incidence=90,
        geant4_cut=0.07,
        geant4_physics="standard",
        settings=('physics.list="standard"', 'physics.range_cut="0.7 mm"'),
        detector=INPUTS / "transport/testem3.gdml",
        start=(-22, 0, 0),
    )

    def compare(ours: Runs, geant4: Runs) -> Findings:
        own, theirs = ours[name].scores, geant4[name].scores if name in geant4 else {}
        checks = [
            relative(f"deposit in {volume}", own[volume], theirs.get(volume), 0.01, "standard")
            for volume in ("lead", "argon")
        ]
        profile = pointwise("profile", own["profile"], theirs.get("profile"), 0.02, "standard")
        return Findings([*checks, profile])

    return Comparison(name, [setup], compare)


def comparisons() -> list[Comparison]:
    return [
        testem3("standard-photons-100MeV", "gamma", 100, 4e5),
        testem3("standard-electrons-10GeV", "e-", 10000, 1e4),
    ]
