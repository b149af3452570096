"""The detectors and beams, and the bins in which their detected photons are compared."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template

from validation.runner import INPUTS

Vector = tuple[float, float, float]
WAVELENGTHS = (290, 418, 428, 440, 456, 660)  # nm


@dataclass(frozen=True)
class Case:
    """Energies are in MeV, lengths in cm and times in ns. The sensors are the volume `sensor`."""

    name: str
    gdml: Path
    particle: str
    energy: float
    position: Vector
    direction: Vector
    primaries: int  # at a scale of 1
    copies: tuple[int, ...]  # the edges of groups of sensors
    times: tuple[float, ...]
    wavelengths: tuple[float, ...] = WAVELENGTHS
    birks: float = 0  # mm/MeV
    tolerance: float = 0.02
    surface: dict[str, str] = field(default_factory=dict)  # fills in the file

    def edges(self) -> dict[str, tuple[float, ...]]:
        return {"sensors": self.copies, "time": self.times, "wavelength": self.wavelengths}

    def geometry(self, folder: Path) -> Path:
        if not self.surface:
            return self.gdml
        path = folder / "surface.gdml"
        path.write_text(Template(self.gdml.read_text()).substitute(self.surface))
        return path


TANK = Case(
    "tank-electron",
    INPUTS / "transport/water-tank.gdml",
    "e-",
    energy=50,
    position=(0, 0, 0),
    direction=(1, 0, -0.5),
    primaries=4000,
    copies=(0, 192, 384, 576, 768, 889, 1010),
    times=(0, 22, 23, 24, 25, 26.5, 28, 32, 50, 400),
    wavelengths=(290, 345, 380, 410, 455, 660),
)
DETECTORS = [
    Case(
        "bar",
        INPUTS / "transport/scintillator-bar.gdml",
        "e-",
        energy=1,
        position=(20, 0, 0),
        direction=(0, 0, 1),
        primaries=600,
        copies=(0, 1, 2),
        times=(0, 3.5, 5, 6.8, 9, 12.5, 18, 200),
        birks=0.126,
    ),
    TANK,
    replace(
        TANK,
        name="tank-muon",
        particle="mu-",
        energy=500,
        position=(-200, 0, 100),
        primaries=500,
        times=(0, 29.5, 30.5, 31.5, 33, 35, 38, 70, 500, 20000),
    ),
    Case(
        "argon",
        INPUTS / "transport/argon-sphere.gdml",
        "e-",
        energy=0.1,
        position=(0, 0, 30),
        direction=(1, 0, 0),
        primaries=1300,
        copies=(0, 12, 24, 36, 48, 60),
        times=(0, 14, 24, 100, 320, 600, 950, 1400, 2000, 3000, 20000),
    ),
]


def surface(name: str, model: str, finish: str, metal: bool = False, **properties: str) -> Case:
    """Photons of 3 eV meet it from the glass, 36 degrees from its normal. The properties name
    matrices of surface.gdml."""
    if model == "unified" and finish in ("ground", "groundbackpainted"):
        lobes = {"SPECULARLOBE": "some", "SPECULARSPIKE": "few", "BACKSCATTER": "few"}
        properties |= {f"{lobe}CONSTANT": share for lobe, share in lobes.items()}
    if "backpainted" in finish:
        properties["RINDEX"] = "gap_index"
    if metal or "painted" in finish:
        properties["REFLECTIVITY"] = "most"
    lines = [f'<property name="{key}" ref="{matrix}"/>' for key, matrix in properties.items()]
    return Case(
        f"{model}-{name}",
        Path(__file__).with_name("surface.gdml"),
        "opticalphoton",
        energy=3e-6,
        position=(0, 0, 1),
        direction=(0.6, 0.3, -0.92),
        primaries=1_000_000,
        copies=tuple(range(11)),
        times=(0, 0.55, 0.75, 0.95, 1.15, 10),
        wavelengths=(),
        tolerance=0.01,
        surface={
            "model": model,
            "finish": finish,
            "type": "dielectric_metal" if metal else "dielectric_dielectric",
            "value": "0.25" if model == "unified" else "0.6",  # sigma_alpha, or the polish
            "properties": "\n".join(lines),
        },
    )


PAINTS = ["polishedfrontpainted", "groundfrontpainted", "polishedbackpainted", "groundbackpainted"]
SURFACES = [
    *(surface(finish, "unified", finish) for finish in ["polished", "ground", *PAINTS]),
    surface("polished-metal", "unified", "polished", metal=True),
    surface("ground-metal", "unified", "ground", metal=True),
    surface("transmitting", "unified", "polished", REFLECTIVITY="some", TRANSMITTANCE="few"),
    surface("transmitting-metal", "unified", "polished", metal=True, TRANSMITTANCE="few"),
    *(surface(finish, "glisur", finish) for finish in ["polished", "ground", *PAINTS]),
    surface("polished-metal", "glisur", "polished", metal=True),
    surface("ground-metal", "glisur", "ground", metal=True),
]
CASES = {case.name: case for case in DETECTORS + SURFACES}
