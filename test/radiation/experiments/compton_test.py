"""Compton scattering, against the Kompaneets equation's own consequences."""

import numpy as np
from numpy.testing import assert_allclose

from runs import CUBE, ENDLESS, SLAB, A, Array, C, Case, Results, bose_einstein, in_groups

ELECTRONS = 1e25
THOMSON = 6.6524587e-25 * ELECTRONS
ELECTRON_ENERGY = 510.99895
PLASMA = f"compton = true\nelectron_density = {ELECTRONS}\n"
SPECTRA = "output={spectra=true, snapshots='0 ns'}"


def groups(count: int, low: float = 0.01, high: float = 200) -> str:
    return f"groups={{count={count}, min='{low} keV', max='{high} keV'}}"


def photons(found: Results, group: str) -> Array:
    bounds = found["groups/bounds"]
    return (found[f"{group}/spectrum"] / np.sqrt(bounds[1:] * bounds[:-1])).sum()


def run_to(y: float, temperature: float, steps: int, method: str = "euler") -> str:
    """Until Compton's y parameter has this value."""
    end = y * ELECTRON_ENERGY / (temperature * THOMSON * C)
    return f"time={{end='{end} ns', step='{end / steps} ns', method='{method}'}}"


class Compton(Case):
    def plasma(self, matter: float, radiation: float, capacity: float, *changes: str) -> Results:
        keys = f"temperature = '{matter} keV'\nradiation_temperature = '{radiation} keV'\n"
        return self.solve(f"{ENDLESS}{PLASMA}{keys}heat_capacity = {capacity}", SPECTRA, *changes)

    def test_radiation_heats_and_cools_at_the_kompaneets_rate(self) -> None:
        """A black body gains 4 (T - Tr) / m c^2 of its energy in each collision."""
        for matter, radiation in ((10, 1), (3, 2), (0.001, 5)):
            hottest = max(matter, radiation)
            found = self.plasma(matter, radiation, 1e9, groups(80), run_to(1e-4, hottest, 1))
            gain = found["history/radiation_energy"] / found["initial/radiation_energy"] - 1
            assert_allclose(gain, 4e-4 * (matter - radiation) / hottest, 0.02)

    def test_soft_photons_gain_energy_exponentially(self) -> None:
        found = self.plasma(
            10, 1e-3, 1, groups(50, 1e-5), run_to(0.5, 10, 1, "auto"), "convergence.tolerance=1e-8"
        )
        assert_allclose(found["zones/radiation_energy"], A * 1e-12 * np.exp(2), 0.02)

    def test_a_spectrum_relaxes_to_bose_einsteins_in_long_steps(self) -> None:
        found = self.plasma(8, 2, 0.3, groups(80), run_to(3e4, 8, 3))
        assert_allclose(photons(found, "zones"), photons(found, "snapshots/0"), 1e-5)
        temperature = found["zones/temperature"][0]
        assert_allclose(
            0.3 * temperature + found["zones/radiation_energy"], 0.3 * 8 + A * 2**4, 1e-5
        )

        # The potential is that which keeps the photons of the start.
        bounds = found["groups/bounds"]
        number = in_groups(lambda e: bose_einstein(e, 2) / e, bounds).sum()
        low, high = 0.0, 20.0
        for _ in range(25):
            middle = (low + high) / 2
            held = in_groups(
                lambda e, mu=middle: bose_einstein(e, temperature, mu) / e, bounds[::8]
            ).sum()
            low, high = (middle, high) if held > number else (low, middle)
        expected = in_groups(lambda e: bose_einstein(e, temperature, low), bounds)
        assert_allclose(found["zones/spectrum"][0, 1:-1], expected[1:-1], 0.01)

    def test_equilibrium_stays_on_any_groups(self) -> None:
        found = self.plasma(3, 3, 0.01, groups(5), run_to(10, 3, 2), "material.absorption=0.01 / E")
        assert_allclose(found["zones/spectrum"], found["snapshots/0/spectrum"], 1e-7)

    def test_a_steady_slab_takes_its_power_from_the_electrons(self) -> None:
        found = self.solve(
            SLAB + PLASMA + "temperature = '10 keV'",
            groups(30, 0.001),
            "mesh.box.zones=[1,1,10]",
            "angles.polar=2",
            "boundary.z-={temperature='0.1 keV'}",
            "output={spectra=true, boundary_spectra=true, heating=true}",
        )
        bounds = found["groups/bounds"]
        energies = np.sqrt(bounds[1:] * bounds[:-1])
        inflow = found["history/boundaries/z-/inflow_spectrum"]
        outflow = sum(found[f"history/boundaries/z{sign}/outflow_spectrum"] for sign in "-+")
        assert_allclose((outflow / energies).sum(), (inflow / energies).sum(), 1e-5)
        cooling = THOMSON * C * found["zones/spectrum"] @ (40 - energies) / ELECTRON_ENERGY
        assert_allclose(found["zones/heating"], -cooling, 0.01)

    def test_thomson_scattering_counts_once(self) -> None:
        """Electrons at a quarter of the photons' energy leave that as it is."""
        common = (groups(2, 1e-5, 1e-3), "groups.extend=false", "boundary.z-={flux=1e-30}")
        expected = self.solve(SLAB, *common, f"material.scattering={THOMSON}")
        for given in (0, THOMSON):
            found = self.solve(SLAB + PLASMA, *common, f"material.scattering={given}")
            assert_allclose(
                found["zones/radiation_energy"], expected["zones/radiation_energy"], 1e-4
            )

    def test_ranks_streaming_and_acceleration_change_nothing(self) -> None:
        changes = (
            groups(8, 0.05, 30),
            "material.1={region={radius='1 cm'}, compton=true, absorption=0}",
            "material.1.electron_density=1e25 * (1 + x)",
        )
        expected = self.solve(CUBE, *changes)
        self.check_same(self.solve(CUBE, *changes, "sweep.mode=streamed", ranks=3), expected)
        self.check_same(self.solve(CUBE, *changes, "convergence.acceleration=false"), expected)

    def test_faults(self) -> None:
        self.refuses("needs two or more groups", SLAB + PLASMA)
        self.refuses("electron_density is missing", SLAB + "compton = true", groups(4))
        hot = ENDLESS + PLASMA + "temperature = '10 keV'\nradiation_temperature = '0.1 keV'"
        self.refuses("heat_capacity is missing", hot, groups(4), run_to(1, 10, 1))
        self.refuses(
            "holds back",
            hot,
            groups(9, 0.01, 3),
            run_to(1, 10, 1),
            "material.heat_capacity=1",
            verb="run",
        )
