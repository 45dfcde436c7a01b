"""features, stack, classify and restore, on Fashion-MNIST and on made images."""
import gzip
import unittest
from pathlib import Path

import h5py
import numpy as np
import scipy.io
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from support import SOURCE, ProgramTest

FASHION = Path("/usr/share/datasets/fashion-mnist")
CLOTHES = FASHION / "t10k-images-idx3-ubyte.gz"


def idx(path, header):
    return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)


class ApplyTest(ProgramTest):
    def train(self, *settings, data=CLOTHES, iterations=60):
        choices = [word for setting in settings for word in ("--set", setting)]
        self.report("train", "--data", data, *choices, "--set", "data.patches=3000",
                    "--iterations", iterations, "--overwrite", "--out", "run.h5")

    def train_small_mcrbm(self, *settings, **options):
        self.train("data.patch_size=8", "data.components=20", "model.kind=mcrbm", "model.size=20",
                   "model.mean_units=10", *settings, **options)

    def features(self, *arguments):
        self.report("features", "run.h5", "--data", *arguments, "--out", "out.npy")
        return np.load(self.folder / "out.npy")

    def test_features_of_a_grid_and_its_pools(self):
        self.train_small_mcrbm(iterations=5)
        # 6 × 6 patches each, and enough of them that a batch ends inside an image.
        images = idx(CLOTHES, 16).reshape(-1, 28, 28)[:150]
        np.save(self.folder / "images.npy", images)
        np.save(self.folder / "images.labels.npy", np.arange(150) % 3 * 5)
        grid = self.features("images.npy")
        self.assertEqual((grid.shape, grid.dtype), ((150, 6 * 6 * 30), np.float32))
        np.testing.assert_equal(np.load(self.folder / "out.labels.npy"), np.arange(150) % 3 * 5)

        grid = grid.reshape(150, 6, 6, 30)
        np.save(self.folder / "patches.npy", images[:, 4:12, 8:16].astype(float))
        np.testing.assert_allclose(self.features("patches.npy"), grid[:, 1, 2], atol=1e-5)
        self.assertFalse((self.folder / "out.labels.npy").exists())
        np.testing.assert_equal(self.features("images.npy", "--per-patch"), grid.reshape(-1, 30))
        for pooling in ("mean", "max"):
            cells = getattr(grid.reshape(150, 2, 3, 2, 3, 30), pooling)(axis=(2, 4))
            pooled = self.features("images.npy", "--pool", 2, "--pooling", pooling)
            np.testing.assert_allclose(pooled, cells.reshape(150, -1), atol=1e-5)

        Image.new("L", (40, 30)).save(self.folder / "other.png")
        self.assert_refused("--pool", "features", "run.h5", "--data", "images.npy", "other.png",
                            "--out", "out.npy")
        np.testing.assert_equal(np.load(self.folder / "out.npy"), pooled)

    def test_features_depend_on_the_image_alone(self):
        images = idx(CLOTHES, 16).reshape(-1, 28, 28)[:150]
        chosen = np.random.default_rng(0).permutation(150)[:77]
        np.save(self.folder / "all.npy", images)
        np.save(self.folder / "some.npy", images[chosen])
        np.save(self.folder / "one.npy", images[[149]])
        for model in (["model.prior=exponential", "model.size=24"], ["model.size=12"],
                      ["model.kind=linear", "model.size=24"]):
            self.train("data.patch_size=28", "data.components=16", *model, iterations=10)
            for flags in ([], ["--mode"], ["--variational"], ["--rectified"]):
                with self.subTest(model=model, flags=flags):
                    whole = self.features("all.npy", *flags)
                    for name, rows in (("some.npy", chosen), ("one.npy", [149])):
                        part = self.features(name, *flags, "--threads", 1)
                        np.testing.assert_allclose(part, whole[rows], atol=1e-5)

    def test_the_default_is_the_posterior_mean(self):
        self.train("data.patch_size=28", "data.components=8", iterations=10)
        np.save(self.folder / "images.npy", idx(CLOTHES, 16).reshape(-1, 28, 28)[:20])
        default = self.features("images.npy")
        np.testing.assert_equal(self.features("images.npy", "--mean"), default)
        self.assertGreater(np.abs(self.features("images.npy", "--mode") - default).max(), 0.1)
        unit = default / np.linalg.norm(default, axis=1, keepdims=True)
        np.testing.assert_allclose(self.features("images.npy", "--scaling", "unit"), unit,
                                   atol=1e-6)
        for flags in (["--mean", "--mode"], ["--threshold", 1], ["--sigma", 1]):
            self.assert_refused(flags[0], "features", "run.h5", "--data", "images.npy", *flags,
                                "--out", "out.npy")

    def test_a_larger_assumed_noise_shrinks_the_variational_coefficients(self):
        self.train("data.patch_size=28", "data.components=8", "features.encoding=variational",
                   "features.sigma=2", iterations=10)
        np.save(self.folder / "images.npy", idx(CLOTHES, 16).reshape(-1, 28, 28)[:20])
        shrunk, own = self.features("images.npy"), self.features("images.npy", "--sigma", 0)
        self.assertEqual(shrunk.shape, (20, 3 * 8))
        np.testing.assert_equal(own[:, :8] * own[:, 8:16], 0)
        self.assertLess(shrunk[:, :16].sum(), 0.7 * own[:, :16].sum())
        self.train("data.patch_size=28", "data.components=8", "model.kind=ica", iterations=1)
        self.assert_refused("variational", "features", "run.h5", "--data", "images.npy",
                            "--variational", "--out", "out.npy")

    def test_a_run_brings_its_own_rectified_and_pooled_features(self):
        self.train("data.patch_size=7", "data.components=12", "model.kind=linear", "model.size=18",
                   "features.encoding=rectified", "features.threshold=0.5", "features.stride=1",
                   "features.pool=3", "features.pooling=smooth", "features.scaling=root",
                   iterations=5)
        images = idx(CLOTHES, 16).reshape(-1, 28, 28)[:20]
        np.save(self.folder / "images.npy", images)
        with h5py.File(self.folder / "run.h5") as file:
            phi, whiten, mean = (file[name][()] for name in
                                 ("model/Phi", "preprocess/whiten", "preprocess/mean"))
        patches = sliding_window_view(images / 255, (7, 7), (1, 2)).reshape(20, 22, 22, 49)
        x = (patches - patches.mean(-1, keepdims=True) - mean) @ whiten.T
        contrast = np.sqrt(np.mean(x**2, -1, keepdims=True) + 0.1)
        y = x @ (phi / np.linalg.norm(phi, axis=0)) / contrast
        codes = np.maximum(np.concatenate([y, -y], -1) - 0.5, 0)
        np.testing.assert_allclose(self.features("images.npy", "--pool", 0, "--scaling", "none"),
                                   codes.reshape(20, -1), atol=1e-4)

        tents = np.maximum(1 - np.abs((np.arange(22)[:, None] + 0.5) * 3 / 22 - [0.5, 1.5, 2.5]), 0)
        tents /= tents.sum(0)
        pooled = np.einsum("nijf,iy,jx->nyxf", codes, tents, tents, optimize=True).reshape(20, -1)
        np.testing.assert_allclose(self.features("images.npy") ** 2,
                                   pooled / pooled.sum(1, keepdims=True), atol=1e-6)
        labels = ["classify", "run.h5", "--labels", 200, "--test-images", 200]
        result = self.report(*labels)
        self.assertEqual(result["features"], 3 * 3 * 36)
        self.assertGreater(result["accuracy"], 0.6)
        self.report("stack", "run.h5", "--data", "images.npy", "--layers", 4, "--epochs", 1)
        self.assertEqual(self.features("images.npy", "--layer", 1).shape, (20, 4))

    def test_a_stack_of_version_0_1_keeps_its_modes(self):
        self.train("data.patch_size=28", "data.components=8", iterations=10)
        np.save(self.folder / "images.npy", idx(CLOTHES, 16).reshape(-1, 28, 28)[:40])
        self.report("stack", "run.h5", "--data", "images.npy", "--layers", 4, "--mode")
        expected = self.features("images.npy", "--layer", 1)
        with h5py.File(self.folder / "run.h5", "r+") as file:
            stored = file["extras/stack"].attrs
            for name in ("contents", "encoding", "threshold", "scaling"):
                del stored[name]
            stored.update(posterior_mean=False, per_patch=False)
        np.testing.assert_equal(self.features("images.npy", "--layer", 1), expected)

    def test_a_stack_does_not_take_scaled_rows_for_probabilities(self):
        self.train("data.patch_size=28", "data.components=32", "features.encoding=variational",
                   "features.scaling=unit", iterations=10)
        np.save(self.folder / "images.npy", idx(CLOTHES, 16).reshape(-1, 28, 28)[:1000])
        self.report("stack", "run.h5", "--data", "images.npy", "--layers", 16, "--epochs", 100)
        self.assertGreater(self.features("images.npy", "--layer", 1).std(axis=0).mean(), 0.1)

    def test_a_bare_model_takes_vectors_as_they_are(self):
        weights = np.random.default_rng(0).normal(size=(9, 4))
        with h5py.File(self.folder / "run.h5", "w") as file:
            file.attrs.update(format="patchscope-run", format_version=1)
            model = file.create_group("model")
            model.attrs.update(kind="grbm", sigma=1.0)
            model.update(W=weights, bm=np.zeros(4), bv=np.zeros(9))
        vectors = np.random.default_rng(1).integers(0, 3, (9, 9), np.uint8)
        np.save(self.folder / "vectors.npy", vectors)
        expected = 1 / (1 + np.exp(-vectors.astype(float) @ weights))
        np.testing.assert_allclose(self.features("vectors.npy"), expected, atol=1e-5)
        scipy.io.savemat(self.folder / "vectors.mat", {"x": vectors.T})
        np.testing.assert_allclose(self.features("vectors.mat"), expected, atol=1e-5)

    def test_learned_features_beat_chance_by_far(self):
        self.train("data.patch_size=28", "data.components=24", "data.normalise=norm")
        result = self.report("classify", "run.h5", "--labels", 400, "--test-images", 500,
                             "--classifier", "linear", "--baseline")
        self.assertGreater(result["accuracy"], 0.6)
        self.assertGreater(result["pixel_accuracy"], 0.6)
        confusion = np.array(result["confusion"])
        self.assertEqual((result["labels"], confusion.sum()), (400, 500))
        self.assertAlmostEqual(confusion.trace() / 500, result["accuracy"])
        labels = idx(FASHION / "t10k-labels-idx1-ubyte.gz", 8)
        self.assertEqual(len(result["mistakes"]), 500 - confusion.trace())
        for mistake in result["mistakes"]:
            self.assertEqual(mistake["truth"], labels[mistake["index"]])

    def test_test_labels_choose_nothing(self):
        self.train("data.patch_size=28", "data.components=10", "model.kind=grbm", "model.size=20")
        images = idx(CLOTHES, 16).reshape(-1, 28, 28)
        labels = idx(FASHION / "t10k-labels-idx1-ubyte.gz", 8)
        np.savez(self.folder / "train.npz", images=images[:300], labels=labels[:300])
        results = []
        for shift in (0, 1):
            wrong = (labels[300:500] + shift) % 10
            np.savez(self.folder / "test.npz", images=images[300:500], labels=wrong)
            results.append(self.report("classify", "run.h5", "--data", "train.npz",
                                       "--test-data", "test.npz", "--classifier", "rbf"))
        for key in ("c", "gamma", "validation_accuracy"):
            self.assertEqual(results[0][key], results[1][key])
        self.assertGreater(results[0]["accuracy"], results[1]["accuracy"] + 0.3)

    def test_a_stack_is_saved_with_its_run(self):
        self.train_small_mcrbm()
        classify = ["classify", "run.h5", "--labels", 400, "--test-images", 300, "--layer", 2]
        self.assert_refused("no stack", *classify)
        self.assert_refused("not data", "stack", "run.h5", "--data", "run.h5", "--layers", 8)
        self.report("stack", "run.h5", "--data", CLOTHES, "--images", 1500, "--layers", 64, 32,
                    "--stride", 5)
        with h5py.File(self.folder / "run.h5") as file:
            self.assertEqual(file["extras/stack/W1"].shape, (5 * 5 * 30, 64))
        result = self.report(*classify)
        self.assertEqual(result["features"], 32)
        self.assertGreater(result["accuracy"], 0.45)
        self.report("stack", "run.h5", "--data", CLOTHES, "--images", 300, "--keep", 1,
                    "--layers", 20, 10, "--epochs", 2, "--out", "taller.h5")
        with h5py.File(self.folder / "run.h5") as old, h5py.File(self.folder / "taller.h5") as new:
            np.testing.assert_array_equal(new["extras/stack/W1"], old["extras/stack/W1"])
            self.assertEqual(new["extras/stack/W3"].shape, (20, 10))
            self.assertEqual(new["extras/stack"].attrs["stride"], 5)
        self.report("train", "--resume", "run.h5", "--iterations", 1)
        self.assert_refused("Train the stack again", *classify)

    def test_restoring_raises_the_psnr(self):
        photos = SOURCE / "resources/photos"
        self.train("data.patch_size=6", "model.kind=gsm", data=photos / "coffee.jpg")
        clean = np.asarray(Image.open(photos / "cameraman.jpg").convert("L"))[100:164, 200:280]
        Image.fromarray(clean).save(self.folder / "clean.png")
        result = self.report("restore", "run.h5", "--data", "clean.png", "--add-noise", 25,
                             "--out", "out.png", "--before", "noisy.npy")
        error = np.asarray(Image.open(self.folder / "out.png")) - clean.astype(float)
        self.assertAlmostEqual(result["psnr"], 10 * np.log10(255**2 / np.mean(error**2)), 1)
        self.assertGreater(result["psnr"], result["psnr_before"] + 4)
        blind = self.report("restore", "run.h5", "--data", "noisy.npy", "--out", "out.png")
        self.assertAlmostEqual(blind["noise"], 25, delta=3)

        np.save(self.folder / "mask.npy", (np.indices(clean.shape).sum(0) % 20 < 2).astype("u1"))
        result = self.report("restore", "run.h5", "--data", "clean.png", "--mask", "mask.npy",
                             "--original", "clean.png", "--out", "out.png")
        self.assertGreater(result["psnr"], result["psnr_before"] + 10)
        self.assert_refused("input too", "restore", "run.h5", "--data", "out.png",
                            "--out", "out.png")


if __name__ == "__main__":
    unittest.main()
