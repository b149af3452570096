"""Tests jobscripts/, with stand-ins for Slurm's commands."""

import argparse
import os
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

HERE = Path(__file__).resolve().parent
SCRIPTS = HERE.parents[1] / "jobscripts"
SHOWERS = str(HERE.parents[1] / "inputs/transport/testem3.toml")
STORED = HERE.parent / "formats/1"
LOGIN_MODULES = dict.fromkeys(
    ("MODULEPATH", "MODULEPATH_ROOT", "LOADEDMODULES", "_ModuleTable001_"), "/login"
)
AWKWARD = 'it\'s a "$(touch harm)" *'
STAND_INS = ("sbatch", "srun", "scontrol", "module", "cmake", "nsys", "ncu", "fluence")


def written(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


class Case(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory(prefix="a b'")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        for name in STAND_INS:
            (self.folder / name).symlink_to(HERE / "stand_in.sh")
        self.log = self.folder / "calls"
        # A real `module` is an exported function, which would hide the stand-in.
        foreign = ("SLURM_", "FLUENCE", "BASH_")
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)} | {
            "PATH": f"{self.folder}:{os.environ['PATH']}",
            "CALLS": str(self.log),
            "FLUENCE": "fluence",
            "FLUENCE_SITE": "stanage-a100",
            "SLURM_JOB_ID": "7",
        }

    def script(self, name: str, *words: str, status: int = 0, **variables: str) -> str:
        self.log.write_text("")
        ended = subprocess.run(
            [SCRIPTS / name, *words],
            cwd=self.folder,
            env=self.environment | variables,
            capture_output=True,
            text=True,
        )
        self.assertEqual(ended.returncode, status, ended.stdout + ended.stderr)
        return ended.stdout + ended.stderr

    def calls(self, name: str) -> list[list[str]]:
        lines = [line.split("\0")[:-1] for line in self.log.read_text().splitlines()]
        return [words[1:] for words in lines if words[0] == name]


class Submitting(Case):
    def request(self, *words: str, site: str) -> list[str]:
        """As sbatch reads it: of two values for an option, the later holds."""
        self.script("submit", *words, "run", SHOWERS, FLUENCE_SITE=site)
        (call,) = self.calls("sbatch")
        return list({word.split("=")[0]: word for word in call}.values())

    def test_ranks_fill_as_few_nodes_as_hold_them(self) -> None:
        for site, ranks, expected in (
            ("stanage-a100", 1, "--nodes=1 --gres=gpu:1 --mem=82G --partition=gpu --qos=gpu"),
            ("stanage-a100", 6, "--nodes=2 --gres=gpu:3 --ntasks-per-node=3 --ntasks=6"),
            ("stanage-h100", 8, "--nodes=4 --gres=gpu:2 --mem=164G --partition=gpu-h100"),
            ("cpu", 17, "--nodes=2 --gres=none --ntasks-per-node=9 --ntasks=17"),
        ):
            request = self.request(f"--ranks={ranks}", site=site)
            self.assertEqual([word for word in expected.split() if word not in request], [])

    def test_the_user_overrules_the_site(self) -> None:
        self.assertIn("--partition=own", self.request("--partition=own", site="stanage-h100"))

    def test_the_login_nodes_modules_stay_behind(self) -> None:
        self.script("submit", "run", SHOWERS, **LOGIN_MODULES)
        self.assertEqual((self.folder / "sbatch.modules").read_text(), "")

    def test_the_warning_is_a_tenth_of_the_limit_up_to_15_minutes(self) -> None:
        for limit, seconds in (
            ("10", 60),
            ("08:20", 50),
            ("1:00:00", 360),
            ("0-2", 720),
            ("4-0", 900),
        ):
            self.assertIn(f"--signal=USR1@{seconds}", self.request(f"--time={limit}", site="gpu"))

    def test_a_weak_study_multiplies_its_size(self) -> None:
        for share, tripled in (
            ("run.events=2.5e9", "run.events=7500000000"),
            ("mesh.box.zones=[4, 5, 6]", "mesh.box.zones=[12, 5, 6]"),
        ):
            self.script("submit", "--ranks=1,3", f"--folder={AWKWARD}", "weak", SHOWERS, share)
            output = f"--output={AWKWARD}/weak-testem3-3.h5"
            self.assertEqual(self.calls("sbatch")[1][-4:], [SHOWERS, output, "--set", tripled])
            self.assertTrue((self.folder / AWKWARD).is_dir())

    def test_a_strong_study_keeps_its_size(self) -> None:
        self.script("submit", "strong", SHOWERS, "--set", AWKWARD)
        self.assertEqual([call[-1] for call in self.calls("sbatch")], [AWKWARD] * 4)

    def test_the_name_of_an_input_stays_text(self) -> None:
        (self.folder / (name := f"{AWKWARD}.toml")).touch()
        for job, title in (("run", AWKWARD), ("strong", f"strong-{AWKWARD}-1")):
            self.script("submit", "--ranks=1", job, name)
            self.assertLess({f"--job-name={title}", name}, set(self.calls("sbatch")[0]))
        self.assertFalse((self.folder / "harm").exists())

    def test_bad_requests_submit_nothing(self) -> None:
        for message, *words in (
            ("a positive number", "--ranks=0", "run", SHOWERS),
            ("a list such as", "--ranks=1,x", "strong", SHOWERS),
            ("the time limit is", "--time=soon", "run", SHOWERS),
            ("the time limit is", "--time=0", "run", SHOWERS),
            ("--name=value", "--ranks", "2", "run", SHOWERS),
            ("leave out --array", "--array=0-3", "nsys", SHOWERS),
            ("no job 'walk'", "walk"),
            ("none at 'absent.toml'", "run", "absent.toml"),
            ("the size for one rank", "weak", SHOWERS),
            ("the size for one rank", "weak", SHOWERS, "run.events=-1"),
            ("names its own results", "strong", SHOWERS, "-o", "one.h5"),
        ):
            self.assertIn(message, self.script("submit", *words, status=2))
            self.assertEqual(self.calls("sbatch"), [])
        self.assertIn("export it", self.script("submit", "build", status=2, FLUENCE_SITE=""))
        self.assertIn("no program", self.script("submit", "run", SHOWERS, status=2, FLUENCE="/no"))


class Jobs(Case):
    def setUp(self) -> None:
        super().setUp()
        self.environment |= {
            "FLUENCE_SITE_FILE": str(SCRIPTS / "site.sh"),
            "FLUENCE_JOBSCRIPTS": str(SCRIPTS),
        }

    def test_a_build_loads_the_modules_and_names_the_gpu(self) -> None:
        self.script("build.sbatch", FLUENCE_CHECKOUT=AWKWARD, SLURM_CPUS_PER_TASK="8")
        self.assertIn("CUDA/12.1.1", self.calls("module")[-1])
        configure, build = self.calls("cmake")
        self.assertLess({"-DFLUENCE_GPU=cuda", "-DCMAKE_CUDA_ARCHITECTURES=80"}, set(configure))
        self.assertIn(f"{AWKWARD}/build-stanage-a100", build)

    def test_profilers_wrap_the_run(self) -> None:
        self.script("nsys.sbatch", AWKWARD)
        self.assertEqual(self.calls("nsys")[0][-3:], ["fluence", "run", AWKWARD])
        for action, range_name in (("compton", "run/step/compton"), ("sweep", "sweep")):
            self.script("ncu.sbatch", action, AWKWARD)
            self.assertLess({f"fluence@{range_name}/", AWKWARD}, set(self.calls("ncu")[0]))

    def test_a_job_loads_modules_from_its_own_nodes_tree(self) -> None:
        (self.folder / "profile").write_text(
            'false\n[ "$MODULEPATH_ROOT" ] || export MODULEPATH=/node${MODULEPATH:+:$MODULEPATH}\n'
        )
        site = self.folder / "site.sh"
        site.write_text((SCRIPTS / "site.sh").read_text() + "node_profile=(./profile)\n")
        variables = LOGIN_MODULES | {"FLUENCE_SITE_FILE": str(site)}
        for job in ("build", "run", "nsys", "ncu"):
            self.script(f"{job}.sbatch", "a", **variables)
            self.assertEqual((self.folder / "module.modules").read_text(), "MODULEPATH=/node\n")

    def test_a_run_continues_only_a_checkpoint_of_its_own_problem(self) -> None:
        for suffix in (".toml", ".checkpoint"):
            shutil.copy(STORED / f"transport{suffix}", self.folder)
        shutil.copy(STORED / "blocks.gdml", self.folder)
        for seed, restarts in ((2, 0), (1, 1)):
            self.script("run.sbatch", "transport.toml", f"--set=run.seed={seed}", FLUENCE=PROGRAM)
            with h5py.File(self.folder / "transport.h5") as result:
                self.assertEqual(result["provenance/restarts"][()], restarts)

    def test_each_task_of_an_array_has_its_own_output_and_seed(self) -> None:
        def array(tasks: range, *words: str) -> None:
            jobs = [
                subprocess.Popen(
                    [SCRIPTS / "run.sbatch", STORED / "transport.toml", *words],
                    cwd=self.folder,
                    env=self.environment | {"FLUENCE": PROGRAM, "SLURM_ARRAY_TASK_ID": str(task)},
                    stdout=subprocess.DEVNULL,
                )
                for task in tasks
            ]
            self.assertEqual([job.wait() for job in jobs], [0] * len(tasks))

        array(range(8))
        array(range(8, 9))
        array(range(2), "-o", "own.h5", "--set", "run.seed=2")
        seeds = {}
        for path in self.folder.glob("*.h5"):
            with h5py.File(path) as result:
                seeds[path.name] = int(re.findall(rb"seed = (\d+)", result["input"][()])[0])
        expected = {f"transport-task{task}.h5": (task + 1) * 10**9 + 1 for task in range(9)}
        expected |= {"own-task0.h5": 1_000_000_002, "own-task1.h5": 2_000_000_002}
        self.assertEqual(seeds, expected)

    def test_a_task_of_an_array_requeues_itself_alone(self) -> None:
        array = {"STATUS": "3", "SLURM_ARRAY_JOB_ID": "7", "SLURM_RESTART_COUNT": "1"}
        for task in "012":  # all stop at one point, which is no stall
            self.script("run.sbatch", "a.toml", status=3, SLURM_ARRAY_TASK_ID=task, **array)
            self.assertEqual(self.calls("scontrol"), [["requeue", f"7_{task}"]])

    def test_only_status_3_requeues(self) -> None:
        for status in (0, 1, 2, 3):
            self.script("run.sbatch", "a.toml", status=status, STATUS=str(status))
            self.assertEqual(self.calls("scontrol"), [["requeue", "7"]] * (status == 3))

    def test_a_log_that_cannot_be_written_keeps_the_status(self) -> None:
        (tee := self.folder / "tee").write_text("#!/bin/sh\ncat; exit 1\n")
        tee.chmod(0o755)
        for status in (0, 3):
            self.script("run.sbatch", "a.toml", status=status, STATUS=str(status))

    def test_requeues_end_when_two_in_a_row_get_no_further(self) -> None:
        for attempt, reached in enumerate("112333"):
            variables = {"STATUS": "3", "REACHED": reached, "SLURM_RESTART_COUNT": str(attempt)}
            output = self.script("run.sbatch", "a.toml", status=3, **variables)
            self.assertEqual(len(self.calls("scontrol")), attempt < 5)
        self.assertIn("got no further", output)

    def test_the_program_is_requeued_for_as_long_as_it_advances(self) -> None:
        words = [SHOWERS, "-o", f"{AWKWARD}.h5", "--set=checkpoint.interval=0 s"]
        words += [
            "--set=run.events=200",
            "--set=source.energy=100 MeV",
            "--set=stepping.track_slots=16",
        ]
        checkpoint = self.folder / f"{AWKWARD}.checkpoint"
        for attempt in range(3):
            variables = {"FLUENCE": PROGRAM, "SLURM_RESTART_COUNT": str(attempt)}
            seen = {written(checkpoint)}
            with subprocess.Popen(
                [SCRIPTS / "run.sbatch", *words],
                cwd=self.folder,
                env=self.environment | variables,
                stdout=subprocess.PIPE,
                # As some launchers leave it.
                preexec_fn=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1]),
            ) as job:
                # An attempt's first checkpoint comes before its first step.
                while len(seen) < 6 and job.poll() is None:
                    seen.add(written(checkpoint))
                    time.sleep(0.002)
                os.kill(int((self.folder / "rank.pid").read_text()), signal.SIGUSR1)
                output, _ = job.communicate()
            requeues = len(self.calls("scontrol"))
            self.assertEqual((job.returncode, requeues), (3, attempt + 1), output)
        self.script("run.sbatch", *words, "--set=checkpoint.interval=never", FLUENCE=PROGRAM)
        with h5py.File(self.folder / f"{AWKWARD}.h5") as result:
            self.assertEqual(result["provenance/restarts"][()], 3)
            self.assertEqual(result["counters/primaries"][()], 200)
        self.assertEqual([*self.folder.glob("*.checkpoint*"), *self.folder.glob("*.attempts")], [])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fluence", type=Path, required=True, help="the program")
    PROGRAM = str(parser.parse_args().fluence.resolve())
    unittest.main(argv=sys.argv[:1])
