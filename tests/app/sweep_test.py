"""Studies: `sweep`, pooling in `compare`, and `--preprocess-from`."""
import csv
import json
import shutil
import signal
import time
import unittest

import h5py
import numpy as np
from scipy import stats

from export_support import textured_patches
from support import ProgramTest

SMALL = ["--set", "data.patch_size=4", "--set", "data.components=6", "--set", "data.held_out=20",
         "--threads", 1]
QUICK = [*SMALL, "--iterations", 5, "--effort", 0.2]


class SweepTest(ProgramTest):
    def setUp(self):
        super().setUp()
        np.save(self.folder / "a.npy", textured_patches(400, (4, 4)))
        np.save(self.folder / "b.npy", textured_patches(400, (4, 4), seed=1) // 2)

    def sweep(self, *arguments):
        return self.report("sweep", *QUICK, "--out", "study", *arguments)

    def stored(self, file, name):
        with h5py.File(self.folder / file) as run:
            return run[name][()]

    def rows(self, file):
        with open(self.folder / file, encoding="utf-8") as table:
            return list(csv.DictReader(table))

    def test_conditions_are_pooled_over_ordinary_runs(self):
        conditions = self.sweep("--data", "a.npy", "--vary", "model.size=4,6", "--vary",
                                "model.prior=laplace,lognormal", "--seeds", 2)["conditions"]
        self.assertEqual([c["settings"] for c in conditions],
                         [{"model.size": size, "model.prior": prior}
                          for size in (4, 6) for prior in ("laplace", "lognormal")])
        means = [[self.stored(file, "evaluation/per_item").mean() for file in condition["runs"]]
                 for condition in conditions]
        for condition, seeds, row in zip(conditions, means, self.rows("study/conditions.csv")):
            self.assertAlmostEqual(condition["mean"], np.mean(seeds))
            self.assertAlmostEqual(condition["deviation"], np.std(seeds, ddof=1))
            self.assertAlmostEqual(float(row["log_likelihood_mean"]), condition["mean"])
        gain = conditions[3]["gain"]
        self.assertAlmostEqual(gain["mean"], np.mean(means[3]) - np.mean(means[0]))
        self.assertGreater(gain["standard_error"], np.hypot(*stats.sem(means, axis=1)[[0, 3]]))

        self.report("train", "--data", "a.npy", *SMALL, "--iterations", 5, "--seed", 1, "--set",
                    "model.size=6", "--set", "model.prior=lognormal", "--out", "alone.h5")
        np.testing.assert_array_equal(self.stored("alone.h5", "model/Phi"),
                                      self.stored(conditions[3]["runs"][1], "model/Phi"))

    def test_a_stopped_study_goes_on_where_it_was(self):
        design = ["sweep", "--data", "a.npy", *SMALL, "--iterations", 1500, "--effort", 0.2,
                  "--set", "train.batch_size=64", "--seeds", 1]
        process = self.start(*design, "--out", "study", "--autosave", 0.01, "--json")
        file = "study/bilinear_seed0.h5"
        while not (self.folder / file).exists():
            self.assertIsNone(process.poll())
            time.sleep(0.002)
        process.send_signal(signal.SIGTERM)
        output, _ = process.communicate()
        self.assertEqual(process.returncode, 143)
        self.assertEqual(json.loads(output)["conditions"][0]["states"], ["unfinished"])
        self.assertTrue(self.report("sweep", "--resume", "study", "--threads", 1)["complete"])
        self.report(*design, "--out", "whole")
        np.testing.assert_array_equal(self.stored(file, "model/Phi"),
                                      self.stored("whole/bilinear_seed0.h5", "model/Phi"))

    def test_a_failed_run_is_reported_and_tried_again(self):
        (self.folder / "later").mkdir()
        status, output, _ = self.call("sweep", *QUICK, "--vary", "data=a.npy,later", "--seeds", 1,
                                      "--out", "study")
        self.assertEqual(status, 1)
        self.assertIn("later_seed0 failed", output)
        self.assertIn("1 of 2 runs finished, 1 failed", output)
        shutil.copy(self.folder / "b.npy", self.folder / "later")
        self.assertTrue(self.report("sweep", "--resume", "study")["complete"])
        self.assertEqual(list(self.folder.glob("study/*.failed")), [])

    def test_a_study_can_grow_but_is_never_replaced_unasked(self):
        self.assertEqual(self.call("sweep", "--data", "a.npy", "--out", "study")[0], 1)
        self.sweep("--data", "a.npy", "--vary", "model.size=4", "--seeds", 1)
        first = self.folder / "study/size-4_seed0.h5"
        written = first.stat().st_mtime_ns
        self.sweep("--data", "a.npy", "--vary", "model.size=4,6", "--seeds", 2)
        self.assertEqual(len(self.rows("study/runs.csv")), 4)
        other = ["--data", "a.npy", "--vary", "model.size=5", "--seeds", 2]
        self.assert_refused("another study", "sweep", *QUICK, "--out", "study", *other)
        self.assertEqual(first.stat().st_mtime_ns, written)
        self.sweep(*other, "--overwrite")
        self.assertFalse(first.exists())

    def test_two_image_sets_share_a_whitening_and_score_each_other(self):
        report = self.sweep("--vary", "data=a.npy,b.npy", "--seeds", 2, "--match", "--cross")
        a, b = (condition["runs"] for condition in report["conditions"])
        np.testing.assert_array_equal(self.stored(a[0], "preprocess/whiten"),
                                      self.stored(b[1], "preprocess/whiten"))
        self.assertEqual([c["gain"] for c in report["conditions"]], [None, None])
        cross = {(cell["model"], cell["data"]): cell["mean"] for cell in report["cross"]}
        self.assertEqual(len(cross), 4)
        self.assertAlmostEqual(cross["b.npy", "b.npy"], report["conditions"][1]["mean"], delta=0.3)
        self.assertEqual({(m["first"], m["second"], len(m["values"]))
                          for m in report["matches"] if m["matched"] == "filters"},
                         {("a.npy", "a.npy", 1), ("b.npy", "b.npy", 1), ("a.npy", "b.npy", 2)})

    def test_accuracy_is_pooled_for_labelled_data(self):
        np.save(self.folder / "a.labels.npy", np.arange(400) % 2)
        report = self.sweep("--data", "a.npy", "--seeds", 2, "--classify", "logistic", "--labels",
                            40, "--set", "model.kind=grbm")
        self.assertEqual(len(report["conditions"][0]["scores"]["accuracy"]["values"]), 2)

    def test_a_run_takes_anothers_preprocessing_at_its_own_scale(self):
        gaussian = ["train", "--set", "model.kind=gaussian"]
        self.report(*gaussian, *SMALL, "--data", "a.npy", "--out", "a.h5")
        np.save(self.folder / "floats.npy", np.load(self.folder / "b.npy").astype(np.float32))
        for name in "b", "floats":
            self.report(*gaussian, "--data", f"{name}.npy", "--preprocess-from", "a.h5", "--out",
                        f"{name}.h5")
            np.testing.assert_array_equal(self.stored("a.h5", "preprocess/whiten"),
                                          self.stored(f"{name}.h5", "preprocess/whiten"))
            # The second set has half the contrast.
            self.assertAlmostEqual(self.stored(f"{name}.h5", "data/training").std(), 0.5, delta=0.1)
        self.report("train", "--resume", "floats.h5", "--iterations", 1)
        self.assert_refused("data.components cannot be set", *gaussian, "--data", "b.npy", "--set",
                            "data.components=5", "--preprocess-from", "a.h5", "--out", "c.h5")

    def test_compare_pools_seeds_and_uses_the_runs_names(self):
        for seed in 0, 1:
            self.report("train", "--data", "a.npy", *SMALL, "--iterations", 5, "--seed", seed,
                        "--name", f"Mine {seed}", "--out", f"{seed}.h5")
        arguments = ["compare", "0.h5", "1.h5", "--effort", 0.2]
        report = self.report(*arguments, "--out", "table.csv")
        self.assertEqual([(c["name"], c["runs"]) for c in report["conditions"]],
                         [("Mine", ["0.h5", "1.h5"])])
        for run, row in zip(report["runs"], self.rows("table.csv")):
            self.assertEqual(row["run"], run["name"])
            self.assertAlmostEqual(float(row["log_likelihood"]), run["log_likelihood"], places=5)
        self.assertNotIn("Rank", self.call(*arguments)[1])

    def test_a_bad_design_is_refused_before_anything_is_made(self):
        for hint, arguments in {
            "KEY=A,B,C": ["--vary", "model.size"],
            "nearest is model.size": ["--vary", "model.sise=4,6"],
            "twice": ["--vary", "model.sigma=0.1,0.10"],
            "missing": ["--vary", "model.size=4,"],
            "number of seeds": ["--vary", "train.seed=1,2"],
            "1000 runs": ["--vary", "model.size=4,6", "--seeds", 600],
            "no file or folder": ["--vary", "data=a.npy,gone.npy"],
            "among the data": ["--data", "."],
            "--slurm": ["--sbatch=--time=5"],
        }.items():
            self.assert_refused(hint, "sweep", "--out", "study", *arguments)
        self.assertFalse((self.folder / "study").exists())
        self.assert_refused("no study", "sweep", "--resume", ".")


if __name__ == "__main__":
    unittest.main()
