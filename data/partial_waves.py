"""Elastic scattering by a central potential, from Dirac partial waves, in atomic units."""

import numpy as np
from scipy.interpolate import CubicSpline, make_interp_spline
from scipy.special import erfc, loggamma, spherical_jn, spherical_yn

from atom import RADII
from dirac import LIGHT_SPEED, Array, compiled, integrate, with_midpoints

# Phase shifts are arrays [spin, l], for kappa = -l - 1 and then kappa = l. Between these two
# orders, those from integrating the Dirac equation give way to those of the WKB approximation.
FIRST_WKB, LAST_INTEGRATED = 16, 48
# The integration ends at this k r, and the WKB approximation supplies the rest.
MATCHING = 300


def wave_number_squared(kinetic: Array | float) -> Array:
    return np.asarray(kinetic * (2 + kinetic / LIGHT_SPEED**2))


def kappas(orders: Array) -> Array:
    return np.array([-orders - 1, orders])


def fade(x: Array) -> Array:
    """Fall from 1 at x = 0 to 0 at x = 1, so smoothly that a series does not ring."""
    return np.asarray(erfc(10 * (x - 0.5)) / 2)


class Scattering:
    """A particle with a kinetic energy, in a potential given as r V(r) at RADII."""

    def __init__(self, energy: float, rv: Array) -> None:
        self.energy = energy
        self.k = float(np.sqrt(wave_number_squared(energy)))
        self.reach = RADII[np.abs(rv) > 1e-6][-1]
        self.spline = CubicSpline(np.log(RADII), rv)

    def potential(self, r: Array) -> Array:
        return np.asarray(self.spline(np.log(np.minimum(r, RADII[-1]))) / r)

    def spin_orbit(self, r: Array) -> Array:
        """Return the spin-orbit term of the squared radial wave number, over kappa."""
        potential = self.potential(r)
        slope = (self.spline(np.log(np.minimum(r, RADII[-1])), 1) / r - potential) / r
        return np.asarray(slope / (r * (self.energy - potential + 2 * LIGHT_SPEED**2)))

    def inner_phases(self, r: Array, potential: Array) -> Array:
        """Return the phase shifts if the potential were constant beyond the last radius."""
        orders = np.arange(LAST_INTEGRATED + 1)
        kappa, steps, rv = kappas(orders.astype(float)), np.diff(np.log(r[::2])), r * potential
        solutions = [integrate(int(each), self.energy, r, rv, steps) for each in kappa.flat]
        ratio = np.reshape([small[-1] / large[-1] for large, small in solutions], kappa.shape)
        kinetic = self.energy - potential[-1]
        x = r[-1] * np.sqrt(wave_number_squared(kinetic))
        # The logarithmic derivative by x of the large component over r.
        slope = (ratio * r[-1] * (kinetic / LIGHT_SPEED + 2 * LIGHT_SPEED) - kappa - 1) / x
        sine, cosine = (
            bessel(orders, x, True) - slope * bessel(orders, x)
            for bessel in (spherical_jn, spherical_yn)
        )
        return np.asarray(np.arctan(sine / cosine))

    def outer_phases(self, start: float) -> Array:
        """Return what the potential beyond `start` adds to the inner phases."""
        orders = np.arange(LAST_INTEGRATED + 1.0)
        momentum = orders + 0.5
        nodes, weights = np.polynomial.legendre.leggauss(48)
        span = np.log(max(RADII[-1] / start, 1)) / 2
        r = start * np.exp(span * (nodes + 1))
        free = self.k**2 - (momentum[:, None] / r) ** 2
        shift = wave_number_squared(self.energy - self.potential(r)) - self.k**2
        shift = shift + kappas(orders)[..., None] * self.spin_orbit(r)
        gained = (np.sqrt(free + shift) - np.sqrt(free)) @ (span * weights * r)

        def free_phase(kinetic: Array | float) -> Array:
            x = start * np.sqrt(wave_number_squared(kinetic))
            return np.asarray(np.sqrt(x**2 - momentum**2) - momentum * np.arccos(momentum / x))

        local = self.energy - self.potential(np.array(start))
        return np.asarray(gained + free_phase(local) - free_phase(self.energy))

    def integrated_phases(self) -> Array:
        # The steps are even in ln r near the nucleus, and in r further out.
        radii = np.r_[
            np.geomspace(1e-5 / (1 + 100 / self.k), 8, 300), np.arange(8.4, MATCHING, 0.4)
        ]
        r = with_midpoints(radii / self.k)
        # Subtracting the phases of a free particle cancels most of the error of the steps.
        inner = self.inner_phases(r, self.potential(r)) - self.inner_phases(r, 0 * r)
        return inner + self.outer_phases(r[-1])

    def wkb_phases(self, orders: Array) -> Array:
        """Return the phase shifts of high orders, with the spin-orbit term to first order."""
        # With the refractive index n = k(r) / k, the turning point is where t = r n equals the
        # impact parameter b. Putting t = b cosh(s) leaves integrals with no singularity.
        index2 = wave_number_squared(self.energy - self.potential(RADII)) / self.k**2
        first = np.flatnonzero(self.k**2 * RADII**2 * index2 < (FIRST_WKB / 2) ** 2)[-1] + 1
        r, log_index = RADII[first:], np.log(index2[first:]) / 2
        log_t = np.log(r) + log_index
        central = CubicSpline(log_t, log_index)
        spin = CubicSpline(log_t, self.spin_orbit(r) * r**2 * (1 - central(log_t, 1)))

        momentum = np.geomspace(orders[0] + 0.5, orders[-1] + 0.5, 100)
        s = np.arange(0.05, 12, 0.1)
        at = np.minimum(np.log(momentum[:, None] / self.k * np.cosh(s)), log_t[-1])
        inside = 0.1 * (at < log_t[-1])
        average = momentum * ((central(at) * inside) @ np.cosh(s))
        splitting = (spin(at) * inside) @ (0.5 / np.cosh(s)) / momentum
        phases = average + kappas(momentum - 0.5) * splitting
        return np.asarray(
            make_interp_spline(np.log(momentum), phases, 5, axis=1)(np.log(orders + 0.5))
        )

    def cross_section(self, mu: Array) -> Array:
        """Return dsigma/dmu."""
        orders = np.arange(int(1.4 * self.k * self.reach) + 2.0 * LAST_INTEGRATED)
        phases = np.zeros((2, orders.size))
        phases[:, FIRST_WKB:] = self.wkb_phases(orders[FIRST_WKB:])
        low = slice(LAST_INTEGRATED + 1)
        difference = (self.integrated_phases() - phases[:, low] + np.pi / 2) % np.pi - np.pi / 2
        phases[:, low] += difference * fade(
            (orders[low] - FIRST_WKB) / (LAST_INTEGRATED - FIRST_WKB)
        )
        return sum_series(phases, mu) / self.k**2


@compiled
def legendre_sums(direct: Array, flip: Array, cosine: Array) -> Array:
    """Return |sum direct[l] P_l|^2 + |sum flip[l] P_l^1|^2, with complex numbers as pairs."""
    sums = np.zeros((4, cosine.size))
    before, legendre, slope = np.zeros(cosine.size), np.ones(cosine.size), np.zeros(cosine.size)
    for ell in range(direct.shape[0]):
        for i, x in enumerate(cosine):
            for part in range(2):
                sums[part, i] += direct[ell, part] * legendre[i]
                sums[2 + part, i] += flip[ell, part] * slope[i]
            slope[i] = (ell + 1) * legendre[i] + x * slope[i]
            following = ((2 * ell + 1) * x * legendre[i] - ell * before[i]) / (ell + 1)
            before[i], legendre[i] = legendre[i], following
    return np.asarray(sums[0] ** 2 + sums[1] ** 2 + (1 - cosine**2) * (sums[2] ** 2 + sums[3] ** 2))


def sum_series(phases: Array, mu: Array) -> Array:
    """Return k^2 dsigma/dmu. The last 30% of the orders fade out."""
    orders = np.arange(phases.shape[1])
    up, down = np.expm1(2j * phases) * fade((orders / orders.size - 0.7) / 0.3)
    direct, flip = (
        terms.view(np.float64).reshape(-1, 2)
        for terms in ((orders + 1) * up + orders * down, down - up)
    )
    return np.pi * legendre_sums(direct, flip, 1 - 2 * mu)


def mott_cross_section(energy: float, strength: float, mu: Array) -> Array:
    """Return dsigma/dmu in the potential strength / r, for angles above a degree."""
    k = np.sqrt(wave_number_squared(energy))
    coupling = strength / LIGHT_SPEED
    eta = strength * (1 + energy / LIGHT_SPEED**2) / k
    orders = np.arange(8000.0)
    kappa = kappas(orders)
    kappa[1, 0] = -1  # this state does not exist, and has no weight in the series
    power = np.sqrt(kappa**2 - coupling**2)
    mixing = coupling * (energy + 2 * LIGHT_SPEED**2) - 1j * (kappa + power) * LIGHT_SPEED * k
    phases = np.angle(mixing) - (power - orders - 1) * np.pi / 2 + loggamma(power + 1j * eta).imag
    return np.asarray(sum_series(phases, mu) / k**2)
