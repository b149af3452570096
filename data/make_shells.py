"""Write shells.txt, compton_profiles.txt and relaxation.txt from xraylib. Energies are in keV."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import xraylib
from scipy.integrate import cumulative_trapezoid

from make_photon import LOWEST_ENERGY, occupied_shells, shell_cross_section
from table_file import ATOMIC_NUMBERS, INNER_SHELLS, write_table

SHELL_NAMES = {
    getattr(xraylib, name): name.removesuffix("_SHELL")
    for name in dir(xraylib)
    if name.endswith("_SHELL")
}
SHARE_STEPS = 16
LOWEST_CUT = 0.99  # no production cut is lower, so a shallower vacancy emits nothing


def listed(function: Callable[..., float], *arguments: float) -> float:
    """Return what an xraylib function does, or 0 where it has no data."""
    try:
        return float(function(*arguments))
    except ValueError:
        return 0


def binding(z: int, name: str) -> float:
    """Return a shell's binding energy. For some valence shells xraylib has none, which gives 0."""
    return listed(xraylib.EdgeEnergy, z, getattr(xraylib, f"{name}_SHELL"))


def absorption_shares(z: int, shell: int) -> Iterator[float]:
    """Yield a shell's part of the absorption by itself and the shells outside it.

    The energies E are at equal steps of sqrt(binding / E), from 0 to 1. The shares are held
    constant above five times the K edge, where Kissel's outer shells begin to fail, and within 3%
    of the edge, whose fine structure the steps cannot resolve.
    """
    outer = {s: count for s, count in occupied_shells(z).items() if s >= shell}
    edge = binding(z, SHELL_NAMES[shell])
    highest = min(5 * binding(z, "K"), 299)
    for step in range(SHARE_STEPS + 1):
        energy = min(edge * max((SHARE_STEPS / step) ** 2, 1.03), highest) if step else highest
        parts = {s: count * shell_cross_section(z, s, energy) for s, count in outer.items()}
        yield parts[shell] / sum(parts.values()) if parts[shell] else 0


def shell_lines(z: int) -> Iterator[str]:
    """Yield an element's heading and a line for each occupied shell."""
    yield f"[{z}]"
    for shell, electrons in occupied_shells(z).items():
        name = SHELL_NAMES[shell]
        words = [name, f"{electrons:.6g}", f"{binding(z, name):.6g}"]
        if binding(z, name) > LOWEST_ENERGY:
            words += [f"{round(share, 4):g}" for share in absorption_shares(z, shell)]
        yield " ".join(words)


def profile_lines(z: int) -> Iterator[str]:
    """Yield an element's heading and, for each occupied shell, the quantiles of its profile."""
    yield f"[{z}]"
    momenta = np.append(0, np.geomspace(0.01, 100, 400))
    shares = [2.0**octave * (1 + step / 4) for octave in range(-10, 0) for step in range(4)]
    profile: list[float] = []
    for shell in occupied_shells(z):
        # Where Biggs does not tell a shell's two spin states apart, only the first is listed.
        if listed(xraylib.ComptonProfile_Partial, z, shell, 0.0) > 0:
            profile = [
                listed(xraylib.ComptonProfile_Partial, z, shell, p) for p in momenta.tolist()
            ]
        beyond = -cumulative_trapezoid(profile[::-1], momenta[::-1], initial=0)
        quantiles = np.interp(shares, beyond / beyond[-1], momenta[::-1])
        yield " ".join([SHELL_NAMES[shell], *(f"{p:.3g}" for p in quantiles)])


@dataclass
class Transition:
    """One way to fill a vacancy."""

    emits: str
    energy: float
    probability: float
    vacancies: tuple[str, ...]  # only those in inner shells


def inner(*names: str) -> tuple[str, ...]:
    """Return those of some shells whose vacancies are followed."""
    return tuple(name for name in names if name in INNER_SHELLS)


def radiative(z: int, vacancy: str) -> list[Transition]:
    """Return the X-ray lines of a vacancy, with their relative rates."""
    lines = []
    for name in dir(xraylib):
        if match := re.fullmatch(vacancy + r"([L-Q]\d*)_LINE", name):
            rate = listed(xraylib.RadRate, z, getattr(xraylib, name))
            energy = listed(xraylib.LineEnergy, z, getattr(xraylib, name))
            if rate > 0 and energy > 0:
                lines.append(Transition("photon", energy, rate, inner(match[1])))
    return lines


def auger(z: int, vacancy: str) -> list[Transition]:
    """Return the Auger lines of a vacancy, with their relative rates.

    Those that leave the same inner vacancies become one, at their mean energy.
    """
    groups: dict[tuple[str, ...], Transition] = {}
    for name in dir(xraylib):
        if match := re.fullmatch(vacancy + r"_([L-Q]\d)([L-Q]\d)_AUGER", name):
            rate = listed(xraylib.AugerRate, z, getattr(xraylib, name))
            energy = binding(z, vacancy) - binding(z, match[1]) - binding(z, match[2])
            if rate > 0 and energy > 0:
                left = inner(*sorted(match.groups()))
                group = groups.setdefault(left, Transition("electron", 0, 0, left))
                group.probability += rate
                group.energy += (energy - group.energy) * rate / group.probability
    return list(groups.values())


def coster_kronig(z: int, vacancy: str) -> list[Transition]:
    """Return the moves of a vacancy within its shell, with their probabilities."""
    moves = []
    for name in dir(xraylib):
        match = re.fullmatch(r"F([LM])(\d)(\d)_TRANS", name)
        if match and match[1] + match[2] == vacancy:
            probability = listed(xraylib.CosKronTransProb, z, getattr(xraylib, name))
            moves.append(Transition("nothing", 0, probability, (match[1] + match[3],)))
    return moves


def scaled(transitions: list[Transition], total: float) -> list[Transition]:
    """Return transitions whose probabilities are in the same ratios, and sum to `total`."""
    factor = total / (sum(each.probability for each in transitions) or 1)
    return [Transition(t.emits, t.energy, factor * t.probability, t.vacancies) for t in transitions]


def relaxation_lines(z: int) -> Iterator[str]:
    """Yield an element's heading and a line for each transition, the likeliest of a shell first."""
    yield f"[{z}]"
    for vacancy in INNER_SHELLS:
        if binding(z, vacancy) <= LOWEST_CUT:
            continue
        fluorescence = listed(xraylib.FluorYield, z, getattr(xraylib, f"{vacancy}_SHELL"))
        moves = coster_kronig(z, vacancy)
        moved = min(sum(each.probability for each in moves), 1 - fluorescence)
        transitions = [
            *scaled(radiative(z, vacancy), fluorescence),
            *scaled(moves, moved),
            *scaled(auger(z, vacancy), 1 - fluorescence - moved),
        ]
        for each in sorted(transitions, key=lambda t: -t.probability):
            if each.probability >= 1e-6:
                numbers = f"{each.energy:.6g} {each.probability:.5g}"
                yield " ".join([vacancy, each.emits, numbers, *each.vacancies])


def main() -> None:
    write_table(
        "shells",
        "Atomic shells, via xraylib. See README.md.\n"
        "For each Z, lines of: shell electrons binding[keV] absorption_share...",
        (line for z in ATOMIC_NUMBERS for line in shell_lines(z)),
    )
    write_table(
        "compton_profiles",
        "The Compton profiles of Biggs, Mendelsohn and Mann, via xraylib. See README.md.\n"
        "For each Z, lines of: shell momentum[a.u.]...",
        (line for z in ATOMIC_NUMBERS for line in profile_lines(z)),
    )
    write_table(
        "relaxation",
        "The transitions that fill inner vacancies, via xraylib. See README.md.\n"
        "For each Z, lines of: shell photon|electron|nothing energy[keV] probability vacancy...",
        (line for z in ATOMIC_NUMBERS for line in relaxation_lines(z)),
    )


if __name__ == "__main__":
    main()
