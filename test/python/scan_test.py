"""Scans, and the tutorial that makes one."""

import re
import shutil

from cases import FAST, TRANSPORT, Case

import fluence


class Scans(Case):
    def test_a_table_labels_each_point(self) -> None:
        points = fluence.grid({"run.seed": [1, 2], "run.events": [3, 4]})
        scan = fluence.scan(TRANSPORT, points, FAST)
        self.assertEqual(scan["counters/events"].values.tolist(), [3, 4, 3, 4])
        self.same_tallies(scan.results[2], fluence.run(TRANSPORT, FAST | points[2]))
        last = str(scan.table("counters/events")).splitlines()[-1]
        self.assertEqual(last.split(), ["2", "4", "4"])
        self.assertEqual(scan.split("run.events")["events = 4"].columns()["run.seed"], [1, 2])
        self.assertIn("tallies/energy/deposited_error", scan.columns("tallies/energy/deposited"))

    def test_a_scan_resumes_and_notices_a_changed_detector(self) -> None:
        detector = self.folder / "blocks.gdml"
        shutil.copy(TRANSPORT.with_name("blocks.gdml"), detector)
        common = FAST | {"geometry.file": detector}
        runs = self.folder / "runs"
        first = fluence.scan(TRANSPORT, [{"run.seed": 1}], common, folder=runs).results[0]
        written = first.path.stat().st_mtime_ns
        again = fluence.scan(TRANSPORT, [{"run.seed": 2}, {"run.seed": 1}], common, folder=runs)
        self.assertEqual(again.results[1].path, first.path)
        self.assertEqual(first.path.stat().st_mtime_ns, written)

        detector.write_text(detector.read_text() + "<!-- edited -->")
        fluence.scan(TRANSPORT, [{"run.seed": 1}], common, folder=runs)
        self.assertNotEqual(first.path.stat().st_mtime_ns, written)
        self.assertEqual(first.path.with_suffix(".1.h5").stat().st_mtime_ns, written)

    def test_a_stopped_point_continues_from_its_checkpoint(self) -> None:
        def stop(fraction: float) -> None:
            raise KeyboardInterrupt

        for attempt in range(2):
            with self.assertRaises(KeyboardInterrupt), self.assertLogs("fluence") as log:
                points = [{"run.events": 1e9, "tallies": {}}]
                fluence.scan(TRANSPORT, points, FAST, folder=self.folder, progress=stop)
            self.assertEqual("Continuing from" in "".join(log.output), attempt == 1)

    def test_the_calorimeter_tutorial_agrees_with_geant4(self) -> None:
        output = self.follow("tutorial-calorimeter.md", "resolution.py")
        found = [float(term) for term in re.findall(r"gives ([\d.]+)% / √E", output)]
        # Geant4 11.4.2 with FTFP_BERT, from 1500 electrons of 250 MeV in each of the two detectors.
        for expected, term in zip((7.46, 13.52), found, strict=True):
            error = (1 / (2 * 800) + 1 / (2 * 1500)) ** 0.5  # of an rms, in both samples
            self.assertAlmostEqual(term / expected, 1, delta=4 * error)
        self.assertEqual(len(list(self.folder.glob("*.png"))), 2)
