"""IONMIX and TOPS files, written here in the layouts that opacplot2 reads."""

import numpy as np
from numpy.testing import assert_allclose

from runs import ENDLESS, SLAB, A, Array, C, Case, bose_einstein, in_groups

ALUMINIUM = 26.9815 / 6.02214076e23  # g
TEMPERATURES = np.array([0.01, 0.1, 1])
DENSITIES = np.array([0.01, 1, 100])
BOUNDS = 0.005 * 4.0 ** np.arange(7)

# By density, temperature and group. They are power laws in the first two.
SCALE = DENSITIES[:, None, None] ** 0.5 * (0.1 / TEMPERATURES[:, None])
PLANCK = SCALE * np.array([900, 700, 800, 300, 500, 40])
ROSSELAND = SCALE * np.array([600, 90, 200, 50, 80, 60])
ENERGY = 1e5 * TEMPERATURES**1.5 * np.ones((3, 1))  # J/g


def fortran(values: Array) -> str:
    powers = np.floor(np.log10(values.ravel())) + 1
    words = [f"{v / 10**p:.6f}E{int(p):+03}" for v, p in zip(values.ravel(), powers, strict=True)]
    return "".join("".join(words[i : i + 4]) + "\n" for i in range(0, len(words), 4))


def ionmix(version: int) -> str:
    text = (
        "         3         3\n atomic #s of gases:         13\n relative fractions:   1.00E+00\n"
    )
    other = np.ones((3, 3))
    if version == 1:
        text += fortran(np.array([2, np.log10(0.01 / ALUMINIUM), 1, 1])).rstrip() + "           6\n"
        state = [other, ENERGY, other, other]
    else:
        text += "           6\n" + fortran(1e3 * TEMPERATURES) + fortran(DENSITIES / ALUMINIUM)
        state = [other] * 6 + [ENERGY / 4, ENERGY * 3 / 4] + [other] * (4 if version == 4 else 5)
    opacities = [each.transpose(2, 0, 1) for each in (ROSSELAND, PLANCK, PLANCK)]
    return text + "".join(map(fortran, [*state, 1e3 * BOUNDS, *opacities]))


def tops() -> str:
    def row(*values: float) -> str:
        return "".join(f"{value:12.4E}" for value in values) + "\n"

    text = " Number of T =   3  Number of rho =   3  Number of materials =   1\n"
    for name, axis in (
        ("Temperature", TEMPERATURES),
        ("Density", DENSITIES),
        ("Photon", BOUNDS[:-1]),
    ):
        text += f"{name} grid used the following {len(axis):3} points\n" + row(*axis)
    for t, temperature in enumerate(TEMPERATURES):
        text += "Rosseland and Planck opacities and free electrons\n"
        text += " Density     Ross opa    Planck opa  No. Free    Av Sq Free  T=" + row(temperature)
        for d, density in enumerate(DENSITIES):
            text += row(density, 70 * SCALE[d, t, 0], 400 * SCALE[d, t, 0], 3, 9)
    text += "Multigroup opacities\n"
    for t, temperature in enumerate(TEMPERATURES):
        for d, density in enumerate(DENSITIES):
            text += "  Energy      Ross mg     Planck mg    for T, density = " + row(
                temperature, density
            )
            text += row(BOUNDS[0], 1e10, 1e10)  # below the plasma frequency
            text += "".join(map(row, BOUNDS[1:], ROSSELAND[d, t, 1:], PLANCK[d, t, 1:]))
    return text


def means(low: float, high: float) -> tuple[float, float]:
    """Planck's and Rosseland's, at 0.1 keV and 1 g/cm^3."""
    bounds = np.clip(np.append(0, BOUNDS[1:]), low, high) + 1e-12
    black = in_groups(lambda e: bose_einstein(e, 0.1), bounds)
    slope = in_groups(lambda e: bose_einstein(e, 0.10001) - bose_einstein(e, 0.09999), bounds)
    return black @ PLANCK[1, 1] / black.sum(), slope.sum() / (slope @ (1 / ROSSELAND[1, 1]))


MATTER = "opacity.table = 'table'\ndensity = 4\ntemperature = '0.1 keV'\n"  # 8 x the means, in 1/cm


class OpacityFiles(Case):
    def emission(self, *changes: str) -> Array:
        """Of a very thin slab, over that of an opacity of 1/cm."""
        thin = ("mesh.box={zones=[1,1,1], size='1 1 1e-10 cm'}", "output.boundary_spectra=true")
        found = self.solve(SLAB + MATTER, *thin, *changes)
        return found["history/boundaries/z+/outflow_spectrum"][0] / (C * 1e-10 / 2)

    def test_thin_matter_emits_by_the_planck_mean(self) -> None:
        for version in (1, 4, 6):
            self.write("table", ionmix(version))
            assert_allclose(self.emission(), 8 * means(0, 9)[0] * A * 1e-4, 2e-4)
        self.write("table", tops())
        assert_allclose(self.emission(), 8 * 400 * A * 1e-4, 2e-4)

    def test_groups_take_the_means_of_what_they_overlap(self) -> None:
        bounds = np.array([0.02, 0.05, 0.5, 9])
        black = in_groups(lambda e: bose_einstein(e, 0.1), np.append(1e-9, bounds[1:]))
        expected = 8 * black * [means(*bounds[g : g + 2])[0] for g in range(3)]
        page = "<code>" + tops().replace(" ", "&nbsp;").replace("\n", "<br>") + "</code>"
        for text in (ionmix(4), tops(), page):
            self.write("table", text)
            assert_allclose(
                self.emission("groups={bounds='0.02 0.05 0.5 9 keV', extend=false}"), expected, 2e-4
            )

    def test_thick_matter_conducts_by_the_rosseland_mean(self) -> None:
        """T^4 rises by 2% across the slab. An opaque body also emits as a black one."""
        self.write("table", ionmix(4))
        found = self.solve(
            SLAB + MATTER,
            "material.temperature=0.1 * (0.99 + 0.02 * z)^0.25",
            "mesh.box.zones=[1,1,4000]",
            "output.flux=true",
        )
        flux = found["zones/flux"][1990:2010, 2].mean()
        assert_allclose(-flux, C * A * 1e-4 * 0.02 / (3 * 8 * means(0, 9)[1]), 0.01)
        assert_allclose(found["history/boundaries/z+/outflow"], 1.01 * C * A * 1e-4 / 4, 0.005)

    def test_endless_matter_relaxes_by_the_planck_mean_and_has_the_files_energy(self) -> None:
        self.write("table", ionmix(4))
        time = 1 / (8 * means(0, 9)[0] * C)
        found = self.solve(
            ENDLESS + MATTER,
            "material.internal_energy.table=table",
            "material.radiation_temperature=0.099 keV",
            f"time={{end='{time} ns', step='{time / 300} ns', method='euler'}}",
        )
        assert_allclose(found["initial/material_energy"], 4 * 1e-4 * 0.1**1.5, 1e-5)
        gap = A * found["zones/temperature"] ** 4 - found["zones/radiation_energy"]
        stiffness = 1 + 4 * A * 1e-4 / (1.5 * found["initial/material_energy"])
        assert_allclose(gap, A * (1e-4 - 0.099**4) * np.exp(-stiffness), 0.01)

    def test_densities_that_tops_replaced_get_a_warning(self) -> None:
        listed = "Temp  Den Req  Den Used\n1.0E-02 1.0E+02 3.0E+00\n1.0E-01 1.0E+02 5.0E+01\n"
        self.write("table", tops().replace("Temperature grid", listed + "Temperature grid"))
        for density, warning in (2, ""), (4, "4 g/cm^3 from 0.01 to 0.01 keV"), (60, "to 0.1 keV"):
            words = ["check", f"--set=material.density={density}"]
            status, errors = self.command(SLAB + MATTER, words)
            self.assertIn(warning, errors)
            self.assertEqual((status, bool(errors)), (0, bool(warning)))

    def test_faults(self) -> None:
        for message, text, *changes in (
            ("neither IONMIX nor TOPS", "T,value\n1,1\n"),
            ("its counts call for", ionmix(4)[:-25]),
            ("table:7: '0.1x0000E+01' is not", ionmix(4).replace("0.100000E+01", "0.1x0000E+01")),
            ("give it in g/mol", ionmix(4).replace(" 13\n", "  0\n")),
            ("from 0.01 to 100 g/cm^3", ionmix(4), "material.density=101"),
            (
                "from 0.02 to 200 g/cm^3",
                ionmix(4),
                "material.density=0.015",
                "material.opacity.atomic_mass=53.963",
            ),
            ("the opacity table covers only temperatures", ionmix(4), "material.temperature=5 keV"),
            ("comes with absorption", ionmix(4), "material.absorption=1"),
            ("table:11: the density should be 1,", tops().replace("1.0000E+00  7.0000E+02", "2 7")),
            ("only grey means", tops().replace("Photon", ""), "groups.bounds=1 2 keV"),
        ):
            self.write("table", text)
            self.refuses(message, SLAB + MATTER, *changes)
