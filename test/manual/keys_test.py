"""Tests that the manual has each key of an input, and no others.

The program itself lists the keys of each table, when it is given one that it does not know.
"""

import re
from functools import cache

from pages import (
    CHECKOUT,
    PAGES,
    Case,
    blocks,
    fluence,
    listed,
    read,
    sections,
    sources,
    spans,
    text_at,
)

INPUTS = {"transport": "transport/steel-block.toml", "radiation": "radiation/marshak.toml"}
UNKNOWN = "zzzzzzzzzzzz"
PHASE_SPACE = CHECKOUT / "test/transport/source/full.mcpl"
BLOCK = "{edges='0 1 cm', zones=[1]}"
BEAM = "particle='e-', position='0 0 0 cm', direction=[1,0,0]"

# Each form of each table: its name, where it is described, and the --set that leads to it.
FORMS: dict[str, list[tuple[str, ...]]] = {
    "transport": [
        ("", "input.md"),
        ("checkpoint", "input.md#keys-of-both-solvers"),
        ("geometry", "input.md#transport-keys"),
        ("physics", "input.md#transport-keys"),
        ("run", "input.md#transport-keys"),
        ("stepping", "input.md#stepping"),
        ("region", "geometry.md#in-the-input"),
        ("importance", "importances.md#importances"),
        ("field", "fields.md#keys"),
        ("source", "sources.md#event-files", "source={file='decays.hepmc3'}"),
        ("source", "sources.md#phase-space-files", f"source={{file='{PHASE_SPACE}'}}"),
        ("light", "light.md#light", "physics.optical=true"),
        (
            "source",
            "sources.md#beams sources.md#event-files sources.md#optical-photons"
            " muons.md#cosmic-muons",
        ),
        ("source.spot", "sources.md#beams"),
        ("source.spectrum", "sources.md#spectra", f"source={{{BEAM}}}"),
        ("source.emissions", "sources.md#decays", "source={position='0 0 0 cm'}"),
        ("source.volume", "sources.md#shapes"),
        ("source.surface", "sources.md#shapes"),
        ("tallies", "input.md#transport-keys tallies.md"),
        ("tallies.depth", "input.md#transport-keys"),
        ("tallies.cells", "tallies.md#cells tallies.md#tallies"),
        ("tallies.events", "tallies.md#events tallies.md#tallies"),
        ("tallies.meshes", "tallies.md#meshes tallies.md#tallies"),
        ("tallies.meshes.x_edges", "tallies.md#uneven-voxels"),
        ("tallies.spectra", "tallies.md#spectra tallies.md#tallies"),
        ("tallies.fluences", "tallies.md#fluences tallies.md#tallies"),
        ("tallies.times", "tallies.md#times tallies.md#tallies"),
        ("tallies.phase_space", "phase-space.md#keys"),
        ("tallies.pulse_heights", "tallies.md#pulse-heights tallies.md#tallies"),
        ("tallies.sensors", "tallies.md#sensors tallies.md#tallies"),
        ("tallies.sensors.time", "tallies.md#sensors", "tallies.sensors.volumes=*"),
        ("tallies.sensors.wavelength", "tallies.md#sensors", "tallies.sensors.volumes=*"),
        ("tallies.birks", "tallies.md#birks-law"),
    ],
    "radiation": [
        ("", "radiation-input.md input.md#keys-of-both-solvers"),
        ("mesh", "radiation-input.md#mesh-angles-and-groups meshes.md#meshes"),
        ("mesh.box", "radiation-input.md#mesh-angles-and-groups"),
        ("mesh.box.x", "meshes.md#box", "mesh={box={}}"),
        ("mesh.box.y", "meshes.md#box", f"mesh={{box={{x={BLOCK}}}}}"),
        ("mesh.box.z", "meshes.md#box", f"mesh={{box={{x={BLOCK}, y={BLOCK}}}}}"),
        (
            "mesh.box",
            "geometries.md meshes.md#box radiation-input.md",
            "mesh={geometry='rz', box={}}",
        ),
        ("mesh.box.r", "meshes.md#box", "mesh={geometry='rz', box={}}"),
        ("mesh.boundaries.hole", "meshes.md#parts-of-the-boundary"),
        ("mesh.sphere", "radiation-input.md#mesh-angles-and-groups", "mesh={sphere={}}"),
        ("angles", "radiation-input.md#mesh-angles-and-groups"),
        ("groups", "radiation-input.md#mesh-angles-and-groups"),
        ("material", "radiation-input.md#materials"),
        ("material.region", "radiation-input.md#regions"),
        ("material.density", "materials.md#fields"),
        ("material.opacity", "materials.md#ionmix-and-tops-files", "material.0={}"),
        ("material.internal_energy", "materials.md#equations-of-state", "material.0={}"),
        ("probe", "diagnostics.md#probes"),
        ("detector", "diagnostics.md#detectors"),
        ("material.absorption", "radiation-input.md#tables"),
        ("material.source", "radiation-input.md#tables"),
        ("boundary.default", "radiation-input.md#boundaries"),
        ("time", "radiation-input.md#time"),
        ("convergence", "radiation-input.md#solver-and-output"),
        ("sweep", "radiation-input.md#solver-and-output"),
        ("output", "radiation-input.md#solver-and-output"),
    ],
}


def ask(solver: str, table: str, changes: list[str]) -> frozenset[str]:
    changes = [*changes, f"{table}.{UNKNOWN}=1".lstrip(".")]
    options = [f"--set={change}" for change in changes]
    message = fluence("check", CHECKOUT / "inputs" / INPUTS[solver], *options).stderr
    if not (keys := re.search(rf"{UNKNOWN}'; the keys here are (.*)", message)):
        raise AssertionError(f"{options} gave no list of keys, but: {message}")
    return frozenset(keys[1].split(", "))


@cache
def tables() -> list[tuple[str, list[str], frozenset[str]]]:
    """Each form's name, places and keys."""
    return [
        (table, places.split(), ask(solver, table, changes))
        for solver, forms in FORMS.items()
        for table, places, *changes in forms
    ]


@cache
def full_names() -> set[str]:
    names = {f"{table}.{key}".lstrip(".") for table, _, keys in tables() for key in keys}
    return names | {table for table, _, _ in tables() if table}


def is_described(table: str, key: str, text: str) -> bool:
    """Where a page gives a table's keys in full, as `run.seed`, a bare `seed` does not count."""
    code = " ".join(spans(text) + blocks(text, "toml"))
    if not table:
        return re.search(rf"(?<![\w.]){key}\b", code) is not None
    in_full = any(name.startswith(f"{table}.") for name in listed(text, "Key.*"))
    return re.search(rf"\b{table}\.{key}\b" if in_full else rf"\b{key}\b", code) is not None


class Keys(Case):
    def test_every_table_of_the_code_is_asked_about(self) -> None:
        lists = re.findall(r"\ballow\(\s*\{([^}]*)\}", sources("src/**/*.cpp"))
        self.assertTrue(lists)
        unasked = (
            " ".join(text.split())
            for text in lists
            if not any({*re.findall(r'"(\w+)"', text)} <= keys for _, _, keys in tables())
        )
        self.none(unasked, "Add the tables that have these keys to FORMS")

    def test_every_key_is_described(self) -> None:
        missing = (
            f"{table}.{key} in {' or '.join(places)}".lstrip(".")
            for table, places, keys in tables()
            for key in keys
            if not any(is_described(table, key, text_at(place)) for place in places)
        )
        self.none(missing, "Describe these keys")

    def test_tables_of_keys_list_no_others(self) -> None:
        unknown = []
        for page in PAGES:
            for anchor, text in sections(page).items():
                place = f"{page.name}#{anchor}"
                here = [table for table, places, _ in tables() if place in places]
                for key in listed(text, "Key|Key of .*"):
                    name = key.partition(" = ")[0].strip("[]")
                    meanings = {name, *(f"{table}.{name}" for table in here)}
                    if not meanings & full_names() and not key.startswith('"'):
                        unknown.append(f"{place}: {key}")
        self.none(unknown, "The code does not read these keys")

    def test_keys_in_the_text_exist(self) -> None:
        heads = "|".join({name.partition(".")[0] for name in full_names()} - {"boundary"})
        dotted = re.compile(rf"(?<![\w./-])(?:{heads})(?:\.\w+)+")
        unknown = (
            f"{page.name}: {name}"
            for page in PAGES
            for code in spans(read(page)) + blocks(read(page), "sh", "toml")
            for name in dotted.findall(code)
            if re.sub(r"\.\d+|(?<=^geometry.constants)\.\w+", "", name) not in full_names()
            and not re.search(r"\.(cpp|hpp|csv|h5|md|msh|ncu|png|py|sbatch|toml)$", name)
        )
        self.none(unknown, "The code does not read these keys")

    def test_keys_in_examples_exist(self) -> None:
        words = {word for name in full_names() for word in name.split(".")}
        unknown = (
            f"{page.name}: {key}"
            for page in PAGES
            for block in blocks(read(page), "toml")
            for key in re.findall(r"(\w+) = ", re.sub(r'"[^"]*"|#.*', '""', block))
            if key not in words
        )
        self.none(unknown, "The code does not read these keys")
