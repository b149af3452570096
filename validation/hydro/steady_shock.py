"""A steady radiative shock in an ideal gas, with grey non-equilibrium diffusion.

The problem is that of Lowrie and Edwards, Shock Waves 18 (2008) 129. Densities, temperatures and
speeds are in units of the gas's upstream density, temperature and sound speed, and E is in units of
a T^4 there. In the frame of the shock, whose mass flux is M, momentum and energy are conserved:

    M u + rho T / gamma + P0 E / 3 = constant
    M (u^2 / 2 + T / (gamma - 1)) + P0 G = constant,    G = 4 u E / 3 - kappa E'

and the radiation has the balance G' - u E' / 3 = sigma (T^4 - E). That leaves two equations for E
and u. One solution leaves the upstream state, and one arrives at the downstream state. A gas shock
joins them where both have the same E and G, unless they meet where the flow is sonic.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

GAMMA = 5 / 3


@dataclass(frozen=True)
class Profile:
    """The gas comes from the left, and its own shock is at x = 0."""

    x: Array
    density: Array
    temperature: Array
    radiation_temperature: Array


def jacobian(function: Callable[[Array], Array], at: Array) -> Array:
    """By complex steps, which lose no digits."""
    steps = 1e-30j * np.eye(len(at))
    return np.array([function(at + step).imag / 1e-30 for step in steps]).T


@dataclass(frozen=True)
class SteadyShock:
    mach: float
    p0: float  # a T^4 / (rho sound^2), upstream
    sigma: float  # absorption c / sound, in 1/cm
    kappa: float  # c / (3 absorption sound), in cm

    def temperature(self, energy: Array, speed: Array) -> Array:
        pressure = 1 / GAMMA + self.mach * (self.mach - speed) + self.p0 * (1 - energy) / 3
        return GAMMA * pressure * speed / self.mach

    def flux(self, energy: Array, speed: Array) -> Array:
        """G."""
        heating = (self.temperature(energy, speed) - 1) / (GAMMA - 1)
        return self.mach * (4 / 3 - ((speed**2 - self.mach**2) / 2 + heating) / self.p0)

    def slopes(self, state: Array) -> Array:
        """Of E, u and x, along a parameter that slows where the flow is sonic and u' infinite."""
        energy, speed = state[:2]
        temperature = self.temperature(energy, speed)
        rise = (4 / 3 * speed * energy - self.flux(energy, speed)) / self.kappa
        by_speed = (GAMMA * speed**2 - temperature) / (GAMMA - 1) - speed**2
        by_speed *= self.mach / (self.p0 * speed)
        by_energy = GAMMA * speed / (3 * (GAMMA - 1))
        rest = self.sigma * (temperature**4 - energy) + (speed / 3 - by_energy) * rise
        return np.array([by_speed * rise, rest, by_speed])

    def downstream(self) -> Array:
        """E and u, by Newton's method from the jump of a gas without radiation."""

        def imbalance(state: Array) -> Array:
            energy, speed = state
            excess = self.flux(energy, speed) - 4 / 3 * speed * energy
            return np.array([self.temperature(energy, speed) ** 4 - energy, excess])

        speed = np.array(((GAMMA - 1) * self.mach + 2 / self.mach) / (GAMMA + 1))
        state = np.array([self.temperature(np.array(1.0), speed) ** 4, speed])
        for _ in range(50):
            state = state - np.linalg.solve(jacobian(imbalance, state), imbalance(state))
        return state

    def branch(self, start: Array, other_end: Array, tolerance: float) -> Array:
        """Rows of E, u and x, from one end state until the flow is sonic or E is the other's.

        The slopes have the sign of u^2 - T, so x rises from upstream and falls from downstream.
        """
        state = np.append(start, 0.0)
        rates, directions = np.linalg.eig(jacobian(self.slopes, state)[:2, :2])
        away = directions[:, np.argmax(rates)]
        span = np.abs(other_end - start)
        towards = np.sign(other_end[0] - start[0])
        state[:2] += 1e-6 * towards * np.sign(away[0]) * away / np.max(np.abs(away) / span)

        rows, step = [state], 0.01 / rates.max()
        pace = self.slopes(state)[2]
        while self.slopes(state)[2] / pace > 1e-3 and towards * (other_end[0] - state[0]) > 0:
            # Verwer's Rosenbrock method of second order, for the exchange may be stiff.
            matrix = np.eye(3) - (1 - 0.5**0.5) * step * jacobian(self.slopes, state)
            first = np.linalg.solve(matrix, self.slopes(state))
            second = np.linalg.solve(matrix, self.slopes(state + step * first) - 2 * first)
            reached = np.abs(state[:2] - start) / span
            error = np.max(np.abs(step * (first + second)[:2] / 2) / span) / reached.max()
            if error <= tolerance:
                state = state + step * (3 * first + second) / 2
                rows.append(state)
            step *= np.clip(0.9 * np.sqrt(tolerance / max(error, 1e-30)), 0.2, 2)
        return np.array(rows)

    def cut_at_gas_shock(self, ahead: Array, behind: Array) -> tuple[Array, Array]:
        def at(rows: Array, energies: Array) -> Array:
            return np.array([np.interp(energies, rows[:, 0], column) for column in rows.T])

        energies = np.linspace(behind[0, 0], ahead[-1, 0], 100_000)
        gap = self.flux(*at(ahead, energies)[:2]) - self.flux(*at(behind, energies)[:2])
        joint = energies[np.flatnonzero(gap[1:] * gap[:-1] <= 0)]
        if energies[0] >= energies[-1] or len(joint) != 1:
            raise ValueError(f"no shock joins the two branches of {self}")
        return (
            np.vstack([ahead[ahead[:, 0] < joint], at(ahead, joint).T]),
            np.vstack([at(behind, joint).T, behind[behind[:, 0] > joint]]),
        )

    def profile(self, tolerance: float = 1e-3) -> Profile:
        upstream, downstream = np.array([1, self.mach]), self.downstream()
        ahead = self.branch(upstream, downstream, tolerance)
        behind = self.branch(downstream, upstream, tolerance)[::-1]
        span = np.abs(downstream - upstream)
        if np.max(np.abs(ahead[-1, :2] - behind[0, :2]) / span) > 1e-2:  # else they meet smoothly
            ahead, behind = self.cut_at_gas_shock(ahead, behind)
        ahead[:, 2] -= ahead[-1, 2]
        behind[:, 2] -= behind[0, 2]
        energy, speed, x = np.vstack([ahead, behind]).T
        return Profile(x, self.mach / speed, self.temperature(energy, speed), energy**0.25)
