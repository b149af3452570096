"""Write elements.txt, materials.txt and sternheimer.txt from a Geant4 source tree.

Geant4 lists NIST's isotopes and compositions and Sternheimer's parameters as literals in three
source files. This script reads the numbers out of them.
"""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from table_file import ATOMIC_NUMBERS, write_table

ELECTRON_MASS = 0.510998910  # MeV, as in CLHEP
ATOMIC_MASS_UNIT = 931.494028  # MeV, as in CLHEP

# Geant4 derives the masses of the lightest atoms from those of their nuclei, in MeV by (Z, A).
LIGHT_NUCLEI = {(1, 1): 938.272013, (1, 2): 1875.613, (2, 3): 2809.23, (2, 4): 3727.417}

ROOM_CONDITIONS = "293.15 101325"  # K, Pa
GALACTIC_DENSITY = 1e-25  # g/cm^3
GALACTIC_CONDITIONS = "2.73 3e-18"  # K, Pa


def read_source(tree: Path, name: str) -> str:
    """Return a file of Geant4's materials category, less its comments."""
    text = (tree / "source" / "materials" / "src" / f"{name}.cc").read_text(encoding="utf-8")
    return re.sub(r"//[^\n]*|/\*.*?\*/", "", text, flags=re.DOTALL)


def read_arrays(source: str) -> dict[str, list[float]]:
    """Return the arrays that are initialised with a list of numbers, by name."""
    arrays = re.findall(r"(\w+)\[\w+\]\s*=\s*\{([^}]*)\}", source)
    return {name: [float(x) for x in body.split(",") if x.strip()] for name, body in arrays}


def isotope_mass(z: int, nucleons: int, listed: float) -> float:
    """Return the mass of a neutral atom in atomic mass units."""
    if (z, nucleons) not in LIGHT_NUCLEI:
        return listed
    # The electrons' binding energy: Lunney, Pearson and Thibault, Rev. Mod. Phys. 75 (2003) 1021.
    binding: float = (14.4381 * z**2.39 + 1.55468e-6 * z**5.35) * 1e-6
    return (LIGHT_NUCLEI[z, nucleons] + z * ELECTRON_MASS - binding) / ATOMIC_MASS_UNIT


def read_elements(source: str) -> dict[int, tuple[str, float]]:
    """Return each element's symbol and molar mass, by atomic number."""
    arrays = read_arrays(source)
    elements = {}
    pattern = r'AddElement\("(\w+)",\s*(\d+),\s*(\d+),\s*\*(\w+),\s*\*(\w+),\s*\*\w+,\s*\*(\w+)\)'
    for symbol, number, count, *names in re.findall(pattern, source):
        z = int(number)
        if z not in ATOMIC_NUMBERS:
            continue
        nucleons, masses, abundances = (arrays[name][: int(count)] for name in names)
        total = sum(
            abundance * isotope_mass(z, int(a), mass)
            for a, mass, abundance in zip(nucleons, masses, abundances, strict=False)
        )
        elements[z] = (symbol, total / sum(abundances))
    return elements


def material_line(definition: str, symbols: dict[int, str]) -> str:
    """Return the line for one material, given the text from its name to the next material's."""
    name, rest = definition.split('"', maxsplit=1)
    density, z, excitation, *options = (x.strip() for x in rest[: rest.index(")")].split(",")[1:])
    state = options[1].removeprefix("kState").lower() if len(options) > 1 else "solid"
    conditions = ROOM_CONDITIONS
    if name == "G4_Galactic":
        density, conditions = str(GALACTIC_DENSITY), GALACTIC_CONDITIONS

    pattern = r'AddElementBy(AtomCount|WeightFraction)\(\s*"?(\w+)"?\s*,\s*([^\s)]+)\s*\)'
    parts = re.findall(pattern, rest) or [("AtomCount", z, "1")]
    basis = "atoms" if any(kind == "AtomCount" for kind, _, _ in parts) else "mass"
    composition = " ".join(
        f"{symbols[int(element)] if element.isdigit() else element} {float(amount):.10g}"
        for _, element, amount in parts
    )
    bulk = f"{float(density):.10g} {float(excitation):.10g}"
    return f"{name} {state} {bulk} {conditions} {basis} {composition}"


def sternheimer_lines(source: str, symbols: dict[int, str]) -> Iterator[str]:
    """Yield a line for each of Sternheimer's substances."""
    arrays = read_arrays(source)
    # The sets of elements are named after their Z, because three of the listed names are misspelt.
    pairs = re.findall(r"indexZ\[(\d+)\] = (\d+);", source)
    element_names = {int(index): f"G4_{symbols[int(z)]}" for z, index in pairs}
    for index, (array, name) in enumerate(re.findall(r'AddMaterial\((\w+), "([^"]+)"\)', source)):
        _, _, c, x0, x1, a, m, delta0, _, excitation = arrays[array]
        values = " ".join(f"{x:.10g}" for x in (excitation, c, x0, x1, a, m, delta0))
        yield f"{element_names.get(index, name)} {values}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("geant4", type=Path, help="the top directory of Geant4's source")
    tree = parser.parse_args().geant4

    elements = read_elements(read_source(tree, "G4NistElementBuilder"))
    symbols = {z: symbol for z, (symbol, _) in elements.items()}
    write_table(
        "elements",
        "NIST's atomic weights, as Geant4 lists them. See README.md.\nZ symbol molar_mass[g/mol]",
        (f"{z} {symbol} {mass:.10g}" for z, (symbol, mass) in elements.items()),
    )
    definitions = read_source(tree, "G4NistMaterialBuilder").split('AddMaterial("')[1:]
    write_table(
        "materials",
        "The materials that Geant4 predefines, most of them from NIST. See README.md.\n"
        "name state density[g/cm^3] I[eV] T[K] P[Pa] atoms|mass (symbol amount)...",
        (material_line(definition, symbols) for definition in definitions),
    )
    write_table(
        "sternheimer",
        "Density effect: Sternheimer, Berger and Seltzer (1984), via Geant4. See README.md.\n"
        "name I[eV] C x0 x1 a m delta0",
        sternheimer_lines(read_source(tree, "G4DensityEffectData"), symbols),
    )


if __name__ == "__main__":
    main()
