"""The package on the program's own results, against what their inputs say."""

import hashlib
import html
import resource
import shutil
import socket
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path
from typing import ClassVar

import h5py
import matplotlib
import numpy as np
from numpy.testing import assert_allclose

from fluence_analysis import Result, curves, diagnostics, load, scaling
from fluence_analysis.drawing import render
from fluence_analysis.lines import plot_deposits
from fluence_analysis.report import report
from fluence_analysis.section import section
from fluence_analysis.slices import field_curve, plot_slice
from fluence_analysis.summary import summary
from fluence_analysis.timings import mean_pass
from support import INPUTS, Case
from validation import runner

# Markup, and a formula that matplotlib cannot read.
AWKWARD = r"<b>&$\x{$"

BOX = """
solver = "radiation"
mesh.box = { zones = [4, 3, 2], size = "4 3 2 cm" }
angles.order = 2
boundary.default = "reflecting"
time = { end = "0.02 ns", step = "0.01 ns", method = "euler" }
sweep = { mode = "streamed", batch_angles = 2 }
output.snapshots = "0 ns"
[[material]]
absorption = 1
heat_capacity = 0.1
temperature = "1 keV"
[[material]]
region = { min = "3 0 1 cm", max = "4 1 2 cm" }
temperature = "2 keV"
"""


class Page(HTMLParser):
    def __init__(self, source: str) -> None:
        super().__init__()
        self.tags: list[str] = []
        self.links: list[str] = []
        self.texts: list[str] = []
        self.feed(source)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.append(tag)
        self.links += [str(value) for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


class Transport(Case):
    result: ClassVar[Result]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        gdml = (INPUTS / "transport/testem3.gdml").read_text()
        name = f'"{html.escape(AWKWARD)}"'
        (cls.folder / "testem3.gdml").write_text(gdml.replace('"lead"', name))
        problem = (INPUTS / "transport/testem3-scoring.toml").read_text()
        (cls.folder / "beam.toml").write_text(problem.replace('"shower"', f"'{AWKWARD}'"))
        changes = ["source.energy=100 MeV", "source.energy_spread=0 MeV", "run.events=4"]
        changes += ['tallies.depth={max="40 cm",bins=20}']
        cls.result = cls.solve(cls.folder / "beam.toml", *changes)

    def test_arrays_have_units_and_errors(self) -> None:
        source = self.result["/tallies/energy/source"]
        self.assertEqual((source.values, source.units, source.error), (400, "MeV", None))
        dose = self.result[f"tallies/meshes/{AWKWARD}/dose"]
        self.assertEqual((dose.values.shape, dose.units), ((20, 1, 50), "Gy"))
        self.assertEqual(np.shape(np.asarray(dose.error)), (20, 1, 50))

    def test_the_scripts_get_plain_values(self) -> None:
        plain = runner.load(self.result.path)
        self.assertEqual((plain["solver"], plain["counters/events"]), ("transport", 4))
        self.assertIsInstance(plain["input"], str)
        self.assertIsInstance(plain["tallies/energy/source"], float)

    def test_curves_have_the_bins_of_the_input(self) -> None:
        assert_allclose(curves.profiles(self.result)[0].x, np.arange(1, 40, 2))
        photons = curves.spectra(self.result)[0]
        assert_allclose(np.asarray(photons.edges), np.logspace(-3, 3, 31))
        assert_allclose(photons.y, self.result["tallies/spectra/leakage/photons"].values[1:-1])
        self.assertTrue(photons.log_x)

    def test_labels_stay_text(self) -> None:
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            picture = Page(render(plot_deposits(self.result), "svg").decode())
        self.assertIn(AWKWARD, picture.texts)

    def test_the_report_stands_alone_and_keeps_text(self) -> None:
        self.command("report", self.result.path, "-o", path := self.folder / "report.html")
        page = Page(path.read_text(encoding="utf-8"))
        self.assertNotIn("b", page.tags)
        for text in (AWKWARD, f"Mesh: {AWKWARD}", self.result.input, "400"):
            self.assertIn(text, page.texts)
        self.assertEqual(len(page.links), 5)  # deposits, profiles, spectra, the mesh and timings
        self.assertTrue(all(link.startswith("data:image/png;base64,iVBOR") for link in page.links))

    def test_the_summary_says_where_the_result_came_from(self) -> None:
        rows = {table.title: table.rows for table in summary(self.result)}
        self.assertIn(("restarts", "0"), rows["Run"])
        self.assertIn(("--set", "run.events=4"), rows["Run"])
        self.assertEqual(
            rows["Machines"], [(socket.gethostname(), self.result.attributes["device"], "1")]
        )
        self.assertEqual([Path(name).suffix for name, _ in rows["Input files"]], [".toml", ".gdml"])
        for name, digest in rows["Input files"]:
            self.assertEqual(digest, hashlib.sha256(Path(name).read_bytes()).hexdigest())

    def test_refuses_what_it_has_no_data_for(self) -> None:
        path = self.result.path
        for plot in ("slice", "history", "pipeline"):
            self.refuses("a result of the transport solver", plot, path)
        self.refuses("has no mesh tally 'other'", "mesh", path, "--name=other")
        self.refuses("has no axis x", "mesh", path, "--normal=x")
        for at in ("41", "nan"):
            self.refuses("outside the mesh: 0 to 40", "mesh", path, "--normal=z", f"--at={at}")


class Timing(Case):
    result: ClassVar[Result]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        problem = (INPUTS / "transport/testem3-timing.toml").read_text()
        problem = problem.replace('"testem3.gdml"', f'"{INPUTS / "transport/testem3.gdml"}"')
        (cls.folder / "timing.toml").write_text(problem.replace("events = 200", "events = 4"))
        cls.result = cls.solve(cls.folder / "timing.toml")

    def test_fluences_are_track_lengths_over_volumes(self) -> None:
        group = "tallies/fluences/layers"
        volumes = dict(
            zip(
                self.result.texts(f"{group}/name"),
                self.result[f"{group}/volume"].values,
                strict=True,
            )
        )
        assert_allclose([volumes["lead"], volumes["argon"]], [50 * 1600 * 0.23, 50 * 1600 * 0.57])
        charged = sum(
            self.result[f"{group}/{name}_total"].values for name in ("electrons", "positrons")
        )
        names = self.result.texts("tallies/volumes/name")
        lengths = self.result["tallies/volumes/track_length"].values
        assert_allclose(
            charged, [lengths[names.index(name)] / size for name, size in volumes.items()]
        )
        rings = self.result["tallies/fluences/map/volume"].values[:, 0, 0]
        assert_allclose(rings, 1.6 * np.pi * np.diff(np.square([0, 0.5, 1, 2, 4, 8, 16])))

    def test_times_and_fluences_are_drawn(self) -> None:
        assert_allclose(np.asarray(curves.profiles(self.result)[0].edges), np.linspace(0, 2, 51))
        photons = curves.spectra(self.result)[0]
        assert_allclose(np.asarray(photons.edges), np.logspace(-2, 3, 26))
        assert_allclose(photons.y, self.result["tallies/fluences/layers/photons"].values[0, 1:-1])
        self.command("mesh", self.result.path, "--score=photons", "-o", self.folder / "map.png")
        self.refuses(
            "by the name 'other'", "mesh", self.result.path, "--score=photons", "--name=other"
        )


class Radiation(Case):
    result: ClassVar[Result]

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        (cls.folder / "box.toml").write_text(BOX)
        cls.result = cls.solve(cls.folder / "box.toml")

    def test_a_slice_finds_the_hot_zone(self) -> None:
        for at, hot in ((0, []), (0.5, []), (1, [(3.5, 0.5)]), (2, [(3.5, 0.5)])):
            shapes = plot_slice(self.result, snapshot=0, at=at).axes[0].collections[0]
            centres = [path.get_extents().get_points().mean(axis=0) for path in shapes.get_paths()]
            self.assertEqual(len(centres), 12)
            is_hot = np.asarray(shapes.get_array()) > 1.5
            assert_allclose(np.array(centres)[is_hot], np.reshape(hot, (-1, 2)))

    def test_rings_and_shells_are_drawn_against_the_radius(self) -> None:
        def solve(geometry: str, box: str, start: str, end: str) -> Result:
            return self.solve(
                self.folder / "box.toml",
                f"mesh={{geometry='{geometry}', box={box}}}",
                f"material.1.region={{min='{start} cm', max='{end} cm'}}",
                "sweep={}",
            )

        rings = solve("rz", "{zones=[4, 3], size='4 3 cm'}", "3 0", "4 1")
        axes = plot_slice(rings, snapshot=0).axes[0]
        self.assertEqual((axes.get_xlabel(), axes.get_ylabel()), ("r (cm)", "z (cm)"))
        shapes = axes.collections[0]
        hottest = shapes.get_paths()[np.argmax(np.asarray(shapes.get_array()))]
        assert_allclose(hottest.get_extents().get_points(), [(3, 0), (4, 1)])
        self.assertIn("Temperature", report(rings))

        shells = solve("spherical", "{zones=[4], size='4 cm'}", "3", "4")
        axes = plot_slice(shells, snapshot=0).axes[0]
        self.assertEqual(axes.get_xlabel(), "r (cm)")
        assert_allclose(axes.lines[0].get_xydata(), [(0.5, 1), (1.5, 1), (2.5, 1), (3.5, 2)])

    def test_sections_of_a_tetrahedron_and_a_pyramid(self) -> None:
        nodes = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1)]
        cells = [6, 0, 1, 3, 4, 7, 0, 1, 2, 3, 4]
        mesh = {"mesh/nodes": nodes, "mesh/topology": cells, "zones/volume": [1 / 6, 1 / 3]}
        x, y = section(load(self.write("cells.h5", mesh)), 2, 0.25)[1].T
        areas = np.sum(x * np.roll(y, -1, axis=0) - y * np.roll(x, -1, axis=0), axis=0) / 2
        assert_allclose(areas, [0.75**2 / 2, 0.75**2])

    def test_a_row_of_zones_is_drawn_against_position(self) -> None:
        zones = {"zones/centre": [(1, 5, 1), (1, 3, 1)], "zones/temperature": [50, 30]}
        curve = field_curve(load(self.write("row.h5", zones)), "temperature")
        self.assertEqual((curve.x_label, [*curve.x], [*curve.y]), ("y (cm)", [3, 5], [30, 50]))

    def test_the_history_starts_from_the_input(self) -> None:
        material, radiation = curves.histories(self.result)[:2]
        assert_allclose(material.x, [0, 0.01, 0.02])
        closed_box = 0.1 * (23 + 2) + 0.01372 * (23 + 2**4)
        assert_allclose(material.y + radiation.y, closed_box, rtol=1e-4)

    def test_diagnostics_are_drawn_and_reported(self) -> None:
        (self.folder / "lit.toml").write_text(BOX)
        result = self.solve(
            self.folder / "lit.toml",
            "groups.bounds=1 2 6 keV",
            "boundary={'x-'={flux=0.5}}",
            "material.0.name=<gas>",
            "probe={name='hot', position='3.5 0.5 1.5 cm'}",
            "detector={name='side', direction=[0,1,0], pixels=[4,2]}",
            "output={flux=true, heating=true, boundary_spectra=true}",
        )
        (inflow,) = diagnostics.powers(result, "inflow")
        assert_allclose(inflow.y, 2 * 0.5 * 6)
        (spectrum,) = diagnostics.boundary_spectra(result, "inflow")
        assert_allclose(spectrum.y, [0.06, 0.015])
        image = diagnostics.plot_detector(result).axes[0].collections[0].get_array()
        self.assertEqual(np.argmax(image), 4)  # seen from +y, x runs to the left
        page = Page(report(result))
        self.assertLessEqual({"<gas>", "hot", "Detector: side", "Heating"}, {*page.texts})
        self.refuses("it has side", "detector", result.path, "--name=top")
        self.refuses("add a [[detector]]", "detector", self.result.path)
        self.refuses("set output.flux", "slice", self.result.path, "--field=flux")

    def test_the_program_times_the_parts_of_a_pass(self) -> None:
        seconds = {span.name: span.seconds for span in mean_pass(self.result)[1]}
        self.assertGreater(min(seconds["ramp_up"], seconds["ramp_down"]), 0)

    def test_an_older_result_without_its_mesh_is_reported(self) -> None:
        shutil.copy(self.result.path, old := self.folder / "old.h5")
        with h5py.File(old, "r+") as file:
            for name in ("history/seconds", "history/floor_energy", "timings/stalled", "mesh"):
                del file[name]
        self.command("report", old, "-o", path := self.folder / "old.html")
        page = Page(path.read_text(encoding="utf-8"))
        self.assertEqual(len(page.links), 6)  # three slices, the history, timings and the pipeline
        output = self.command("compare", old, self.result.path, "-o", self.folder / "old.pdf")
        self.assertRegex(output, r"zones/temperature \(keV\) +24 values +24 values +0\n")
        self.assertRegex(output, "history/floor_energy +only B has it")
        self.assertNotIn("timings", output)

    def test_a_larger_mesh_belongs_to_the_same_study(self) -> None:
        (self.folder / "larger.toml").write_text(BOX.replace("[4, 3, 2]", "[8, 3, 2]"))
        larger = scaling.read_run(self.solve(self.folder / "larger.toml").path)
        runs = [scaling.read_run(self.result.path), replace(larger, ranks=2)]
        (study,) = scaling.find_studies(runs)
        self.assertEqual((study.kind, larger.work), ("weak", 48 * 8 * 8))

    def test_refuses_what_it_has_no_data_for(self) -> None:
        path = self.result.path
        for plot in ("deposits", "profiles", "spectra", "mesh"):
            self.refuses("a result of the radiation solver", plot, path)
        self.refuses("has no snapshot 1", "slice", path, "--snapshot=1")
        self.refuses("has no rank -1", "pipeline", path, "--rank=-1")
        for at in ("-0.1", "2.1", "nan", "inf"):
            self.refuses("cuts no zone", "slice", path, f"--at={at}")

    def test_a_full_disk_leaves_the_earlier_picture(self) -> None:
        (path := self.folder / "kept.png").write_text("earlier")
        usual = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, usual[1]))
        try:
            self.refuses("File too large", "slice", self.result.path, "-o", path)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        self.assertEqual([each.read_text() for each in self.folder.glob("kept*")], ["earlier"])

    def test_refuses_a_file_that_is_cut_short(self) -> None:
        (cut := self.folder / "cut.h5").write_bytes(self.result.path.read_bytes()[:9000])
        self.refuses("is damaged or incomplete", "report", cut)
