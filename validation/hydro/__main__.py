"""Runs examples/hydro, and fails if a shock is over 2% from the semi-analytic one."""

import argparse
import io
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from validation import arguments, runner
from validation.hydro.steady_shock import GAMMA, Array, Profile, SteadyShock
from validation.radiation.bench import Curve, Panel

LIMIT = 0.02

# The example's gas, in cm, ns, keV, GJ and g.
TEMPERATURE, SPECIFIC_HEAT, ABSORPTION = 0.12156, 0.22180, 577.35
RADIATION_CONSTANT, LIGHT_SPEED, GIGAJOULE = 0.01372, 29.9792458, 0.01
SOUND_SPEED = (GAMMA * (GAMMA - 1) * SPECIFIC_HEAT * GIGAJOULE * TEMPERATURE) ** 0.5

FIELDS = ("density", "temperature", "radiation_temperature")


@dataclass(frozen=True)
class Case:
    name: str
    mach: float  # that the piston would give to a gas without radiation
    density: float
    length: float  # of the gas, in which the shock must become steady
    window: float  # the profiles are compared to this distance on each side of the shock
    zones: int
    quick_zones: int


CASES = (
    Case("Mach 1.2", 1.2, 1, 0.08, 0.01, 600, 300),
    Case("Mach 2", 2, 1, 0.06, 0.01, 400, 150),
    Case("Mach 2, thin gas", 2, 0.002, 12, 1.5, 500, 200),
)


def shock_of(case: Case) -> SteadyShock:
    """The one that slows the gas by the piston's speed."""
    p0 = RADIATION_CONSTANT * TEMPERATURE**4 * GIGAJOULE / (case.density * SOUND_SPEED**2)
    light = LIGHT_SPEED / SOUND_SPEED
    piston = 2 / (GAMMA + 1) * (case.mach - 1 / case.mach)
    mach = case.mach
    for _ in range(30):
        shock = SteadyShock(mach, p0, ABSORPTION * light, light / (3 * ABSORPTION))
        mach += piston - (mach - shock.downstream()[1])
    return shock


def simulate(case: Case, program: str, zones: int) -> Profile:
    """In the units of the reference, and with the gas coming from the left."""
    settings = (case.mach, zones, case.length, case.density)
    text = runner.execute([program, *map(str, settings)])
    z, density, _, temperature, energy = np.loadtxt(io.StringIO(text), delimiter=",", skiprows=1).T
    radiation = (energy / RADIATION_CONSTANT) ** 0.25
    fields = (-z, density / case.density, temperature / TEMPERATURE, radiation / TEMPERATURE)
    return Profile(*(field[::-1] for field in fields))


def sample(profile: Profile, field: str, x: Array) -> Array:
    return np.asarray(np.interp(x, profile.x, getattr(profile, field)))


def position_of(ours: Profile, exact: Profile, x: Array) -> float:
    """A steady shock may be anywhere. This place for it gives the window the same mass."""
    jump = exact.density[-1] - 1
    position = ours.x[np.argmax(ours.density > 1 + jump / 2)]
    for _ in range(10):
        excess = np.mean(sample(ours, "density", position + x) - sample(exact, "density", x))
        position -= excess / jump * (x[-1] - x[0])
    return float(position)


def compare(case: Case, options: argparse.Namespace) -> tuple[bool, Panel]:
    """Prints the L1 errors, as shares of each quantity's jump across the shock."""
    shock = shock_of(case)
    zones = case.quick_zones if options.quick else case.zones
    exact, ours = shock.profile(), simulate(case, options.hydro, zones)
    x = np.linspace(-case.window, case.window, 4000)
    position = position_of(ours, exact, x)
    panel = Panel(case.name, "distance from the shock (cm)", "over the upstream value")
    errors = []
    for field in FIELDS:
        found, wanted = sample(ours, field, position + x), sample(exact, field, x)
        errors.append(np.mean(np.abs(found - wanted)) / (getattr(exact, field)[-1] - 1))
        panel.curves.append(Curve(field.replace("_", " "), (x, found), (x, wanted)))
    passed = all(error <= LIMIT for error in errors)
    cells = " | ".join(f"{error:.2%}" for error in errors)
    verdict = "pass" if passed else "**fail**"
    print(f"| {case.name} | {shock.p0:.2g} | {zones:,} | {cells} | {verdict} |", flush=True)
    return passed, panel


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m validation.hydro", description=__doc__)
    parser.add_argument("--hydro", type=arguments.program, default="build/bin/hydro")
    parser.add_argument("--quick", action="store_true", help="fewer zones, to the same limit")
    parser.add_argument("--plot", type=Path, help="a file for a plot")
    options = parser.parse_args()

    print("| Shock | P0 | Zones | Density | Temperature | Radiation temperature | |")
    print("|---|--:|--:|--:|--:|--:|---|")
    verdicts, panels = zip(*(compare(case, options) for case in CASES), strict=True)
    if options.plot:
        from validation.radiation import plots  # only this needs matplotlib

        plots.draw(list(panels), options.plot)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
