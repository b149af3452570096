"""Tests that docs/output.md has each dataset and attribute of a result, and no others.

A row of a table of paths names the datasets of its groups as code. Other code there is ignored
only if it is not a plain word, or is in NOT_DATASETS.
"""

import re
import tempfile
from functools import cache
from pathlib import Path

import h5py

from pages import CHECKOUT, Case, fluence, listed, rows, spans, text_at

BEAM = "{particle='e-', energy='5 MeV', position='-22 0 0 cm', direction=[1,0,0]}"
EVENTS = "{file='decays.hepmc3', position='1 0 0 km'}"
PHASE_SPACE = CHECKOUT / "test/transport/source/photons.mcpl.gz"

# Between them, these write everything.
RUNS = {
    "transport/testem3-scoring.toml": [
        f"source=[{BEAM}, {EVENTS}]",
        "run.events=2",
        "physics.rayleigh=true",
        "tallies.meshes.1={min='0 0 0 cm', max='1 1 1 cm', bins=[1,1,1]}",
        "tallies.cells.0.per_event=true",
        "tallies.meshes.0.per_event=true",
        "tallies.fluences=[{volumes='argon'}, {mesh='1'}]",
        "tallies.times=[{volumes='argon', max='1 ns'}]",
        "tallies.phase_space=[{leaving='world'}]",
        "tallies.pulse_heights={volumes='layer', per_cell=true, max='1 MeV'}",
        "tallies.depth.max=1 cm",
        "tallies.radius.max=1 cm",
        "tallies.exit_angle.max=1 deg",
        "stepping={sort='energy', launch='streamed'}",
    ],
    "transport/fibre-tile.toml": ["run.events=2"],
    "transport/cosmic-muons.toml": ["run.events=2"],
    "transport/shield.toml": ["run.events=2"],
    "transport/gold-foil.toml": ["run.events=2", "stepping.launch=graph"],
    "transport/steel-block.toml": [f"source={{file='{PHASE_SPACE}'}}", "run={}", "tallies={}"],
    "radiation/hohlraum-rz.toml": ["time.end=0.001 ns", "output={}"],
    "radiation/sphere.toml": [
        "mesh.sphere.zones=1",
        "angles.order=2",
        "output={spectra=true, boundary_spectra=true, flux=true, heating=true}",
        "output.snapshots=0.01 ns",
        "material.name=ball",
        "material.density=1",
        "probe={name='centre', position='0 0 0 cm'}",
        "detector={name='camera', direction=[1,0,0]}",
        "sweep.mode=streamed",
        "checkpoint.interval=0 s",
    ],
}
NOT_DATASETS = {"_error", "bins", "max"}


@cache
def written() -> set[str]:
    """The paths of datasets, and the attributes as /@NAME for the root's and @NAME for others'."""
    found = set()

    def visit(path: str, entry: h5py.HLObject) -> None:
        found.update(f"@{name}" for name in entry.attrs)
        if isinstance(entry, h5py.Dataset):
            path = re.sub(r"^((?:tallies|history)/[^/]+|detectors)/[^/]+/", r"\1/NAME/", path)
            found.add("/" + re.sub(r"^snapshots/\d+/", "snapshots/", path))

    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.h5")
        for name, changes in RUNS.items():
            options = [f"--set={change}" for change in changes]
            outcome = fluence("run", CHECKOUT / "inputs" / name, "-o", result, *options)
            if outcome.returncode != 0:
                raise AssertionError(f"{name} failed: {outcome.stderr}")
            with h5py.File(result) as file:
                found.update(f"/@{name}" for name in file.attrs)
                file.visititems(visit)
    return found


def words(text: str) -> set[str]:
    return {code for code in spans(text) if re.fullmatch(r"\w+", code)} - NOT_DATASETS


def described() -> set[str]:
    page = text_at("output.md")
    found = {f"@{name}" for name in re.findall(r"`(\w+)`\s+attribute", page)}
    found |= {f"/timings/{phase}" for phase in listed(page, ".*[Pp]hase")}
    for paths, holds in rows(page, "Path"):
        for path in ["/@"] if paths.startswith("attributes") else spans(paths):
            if path.endswith(("/", "@")):
                found |= {path + name for name in words(holds)}
            elif path != "/timings/PHASE":
                found.add(path)
    return found


class Results(Case):
    def test_everything_written_is_described(self) -> None:
        """The page says once that a tally has a twin for its error."""
        twins = {f"{path}_error" for path in described() if path.startswith("/tallies/")}
        self.none(written() - described() - twins, "Describe these in output.md")

    def test_everything_described_is_written(self) -> None:
        self.none(described() - written(), "Remove these from output.md, or add a run to RUNS")
