"""`sweep --slurm` against a real Slurm. It takes a minute or two.

PATCHSCOPE=build/release/bin/patchscope tests/cluster/with_slurm \\
    /usr/bin/python3 tests/cluster/slurm_check.py
"""
import csv
import subprocess
import sys
import time
import unittest
from pathlib import Path
from typing import Callable

import h5py
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "app"))
from support import ProgramTest  # noqa: E402

SMALL = ["--preset", "recovery", "--set", "data.patches=500", "--set", "data.held_out=20",
         "--effort", 1]
AWKWARD = "it's a $tudy 100%j"


def slurm(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class SlurmCheck(ProgramTest):
    def wait_until(self, condition: Callable[[], bool], seconds: float = 240) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.2)

    def wait_for_empty_queue(self) -> None:
        self.wait_until(lambda: not slurm("squeue", "--noheader"))

    def filters(self, file: str) -> np.ndarray:
        with h5py.File(self.folder / file) as run:
            return run["model/Phi"][()]

    def test_an_array_gives_what_a_local_study_gives(self) -> None:
        design = ["sweep", *SMALL, "--vary", "model.sigma=0.1,0.2", "--seeds", 2,
                  "--iterations", 20]
        there = self.report(*design, "--out", AWKWARD, "--slurm", "--at-once", 2,
                            "--sbatch=--comment=two words")
        here = self.report(*design, "--out", "local", "--threads", 1)
        self.assertIn("Comment=two words", slurm("scontrol", "show", "job", there["slurm_job"]))
        self.assertTrue(there["complete"])
        for a, b in zip(there["conditions"], here["conditions"]):
            self.assertEqual((a["mean"], a["deviation"]), (b["mean"], b["deviation"]))

    def test_the_tasks_collect_the_results_with_nobody_waiting(self) -> None:
        self.report("sweep", *SMALL, "--seeds", 3, "--iterations", 5, "--out", "study", "--slurm",
                    "--no-wait")
        self.wait_for_empty_queue()
        with open(self.folder / "study/conditions.csv") as table:
            self.assertEqual(next(csv.DictReader(table))["seeds"], "3")

    def test_a_cancelled_job_goes_on_where_it_was(self) -> None:
        design = ["sweep", *SMALL, "--seeds", 1, "--iterations", 3000]
        job = self.report(*design, "--out", "study", "--slurm", "--no-wait", "--autosave", 0.1)
        file = job["conditions"][0]["runs"][0]
        self.wait_until((self.folder / file).exists)
        slurm("scancel", job["slurm_job"])
        self.wait_for_empty_queue()
        status = self.report("sweep", "--resume", "study", "--status")
        self.assertEqual(status["conditions"][0]["states"], ["unfinished"])
        self.assertTrue(self.report("sweep", "--resume", "study", "--slurm")["complete"])
        whole = self.report(*design, "--out", "local", "--threads", 1)["conditions"][0]["runs"][0]
        np.testing.assert_array_equal(self.filters(file), self.filters(whole))

    def test_a_task_that_nears_its_time_limit_is_queued_again(self) -> None:
        # Slurm looks every 30 s, so it warns a job of one minute within its first 30 s.
        job = self.report("sweep", *SMALL, "--seeds", 1, "--seconds", 35, "--out", "study",
                          "--slurm", "--no-wait", "--sbatch=--time=1",
                          "--sbatch=--signal=B:USR1@25")
        task = job["slurm_job"] + "_0"
        self.wait_until(lambda: "Restarts=1" in slurm("scontrol", "show", "job", task))
        self.wait_until(lambda: slurm("squeue", "--noheader", "--format=%T") == "PENDING")
        # Slurm holds a requeued job for two minutes, which the check cuts short. The node refuses
        # a job that starts within the second in which it was stopped.
        time.sleep(2)
        slurm("scontrol", "update", f"job={task}", "TimeLimit=10", "StartTime=now")
        done = self.report("sweep", "--resume", "study", "--slurm")
        self.assertEqual((done["complete"], done["slurm_job"]), (True, job["slurm_job"]))
        with h5py.File(self.folder / done["conditions"][0]["runs"][0]) as run:
            self.assertAlmostEqual(run.attrs["seconds"], 35, delta=1)

    def test_a_failed_task_is_reported(self) -> None:
        (self.folder / "empty").mkdir()
        status, output, _ = self.call("sweep", "--data", "empty", "--seeds", 1, "--out", "study",
                                      "--slurm")
        self.assertEqual(status, 1)
        self.assertIn("bilinear_seed0 failed", output)

    def test_what_sbatch_refuses_is_passed_on(self) -> None:
        self.assert_refused("nvalid partition", "sweep", *SMALL, "--out", "study", "--slurm",
                            "--sbatch=--partition=none")


if __name__ == "__main__":
    unittest.main()
