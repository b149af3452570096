"""The reference showers with physics.list = "standard", against G4EmStandardPhysics."""

from pathlib import Path

from validation.dosimetry.check import Comparison, Findings, Runs, pointwise, relative
from validation.dosimetry.setup import Score, Setup, even
from validation.transport.cases import Case, read_cases
from validation.transport.quantities import TOLERANCES, deposit

LEAST_SHARE = 0.01  # of the deposit, for a material to be compared
LIMITS = {"deposit": TOLERANCES["material deposit"], "length": TOLERANCES["track length"]}


def scores_of(case: Case) -> tuple[Score, ...]:
    total = deposit(case.rows("total")[0]).mean
    scores = [Score("total deposit", "deposit")]
    for row in case.rows("material"):
        share, material = deposit(row).mean / total, row["material"]
        if LEAST_SHARE < share < 1:
            scores.append(Score(f"deposit in {material}", "deposit", material=material))
        if share > LEAST_SHARE:
            scores.append(Score(f"track length in {material}", "length", material=material))
    if case.geometry.name == "testem3.gdml":
        scores.append(Score("profile", "depth", even(-20, 20, 10)))  # five layers each
    return tuple(scores)


def shower(case: Case) -> Comparison:
    settings, name = case.settings, f"standard-{case.name}"
    setup = Setup(
        name,
        settings["particle"],
        settings["energy_MeV"],
        (),
        scores_of(case),
        10 * settings["primaries"],
        geant4_cut=settings["range_cut_mm"] / 10,
        geant4_physics="standard",
        settings=('physics.list="standard"', f'physics.range_cut="{settings["range_cut_mm"]} mm"'),
        detector=case.geometry,
        start=tuple(settings["position_cm"]),
        beam="isotropic" if settings["isotropic"] else tuple(settings["direction"]),
        field=tuple(settings["field_T"]),
        scatters=settings["msc"],
    )

    def compare(ours: Runs, geant4: Runs) -> Findings:
        found = Findings()
        for score in setup.scores:
            pair = (
                ours[name].scores[score.name],
                (geant4[name].scores[score.name] if name in geant4 else None),
            )
            if score.kind == "depth":
                check = pointwise(score.name, *pair, TOLERANCES["depth profile"], "standard")
            else:
                limit = LIMITS[score.kind] if score.material else TOLERANCES["total deposit"]
                check = relative(score.name, *pair, limit, "standard")
            found.checks.append(check)
        return found

    return Comparison(name, [setup], compare)


def comparisons(reference: Path) -> list[Comparison]:
    """Others' detectors are left out, with a message, unless `reference` has them."""
    cases = [case for case in read_cases(reference) if not case.is_foil]
    for case in cases:
        if case.is_skipped:
            print(f"standard-{case.name} is skipped: there is no {case.geometry}")
    return [shower(case) for case in cases if not case.is_skipped]
