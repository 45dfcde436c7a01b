"""The density of the pixels, and errors that allow for overlapping patches."""
import unittest

import h5py
import numpy as np
from scipy import stats

from pictures import DataTest, pictures, sets
from support import SOURCE

# Continuous values, which are not dequantised.
ITEMS = (pictures(700, 3, 3) + np.random.default_rng(0).uniform(1, 9, (700, 3, 3))) / 265
TRAIN, TEST = ITEMS[:600].reshape(-1, 9), ITEMS[600:].reshape(-1, 9)


def gaussian(train, test):
    return stats.multivariate_normal.logpdf(test, train.mean(0), np.cov(train.T, bias=True))


def less_mean(items):
    return (items - items.mean(1, keepdims=True))[:, :-1]


class PixelLikelihoodTest(DataTest):
    def setUp(self):
        super().setUp()
        np.save(self.path("a.npy"), ITEMS[:600])
        np.save(self.path("b.npy"), ITEMS[600:])

    def gaussian_run(self, name, *options, **settings):
        self.report("train", "--set=model.kind=gaussian", "--iterations=1", "--out", name,
                    *(options or ["--data=a.npy", "--test-data=b.npy", *sets(patch_size=3)]),
                    *sets(**settings))
        return name

    def test_a_gaussian_gives_one_density_under_every_whitening(self):
        choices = {"pca": {"components": 0}, "few": {"components": 3}, "zca": {"whitening": "zca"},
                   "none": {"whitening": "none"}}
        runs = [self.gaussian_run(f"{name}.h5", **chosen) for name, chosen in choices.items()]
        whole = self.gaussian_run("whole.h5", whitening="zca", remove_patch_mean="false")
        *ranked, apart = self.report("compare", *runs, whole)["runs"]
        for run in ranked:
            np.testing.assert_allclose(run["per_item_pixels"],
                                       gaussian(less_mean(TRAIN), less_mean(TEST)), atol=0.01)
            self.assertAlmostEqual(run["gain"]["mean"], 0, delta=0.01)
        self.assertIn("as given", apart["not_ranked"])
        np.testing.assert_allclose(apart["per_item_pixels"], gaussian(TRAIN, TEST), atol=0.01)

    def test_the_tone_curve_has_its_jacobian(self):
        def tone(values):
            return np.log(np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4,
                                   values / 12.92))
        run = self.gaussian_run("run.h5", log="true", srgb_to_linear="true", components=5,
                                remove_patch_mean="false")
        slopes = (tone(TEST + 1e-7) - tone(TEST - 1e-7)) / 2e-7
        np.testing.assert_allclose(self.report("evaluate", run, "--data=b.npy")["per_item_pixels"],
                                   gaussian(tone(TRAIN), tone(TEST)) + np.log(slopes).sum(1),
                                   atol=0.02)

    def test_bits_per_pixel_are_the_entropy_of_noise(self):
        noise = np.random.default_rng(1).normal(128, 8, (300, 300))
        self.save("noise.png", noise.round().astype("u1"))
        run = self.gaussian_run("run.h5", "--data=noise.png", patch_size=3, patches=5000,
                                remove_patch_mean="false")
        self.assertAlmostEqual(self.report("evaluate", run)["bits_per_pixel"],
                               stats.norm.entropy(scale=8) / np.log(2), delta=0.04)

    def test_scaled_patches_have_no_density_of_pixels(self):
        report = self.report("evaluate", self.gaussian_run("run.h5", normalise="norm"))
        self.assertIsNone(report["log_likelihood_pixels"])
        self.assertIn("one norm", report["pixel_density"])

    def test_an_earlier_run_in_a_subspace_is_not_called_exact(self):
        run = self.gaussian_run("run.h5", whitening="none", remove_patch_mean="false")
        with h5py.File(self.folder / run, "r+") as file:
            file["preprocess"].attrs["remove_patch_mean"] = 1
        report = self.report("evaluate", run)
        self.assertFalse(report["settled"])
        self.assertIn("no upper bound", report["verdict"])

    def test_the_error_covers_the_whole_picture(self):
        cat = SOURCE / "resources/photos/cat.jpg"
        run = self.gaussian_run("run.h5", "--data", cat, patches=20000, patch_size=12)
        held_out = self.report("evaluate", run)
        whole = self.report("evaluate", run, "--data", cat, "--count=10000")
        self.assertEqual(held_out["error_over"], "regions")
        self.assertLess(3 * held_out["standard_error_over_patches"], held_out["standard_error"])
        self.assertAlmostEqual(held_out["log_likelihood"], whole["log_likelihood"],
                               delta=2.5 * held_out["standard_error"])


if __name__ == "__main__":
    unittest.main()
