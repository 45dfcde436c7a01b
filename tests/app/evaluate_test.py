"""`evaluate` and `compare`, on models written by hand as another program would."""
import csv
import itertools
import unittest

import h5py
import numpy as np
from scipy import special, stats

from support import ProgramTest


class EvaluateTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.random = np.random.default_rng(0)
        self.data = self.random.normal(size=(40, 4)).astype(np.float32)
        np.save(self.folder / "data.npy", self.data)

    def write_model(self, name, kind, attributes=None, **arrays):
        with h5py.File(self.folder / name, "w") as file:
            file.attrs.update(format="patchscope-run", format_version=1)
            model = file.create_group("model")
            model.attrs.update(kind=kind, **(attributes or {}))
            model.update(arrays)
        return name

    def gaussian(self, name, variance):
        return self.write_model(name, "gaussian", mean=np.zeros(4), covariance=variance * np.eye(4))

    def test_a_complete_product_of_t_is_exact(self):
        w, alpha = self.random.normal(size=(4, 4)), np.array([0.7, 1, 2, 5])
        model = self.write_model("t.h5", "student", W=w, alpha=alpha)
        report = self.report("evaluate", model, "--data", "data.npy")
        freedom = 2 * alpha - 1
        expected = stats.t.logpdf(self.data @ w, freedom, scale=freedom ** -0.5).sum(1)
        expected += np.linalg.slogdet(w)[1]
        np.testing.assert_allclose(report["per_item"], expected, atol=1e-3)
        self.assertAlmostEqual(report["standard_error"], stats.sem(expected), places=3)
        self.assertEqual((report["exact"], report["bias"]), (True, "none"))
        bits = self.report("evaluate", model, "--data", "data.npy", "--units", "bits")
        self.assertAlmostEqual(bits["log_likelihood"], expected.mean() / 4 / np.log(2), places=3)

    def test_a_gaussian_rbm_is_annealed_to_the_sum_over_its_states(self):
        w, bm, bv = self.random.normal(size=(4, 5)), self.random.normal(size=5), np.full(4, 0.3)
        model = self.write_model("g.h5", "grbm", {"sigma": 0.9}, W=w, bm=bm, bv=bv)
        states = np.array(list(itertools.product([0, 1], repeat=5)))
        means = 0.81 * (states @ w.T + bv)
        shares = special.log_softmax(states @ bm + (means ** 2).sum(1) / (2 * 0.81))
        parts = stats.norm.logpdf(self.data[:, None], means, 0.9).sum(2)
        expected = special.logsumexp(parts + shares, axis=1)
        report = self.report("evaluate", model, "--data", "data.npy")
        np.testing.assert_allclose(report["per_item"], expected, atol=0.1)
        self.assertTrue(report["settled"] and report["cross_check"]["agrees"])
        self.assertEqual(report["bias"], "overstates")
        self.assertLess(0, report["estimator_error"])
        self.assertLess(1, report["effective_sample_size"])

    def test_compare_ranks_by_paired_differences(self):
        runs = self.gaussian("=wide.h5", 4), self.gaussian("unit.h5", 1)
        report = self.report("compare", *runs, "--data", "data.npy", "--out", "table.csv")
        gains = (stats.norm.logpdf(self.data) - stats.norm.logpdf(self.data, scale=2)).sum(1)
        best = report["runs"][0]
        self.assertEqual((best["file"], best["rank"]), ("unit.h5", 1))
        self.assertAlmostEqual(best["gain"]["mean"], gains.mean(), places=3)
        self.assertAlmostEqual(best["gain"]["standard_error"], stats.sem(gains), places=3)
        with open(self.folder / "table.csv", encoding="utf-8-sig") as table:
            rows = list(csv.reader(table))
        self.assertEqual(rows[1][1], "unit.h5")
        self.assertFalse(rows[2][1].startswith("="))

    def test_runs_on_other_data_are_not_ranked(self):
        for name in "ab":
            np.save(self.folder / f"{name}.npy", self.random.uniform(size=(300, 4, 4)))
            self.report("train", "--data", f"{name}.npy", "--set", "model.kind=gaussian",
                        "--set", "data.patch_size=4", "--set", "data.components=6",
                        "--iterations", 1, "--out", f"{name}.h5")
        runs = self.report("compare", "a.h5", "b.h5")["runs"]
        self.assertEqual([run["rank"] for run in runs], [None, None])
        self.assertIn("different held-out patches", runs[1]["not_ranked"])

    def test_bad_input_is_refused(self):
        model = self.gaussian("unit.h5", 1)
        self.assert_refused("--data", "evaluate", model)
        self.assert_refused("--reference", "compare", model, "--reference", 2)
        self.assert_refused(".csv", "compare", model, "--out", "table.pdf")
        self.assert_refused("positive definite", "evaluate", self.gaussian("bad.h5", -1))


if __name__ == "__main__":
    unittest.main()
