"""Tests that runs in one folder lose nothing of each other's."""

import argparse
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

import h5py

STORED = Path(__file__).resolve().parents[1] / "formats/1"
# It takes many batches of steps, and writes a checkpoint after each.
SLOW = ("--set=run.events=100", "--set=stepping.track_slots=16", "--set=checkpoint.interval=0 s")


class Folder(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.inputs = {"transport.toml", "radiation.toml", "blocks.gdml", "opacity.csv"}
        for name in self.inputs:
            shutil.copy(STORED / name, self.folder)

    def start(self, *words: str, before: tuple[str, ...] = ()) -> "subprocess.Popen[str]":
        run = subprocess.Popen(
            [*before, PROGRAM, "run", *words],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.addCleanup(lambda: (run.kill(), run.wait()))
        return run

    def end(self, run: "subprocess.Popen[str]", status: int = 0) -> str:
        output, _ = run.communicate()
        self.assertEqual(run.returncode, status, output)
        return output

    def suspended(self, *words: str, before: tuple[str, ...] = ()) -> "subprocess.Popen[str]":
        """A run of transport.toml that stands still, after its first checkpoint."""
        self.inputs.add("after_checkpoint")  # test/app/cues.cpp runs this at that exact point
        (self.folder / "after_checkpoint").write_text("[ $1 != 1 ] || kill -STOP $PPID")
        cued = ("env", f"LD_PRELOAD={CUES}", "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0")
        run = self.start("transport.toml", *SLOW, *words, before=(*before, *cued))
        while ") T " not in Path(f"/proc/{run.pid}/stat").read_text():
            self.assertIsNone(run.poll())
            time.sleep(0.002)
        return run

    def made(self) -> set[str]:
        return {path.name for path in self.folder.iterdir()} - self.inputs

    def setting(self, name: str, key: str) -> str:
        with h5py.File(self.folder / name) as result:
            return re.findall(rf"(?m)^{key} = (.*)", result["input"][()].decode())[0]

    def restarts(self, name: str) -> int:
        with h5py.File(self.folder / name) as result:
            return int(result["provenance/restarts"][()])


class Claims(Folder):
    def test_a_second_run_names_the_first_and_touches_nothing(self) -> None:
        first = self.suspended()
        (self.folder / "link.h5").symlink_to("transport.h5")
        before = {path: path.lstat().st_mtime_ns for path in self.folder.rglob("*")}
        for words in (
            ("transport.toml",),
            ("transport.toml", "--resume", *SLOW),
            ("transport.toml", "-o", "link.h5"),
            ("transport.toml", "-o", "transport"),  # the same checkpoint
            ("radiation.toml", "-o", "transport.hdf5"),  # the same XDMF file
        ):
            self.assertIn(f"process {first.pid} on", self.end(self.start(*words), 2))
        each = (MPIEXEC, "-n", "2", "sh", "-c", '"$@"; echo status $?', "sh")
        output = self.end(self.start("transport.toml", before=each))
        self.assertEqual((output.count("status 2"), output.count("fluence: error")), (2, 1))
        self.assertEqual({p: p.lstat().st_mtime_ns for p in self.folder.rglob("*")}, before)
        first.send_signal(signal.SIGTERM)
        first.send_signal(signal.SIGCONT)
        self.end(first, 3)
        self.assertEqual(self.made(), {"link.h5", "transport.checkpoint"})

    def test_a_killed_run_is_resumed_even_after_another_has_used_its_name(self) -> None:
        first = self.suspended()
        first.kill()
        self.end(first, -signal.SIGKILL)
        self.end(self.start("transport.toml", "--resume", *SLOW[:2], "--set=run.seed=2"))
        self.assertEqual(self.restarts("transport.h5"), 0)
        self.end(self.start("transport.toml", "--resume", *SLOW[:2]))
        self.assertEqual(self.restarts("transport.h5"), 1)
        self.assertEqual(self.setting("transport.1.h5", "seed"), "2")
        self.assertEqual(self.made(), {"transport.h5", "transport.1.h5"})

    def test_a_run_that_lost_its_claim_keeps_both_results(self) -> None:
        job = ("env", "SLURM_JOB_ID=7")
        first = self.suspended(before=(*job, "SLURM_RESTART_COUNT=0"))
        for record in self.folder.glob("*.claim/*"):
            record.write_text(record.read_text().replace("host=", "host=other-"))
        words = ("transport.toml", "--set=run.seed=2")
        self.assertIn("Slurm job 7", self.end(self.start(*words, before=job), 2))
        self.end(self.start(*words, before=(*job, "SLURM_RESTART_COUNT=1")))
        first.send_signal(signal.SIGCONT)
        self.assertIn("-o transport.1.h5", self.end(first))
        self.assertEqual(self.setting("transport.h5", "seed"), "2")
        self.assertEqual(self.setting("transport.1.h5", "seed"), "1")
        self.assertEqual(self.made(), {"transport.h5", "transport.1.h5", "transport.checkpoint.1"})


class EarlierResults(Folder):
    def test_a_scan_loses_nothing_and_a_repeat_adds_nothing(self) -> None:
        for seed in (5, 6, 6, 7):
            output = self.end(self.start("transport.toml", f"--set=run.seed={seed}"))
        self.assertIn("kept as transport.2.h5", output)
        self.assertEqual(
            {name: self.setting(name, "seed") for name in self.made()},
            {"transport.1.h5": "5", "transport.2.h5": "6", "transport.h5": "7"},
        )

    def test_a_named_output_is_replaced(self) -> None:
        for seed in (5, 6):
            self.end(self.start("transport.toml", "-otransport.h5", f"--set=run.seed={seed}"))
        self.assertEqual(self.made(), {"transport.h5"})

    def test_a_file_that_is_no_result_is_kept_and_a_used_name_is_passed_over(self) -> None:
        for name in ("transport.h5", "transport.1.checkpoint"):
            (self.folder / name).write_text(name)
        self.end(self.start("transport.toml"))
        self.assertEqual((self.folder / "transport.2.h5").read_text(), "transport.h5")

    def test_a_changed_table_keeps_the_result_with_its_xdmf_file(self) -> None:
        self.end(self.start("radiation.toml"))
        result = (self.folder / "radiation.h5").read_bytes()
        xdmf = (self.folder / "radiation.xdmf").read_text()
        with (self.folder / "opacity.csv").open("a") as table:
            table.write("\n")
        self.end(self.start("radiation.toml"))
        self.assertEqual((self.folder / "radiation.1.h5").read_bytes(), result)
        self.assertEqual((self.folder / "radiation.xdmf").read_text(), xdmf)
        self.assertEqual(
            (self.folder / "radiation.1.xdmf").read_text(),
            xdmf.replace("radiation.h5", "radiation.1.h5"),
        )

    def test_the_earlier_result_stays_in_place_unless_the_new_one_is_whole(self) -> None:
        self.end(self.start("transport.toml"))
        limit = ("prlimit", "--fsize=10000")
        self.end(self.start("transport.toml", "--set=run.seed=2", before=limit), 1)
        self.assertEqual(self.made(), {"transport.h5"})
        self.assertEqual(self.setting("transport.h5", "seed"), "1")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", type=Path, required=True, help="the program")
    parser.add_argument("--mpiexec", default="mpiexec")
    parser.add_argument("--cues", required=True, help="the library of test/app/cues.cpp")
    options = parser.parse_args()
    PROGRAM, MPIEXEC, CUES = str(options.fluence.resolve()), options.mpiexec, options.cues
    unittest.main(argv=sys.argv[:1])
