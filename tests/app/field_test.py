"""A field on the command line: samples of any size, inpainting, and what it refuses."""
import unittest

import h5py
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from scipy import io, ndimage

from support import ProgramTest

SMALL = ["--set", "data.patch_size=16", "--set", "data.patches=200", "--set", "model.filter_size=5",
         "--set", "model.mean_units=6", "--set", "model.size=4"]


class FieldTest(ProgramTest):
    def train(self, colour=False):
        """On blurred noise with a mean of 120 and a deviation of 20, which it returns."""
        noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=(96, 96)), 1.5)
        picture = 120 + 20 * (noise - noise.mean()) / noise.std()
        if colour:
            picture = np.dstack([picture + 40, picture, picture / 2])
        picture = picture.round().astype(np.uint8)
        Image.fromarray(picture).save(self.folder / "picture.png")
        self.report("train", "--preset", "texture", "--data", "picture.png", *SMALL, "--set",
                    f"data.colour={colour}", "--iterations", 100, "--out", "run.h5")
        return picture

    def sample(self, *options):
        self.report("sample", "run.h5", "--effort", 0.2, *options, "--out", "samples.npy")
        return np.load(self.folder / "samples.npy")

    def filled(self, mask, *options):
        Image.fromarray(mask).save(self.folder / "mask.png")
        self.report("restore", "run.h5", "--data", "picture.png", "--mask", "mask.png", "--effort",
                    0.2, *options, "--out", "filled.png")
        return np.asarray(Image.open(self.folder / "filled.png")).astype(float)

    def test_samples_have_any_size_and_the_units_of_the_data_and_can_tile(self):
        self.train()
        samples = self.sample("--size", 301, 47, "--count", 3)
        self.assertEqual(samples.shape, (3, 301, 47))
        assert_allclose([samples.mean(), samples.std()], [120, 20], atol=4)
        assert_allclose(samples[:, :, [0, -1]].std(), samples.std(), rtol=0.15)
        assert_array_equal(self.sample("--size", 301, 47, "--threads", 1), samples[:1])

        def step_at_seam(images):
            return (images[..., 0] - images[..., -1]).std() / np.diff(images).std()

        self.assertGreater(step_at_seam(samples), 2)
        wrapped = self.sample("--size", 301, 47, "--count", 3, "--wrap")
        self.assertAlmostEqual(step_at_seam(wrapped), 1, delta=0.15)
        self.report("sample", "run.h5", "--size", 20, 30, "--out", "one.png")
        with Image.open(self.folder / "one.png") as image:
            self.assertEqual(image.size, (30, 20))

    def test_a_hole_gets_texture_that_joins_its_rim_and_differs_by_seed(self):
        picture = self.train()
        hole = np.zeros(picture.shape, bool)
        hole[20:70, 10:40] = hole[:6, 88:] = True
        first, second = self.filled(hole), self.filled(hole, "--seed", 1)
        assert_array_equal(first[~hole], picture[~hole])
        assert_allclose(first[hole].std(), 20, rtol=0.35)
        self.assertGreater((first - second)[hole].std(), 12)
        across_rim = first[20:70, [10, 39]] - first[20:70, [9, 40]]
        self.assertLess(across_rim.std(), 1.5 * np.diff(picture.astype(float)).std())

    def test_colour_is_kept_and_the_weights_have_their_axes(self):
        self.train(colour=True)
        sample = self.sample("--size", 90, 80)
        self.assertEqual(sample.shape, (1, 90, 80, 3))
        assert_allclose(sample.mean((0, 1, 2)), [160, 120, 60], atol=5)
        self.assertGreater(np.corrcoef(sample.reshape(-1, 3).T).min(), 0.9)
        with h5py.File(self.folder / "run.h5") as run:
            filters = run["model/W"][()]
        self.assertEqual(filters.shape, (6, 5, 5, 3))
        for name, load in {"weights.npz": np.load, "weights.mat": io.loadmat}.items():
            self.report("weights", "run.h5", "--out", name)
            assert_array_equal(load(self.folder / name)["W"], filters)

    def test_what_cannot_be_done_is_refused_with_the_reason(self):
        self.train()
        Image.new("L", (4, 30), 255).save(self.folder / "narrow.png")
        Image.new("L", (96, 96), 255).save(self.folder / "all.png")
        Image.fromarray(np.eye(30, 4, dtype=bool)).save(self.folder / "few.png")
        self.report("train", "--preset", "recovery", "--set", "data.patches=300", "--iterations", 1,
                    "--out", "patches.h5")
        sample, restore = ["sample", "run.h5", "--size"], ["restore", "run.h5", "--data"]
        for hint, command in [
            ("smaller than the model's filters", [*sample, 4, 30]),
            ("smaller than the model's filters", [*restore, "narrow.png", "--mask", "few.png"]),
            ("covers the whole image", [*restore, "picture.png", "--mask", "all.png"]),
            ("GiB of memory", [*sample, 10**6, 10**6]),
            ("GiB of memory", [*sample, 1000, 1000, "--count", 10**6]),
            ("a height and a width", [*sample, 64]),
            ("--mask", [*restore, "picture.png"]),
            ("only patches of its own size", ["sample", "patches.h5", "--size", 64, 64]),
            ("no features", ["features", "run.h5", "--data", "picture.png"]),
        ]:
            with self.subTest(command):
                self.assert_refused(hint, *command, "--out", "out.npy")
                self.assertFalse((self.folder / "out.npy").exists())
        self.assert_refused("no likelihood", "evaluate", "run.h5")
        train = ["train", "--preset", "texture", "--out", "new.h5"]
        self.assert_refused("smaller than the filters", *train, "--set", "data.patch_size=8")
        self.assert_refused("too small for a patch", *train, "--data", "few.png")


if __name__ == "__main__":
    unittest.main()
