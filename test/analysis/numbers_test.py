"""Comparisons, timings, scaling and bad files, on results whose answers are worked out here."""

import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
from numpy.testing import assert_allclose

from fluence_analysis import curves, load, scaling
from fluence_analysis.compare import compare, ratio
from fluence_analysis.timings import mean_pass, phases, plot_pipeline
from fluence_analysis.voxels import plot_mesh
from support import Case


class Sources(Case):
    def test_the_report_shows_weights_and_skipped_particles(self) -> None:
        datasets = {
            "input": "",
            "tallies/energy/source": 60.0,
            "source/event_weight": [1.0, 3.0],
            "source/skipped/pdg": [13, 211],
            "source/skipped/reason": ["other species"] * 2,
            "source/skipped/count": [1, 2],
            "source/skipped/energy": [10.0, 30.0],
        }
        for kind in ("materials", "volumes"):
            datasets |= {f"tallies/{kind}/name": ["lead"], f"tallies/{kind}/energy_deposit": [1.0]}
        for version, applied in ((1, "NO"), (2, "yes")):
            path = self.write("weighted.h5", datasets, format_version=version)
            self.command("report", path, "-o", self.folder / "weighted.html")
            page = (self.folder / "weighted.html").read_text()
            self.assertIn("3 particles with 40 MeV, which is 40.0% of the source", page)
            self.assertIn("<td>211</td><td>other species</td><td>2</td><td>30</td>", page)
            self.assertIn(f"<td>applied to the tallies</td><td>{applied}", page)
            self.assertIn("<td>effective events</td><td>1.6</td>", page)


class Comparisons(Case):
    def shower(self, name: str, primaries: int, depth: list[float], error: float) -> Path:
        datasets = {
            "counters/primaries": primaries,
            "tallies/depth/edges": [-np.inf, 1, 2, np.inf],
            "tallies/depth/energy_deposit": depth,
            "tallies/depth/energy_deposit_error": [error, error, 0],
            "tallies/radius/edges": [0, primaries, np.inf],
            "tallies/radius/energy_deposit": [1, 1],
            "tallies/radius/energy_deposit_error": [1, 1],
            "tallies/energy/deposited_error": error * primaries,
            "tallies/energy/deposited": sum(depth) * primaries,
        }
        for kind in ("volumes", "materials"):
            datasets |= {f"tallies/{kind}/name": ["lead"], f"tallies/{kind}/energy_deposit": [1]}
        return self.write(name, datasets)

    def setUp(self) -> None:
        # The errors are 3 and 4, so that of a difference is 5.
        self.a = self.shower("a.h5", 10, [30, 60, 0], 3)
        self.b = self.shower("b.h5", 1000, [40, 45, 0], 4)

    def test_pulls_are_per_primary(self) -> None:
        comparison = compare(load(self.a), load(self.b))
        depth, deposited = comparison.differences
        assert_allclose([*depth.pulls, depth.relative], [2, -3, 15 / 60])
        assert_allclose(deposited.pulls, [-1])
        reason = {"tallies/radius/energy_deposit": "tallies/radius/edges differs"}
        self.assertEqual(comparison.left_out, reason)

    def test_the_table_has_chi_squared(self) -> None:
        output = self.command("compare", self.a, self.b, "-o", self.folder / "both.png")
        self.assertRegex(output, r"depth/energy_deposit .* 0.25 +13.0 / 2 +-3.00")
        self.assertRegex(output, r"deposited per primary +90 ± 3 +85 ± 4 ")

    def test_a_ratio_has_both_errors(self) -> None:
        quotient = ratio(*(curves.profiles(load(path))[0] for path in (self.a, self.b)))
        assert_allclose(quotient.y, [4 / 3, 3 / 4])
        assert_allclose(np.asarray(quotient.error)[0], 4 / 3 * np.hypot(0.1, 0.1))

    def test_unknown_errors_give_no_pulls(self) -> None:
        single = load(self.shower("single.h5", 1, [30, 60, 0], np.nan))
        self.assertEqual(compare(single, load(self.b)).differences[0].pulls.size, 0)

    def test_refuses_two_solvers(self) -> None:
        other = self.write("other.h5", {}, solver="radiation")
        self.refuses("give two of one solver", "compare", self.a, other)


class Meshes(Case):
    def test_a_layer_has_its_axes_the_right_way_round(self) -> None:
        i, j, k = np.indices((2, 3, 4))
        mesh = {"dose": 1.0 + 100 * i + 10 * j + k, "dose_error": np.ones((2, 3, 4))}
        mesh |= {f"{axis}_edges": np.arange(n + 1.0) for axis, n in (("x", 2), ("y", 3), ("z", 4))}
        result = load(self.write("mesh.h5", {f"tallies/meshes/m/{n}": v for n, v in mesh.items()}))
        for normal, at, labels, first_row in (
            (None, None, ("z", "y"), [101, 102, 103, 104]),
            ("y", 1.5, ("z", "x"), [11, 12, 13, 14]),
            ("z", 4, ("x", "y"), [4, 104]),
        ):
            axes = plot_mesh(result, score="dose", normal=normal, at=at).axes[0]
            self.assertEqual((axes.get_xlabel(), axes.get_ylabel()), labels)
            shown = np.ravel(np.asarray(axes.collections[0].get_array()))
            assert_allclose(shown[: len(first_row)], first_row)


class Timings(Case):
    def setUp(self) -> None:
        parts = {"exposed_h2d": 1, "ramp_up": 2, "stalled": 3, "ramp_down": 4, "exposed_d2h": 5}
        parts |= {"total_compute": 14, "sweep": 25, "solve": 30, "a_later_phase": 1}
        timings = {f"timings/{name}": [0.0, time] for name, time in parts.items()}
        timings["ranks/streamed_passes"] = [0, 4]
        self.path = self.write("timed.h5", timings, solver="radiation")

    def test_phases_come_before_their_parts(self) -> None:
        found = [(phase.name, phase.depth) for phase in phases(load(self.path))]
        self.assertEqual(found[:3], [("solve", 0), ("sweep", 1), ("exposed_h2d", 2)])
        self.assertEqual(found[-1], ("a_later_phase", 0))
        self.command("timings", self.path, "-o", picture := self.folder / "timings.png")
        self.assertEqual(picture.read_bytes()[:4], b"\x89PNG")

    def test_the_parts_of_a_pass_follow_each_other(self) -> None:
        rank, spans = mean_pass(load(self.path))
        self.assertEqual((rank, [span.start for span in spans]), (1, [0, 1, 3, 8, 11, 15]))
        axes = plot_pipeline(load(self.path)).axes[0]
        self.assertIn("mean pass", axes.get_xlabel())
        self.assertEqual(axes.get_xlim(), (0, 5))
        self.assertIn("stalled: 15.0% (3 s)", axes.get_legend_handles_labels()[1])

    def test_refuses_a_rank_that_did_not_stream(self) -> None:
        self.refuses("no streamed pipeline on rank 0", "pipeline", self.path, "--rank=0")


class Scaling(Case):
    def timed(self, name: str, ranks: int, events: int, seconds: float, energy: int = 1) -> Path:
        text = f'[run]\nevents = {events}\n\n[source]\nenergy = "{energy} GeV"\n'
        text += f'\n[checkpoint]\ninterval = "{ranks} min"\n'
        times = np.linspace(seconds, seconds / 2, ranks)
        datasets = {"input": text, "counters/primaries": events, "timings/solve": times}
        return self.write(name, datasets)

    def test_efficiencies_follow_amdahl(self) -> None:
        # A tenth of the first run is serial.
        for ranks in (1, 2, 16):
            self.timed(f"both/strong-{ranks}.h5", ranks, 1000, 1 + 9 / ranks)
        self.timed("both/repeat-slow.h5", 2, 1000, 50)
        self.timed("both/repeat-fast.h5", 2, 1000, 1)
        self.timed("both/weak.h5", 4, 4400, 22)
        self.timed("both/another-problem.h5", 8, 1000, 1, energy=2)
        strong, weak = scaling.find_studies(scaling.read_runs([self.folder / "both"]))
        assert_allclose(strong.efficiencies, [1, 1 / 1.1, 1 / 2.5])
        assert_allclose(weak.efficiencies, [1, 0.5])
        output = self.command("scaling", self.folder / "both", "-o", self.folder / "scaling.svg")
        self.assertRegex(output, r"(?s)Strong.*16 +1000 +1.562 +40.0%.*Weak.*4 +4400 +22 +50.0%")
        self.assertRegex(output, r"In no study\s+run\s+\S+another-problem.h5\nWrote")

    def test_the_base_need_not_be_one_rank(self) -> None:
        paths = [self.timed("10.h5", 10, 1000, 6), self.timed("12.h5", 12, 1000, 10)]
        (study,) = scaling.find_studies(scaling.read_runs(paths))
        assert_allclose(study.efficiencies, [1, 0.5])

    def test_runs_on_more_threads_are_another_study(self) -> None:
        paths = self.timed("one.h5", 1, 10, 1), self.timed("two.h5", 2, 10, 1)
        with h5py.File(paths[0], "r+") as file:
            file.attrs["threads"] = 2
        self.refuses("differ in threads = 1; threads = 2", "scaling", *paths)

    def test_refuses_runs_that_make_no_study(self) -> None:
        runs = self.timed("a.h5", 1, 10, 1), self.timed("b.h5", 2, 10, 1, energy=2)
        self.refuses('differ in source.energy = "1 GeV"', "scaling", *runs)
        (self.folder / "empty").mkdir()
        self.refuses("holds no results", "scaling", self.folder / "empty")


class BadFiles(Case):
    def test_every_command_gives_the_reason(self) -> None:
        (text := self.folder / "input.toml").write_text('solver = "transport"')
        for path, reason in (
            (self.folder / "absent.h5", "No such file"),
            (text, "is not an HDF5 file"),
            (self.write("foreign.h5", {}, format_version="x"), "is not a Fluence result"),
            (self.write("unknown.h5", {}, solver="other"), "is not a Fluence result"),
            (self.write("newer.h5", {}, format_version=3, solver="other"), "is in format 3"),
        ):
            for command in ("list", "profiles", "scaling", "report"):
                self.refuses(reason, command, path)

    def test_datasets_that_do_not_fit(self) -> None:
        short = {"tallies/depth/edges": [0, 1, 2, 3], "tallies/depth/energy_deposit": [1]}
        self.refuses("is damaged", "profiles", self.write("short.h5", short))
        self.refuses("is damaged", "timings", self.write("nan.h5", {"timings/solve": [np.nan]}))

    def test_absent_data_come_with_a_remedy(self) -> None:
        self.refuses("add tallies.depth", "profiles", self.write("bare.h5", {}))
        self.refuses("add [[tallies.meshes]]", "mesh", self.write("bare.h5", {}))
        steady = self.write("steady.h5", {"history/time": [0]}, solver="radiation")
        self.refuses("it is a steady solve", "history", steady)

    def test_outputs_that_cannot_be_written(self) -> None:
        path = self.write("timed.h5", {"timings/solve": [1]})
        self.refuses("must end in .html", "report", path, "-o", path)
        self.refuses("cannot write", "timings", path, "-o", self.folder / "absent/timings.png")

    def test_the_process_ends_with_status_2_and_one_line(self) -> None:
        command = [sys.executable, "-B", "-m", "fluence_analysis", "list", str(self.folder)]
        done = subprocess.run(command, capture_output=True, text=True)
        message = f"fluence-analysis: cannot read {self.folder}: Is a directory\n"
        self.assertEqual((done.returncode, done.stderr), (2, message))
