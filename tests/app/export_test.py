"""`sample` and `weights`, read back with NumPy, SciPy, h5py and Pillow, and the Python example."""
import sys
import unittest

import h5py
import numpy as np
import scipy.io
from PIL import Image

from export_support import TrainedRunTest, read_with
from support import SOURCE


class BilinearExportTest(TrainedRunTest):
    settings = ["model.size=20"]

    def sample(self, *options):
        self.report("sample", "run.h5", "--count", 7, "--out", "s.npy", *options)
        return np.load(self.folder / "s.npy")

    def test_samples_are_de_whitened_and_follow_the_seed(self):
        pixels, whitened = self.sample("--seed", 3), self.sample("--seed", 3, "--whitened")
        self.assertEqual((pixels.shape, pixels.dtype), ((7, 8, 8), "float32"))
        expected = whitened @ self.stored("preprocess/dewhiten").T + self.stored("preprocess/mean")
        np.testing.assert_allclose(pixels.reshape(7, 64), expected, atol=1e-5)
        self.assertFalse(np.array_equal(pixels, self.sample("--seed", 4)))

    def test_single_images_hold_the_samples(self):
        pictures = self.sample() - self.stored("preprocess/mean").mean()
        for bits in (8, 16):
            report = self.report(
                "sample", "run.h5", "--count", 7, "--each", "--bits", bits, "--out", "s")
            levels = [np.asarray(Image.open(file)) for file in sorted(self.folder.glob("s/*"))]
            shares = 0.5 + 0.5 * pictures / report["white"]
            np.testing.assert_allclose(levels, shares * (2**bits - 1), atol=0.6)

    def test_a_mosaic_has_whole_pixels(self):
        self.report("sample", "run.h5", "--count", 7, "--zoom", 2, "--out", "s.png")
        mosaic = np.asarray(Image.open(self.folder / "s.png"))
        self.assertEqual(mosaic.shape, (50, 50))
        np.testing.assert_array_equal(mosaic[:16:2, :16:2], mosaic[1:16:2, 1:16:2])
        self.assertGreater(mosaic[:16, :16].std(), 0)

    def test_bad_requests_are_refused_and_leave_nothing(self):
        for hint, *arguments in [
            (".npy", "--out", "s.txt"),
            (".npy", "--whitened", "--out", "s.png"),
            ("--count", "--count", 0, "--out", "s.npy"),
            ("samples", "--count", 10**8, "--out", "s.npy"),
            ("At most", "--count", 10**6, "--each", "--out", "s"),
            ("Cannot write into", "--each", "--out", "run.h5"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(hint, "sample", "run.h5", *arguments)
        self.assert_refused(".npz", "weights", "run.h5", "--out", "run.h5")
        self.assert_nothing_left()

    def test_weights_equal_the_run_files(self):
        self.report("weights", "run.h5", "--out", "w.npz")
        self.report("weights", "run.h5", "--out", "w.mat")
        files = [dict(np.load(self.folder / "w.npz")),
                 scipy.io.loadmat(self.folder / "w.mat", squeeze_me=True)]
        with h5py.File(self.folder / "run.h5", "r") as run:
            groups = {"": run["model"], "preprocess_": run["preprocess"]}
            expected = {prefix + name: value[()] if isinstance(value, h5py.Dataset) else value
                        for prefix, group in groups.items()
                        for name, value in [*group.items(), *group.attrs.items()]}
        self.assertEqual(expected["Phi"].shape, (16, 20))
        for weights in files:
            for name, value in expected.items():
                stored = value.decode() if isinstance(value, bytes) else value
                np.testing.assert_array_equal(weights[name], stored, name)


class McrbmExportTest(TrainedRunTest):
    shape = (8, 8, 3)
    settings = ["data.colour=true", "data.log=true", "data.srgb_to_linear=true",
                "data.normalise=variance", "model.kind=mcrbm", "model.size=16",
                "model.mean_units=9"]

    def test_the_python_example_reproduces_the_features(self):
        self.report("features", "run.h5", "--data", "patches.npy", "--out", "app.npy")
        read_with(sys.executable, SOURCE / "examples/mcrbm_features.py",
                  *(self.folder / name for name in ("run.h5", "patches.npy", "example.npy")))
        features = np.load(self.folder / "app.npy")
        self.assertGreater(features.std(axis=0).min(), 1e-3)
        np.testing.assert_allclose(np.load(self.folder / "example.npy"), features, atol=1e-4)

    def test_colour_samples_have_their_channels_last(self):
        self.report("sample", "run.h5", "--count", 2, "--out", "s.npy", "--threads", 1)
        self.assertEqual(np.load(self.folder / "s.npy").shape, (2, 8, 8, 3))


if __name__ == "__main__":
    unittest.main()
