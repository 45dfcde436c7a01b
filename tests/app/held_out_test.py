"""Nothing is on both sides of a split, and data keep the scale of the run."""
import csv
import gzip
import shutil
import struct
import unittest

import h5py
import numpy as np
import tifffile
from scipy.io import savemat

from pictures import SMALL, WHOLE, DataTest, colour_pictures, pictures, sets
from support import SOURCE

ITEMS = pictures(100, 12, 12)
LABELS = np.arange(100, dtype=np.uint8) % 4
PHOTOGRAPHS = pictures(6, 48, 48)
AS_CUT = sets(dequantise="false")  # Noise would hide a patch that is on both sides.


class HeldOutTest(DataTest):
    def sides(self, *arguments):
        report = self.report("inspect", *arguments, *WHOLE)
        return report["training_patches"], report["held_out_patches"], report["classes"]

    def assert_apart(self, run):
        with h5py.File(self.folder / run) as file:
            sides = [{row.round(3).tobytes() for row in file["data"][side][()]}
                     for side in ("training", "held_out")]
        self.assertTrue(sides[0] and sides[1])
        self.assertEqual(sides[0] & sides[1], set())

    def test_copies_stay_with_the_test_data_in_any_format(self):
        for i, photograph in enumerate(PHOTOGRAPHS):
            self.save(f"all/{i}.png", photograph)
        tifffile.imwrite(self.path("copies/a.tif"), PHOTOGRAPHS[0].astype("u2") * 257)
        np.save(self.path("copies/b.npy"), PHOTOGRAPHS[1] / 255)
        self.save("copies/c.bmp", np.dstack([PHOTOGRAPHS[2]] * 3))
        self.fit("run.h5", "--data=all", "--test-data=copies", *SMALL, *AS_CUT)
        self.assert_apart("run.h5")
        self.report("train", "--resume=run.h5", "--iterations=1")
        self.assertIn("not held out", self.call("evaluate", "run.h5", "--data=all")[2])
        self.assertNotIn("not held out", self.call("evaluate", "run.h5", "--data=copies")[2])
        shutil.copytree(self.folder / "all", self.folder / "again")
        self.assert_refused("copy", "train", "--data=all", "--test-data=again", "--out=x.h5")

    def test_repeats_stay_on_one_side(self):
        np.save(self.path("twice.npy"), np.tile(ITEMS, (2, 1, 1)))
        self.fit("items.h5", "--data=twice.npy", *WHOLE, *AS_CUT)
        self.assert_apart("items.h5")
        np.save(self.path("photographs.npy"), PHOTOGRAPHS.repeat(2, 0))
        self.fit("images.h5", "--data=photographs.npy", *SMALL, *AS_CUT, *sets(split="image"))
        self.assert_apart("images.h5")

    def test_a_classifier_is_never_tested_on_its_examples(self):
        np.savez(self.path("a.npz"), x=ITEMS, y=LABELS)
        np.savez(self.path("some.npz"), x=ITEMS[:40], y=LABELS[:40])
        np.savez(self.path("twice.npz"), x=ITEMS.repeat(2, 0), y=LABELS.repeat(2))
        self.fit("run.h5", "--data=a.npz", *WHOLE)
        for data, counts in ("--test-data=some.npz", (60, 40)), ("--data=twice.npz", (80, 20)):
            report = self.report("classify", "run.h5", data, "--c=1")
            self.assertEqual((report["labels"], report["tested"]), counts)
        self.assert_refused("copy", "classify", "run.h5", "--test-data=twice.npz")

    def test_names_mark_the_test_data(self):
        parts = {"train": slice(70), "test": slice(70, 100)}
        for part, chosen in parts.items():
            for i in range(100)[chosen]:
                self.save(f"tree/{part}/{LABELS[i]}/{i}.png", ITEMS[i])
            for name, array in ("images-idx3", ITEMS[chosen]), ("labels-idx1", LABELS[chosen]):
                idx = struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape)
                idx += array.tobytes()
                self.path(f"idx/letters-{part}-{name}-ubyte").write_bytes(idx)
                self.path(f"idx/letters-{part}-{name}-ubyte.gz").write_bytes(gzip.compress(idx))
            np.save(self.path(f"npy/x_{part}.npy"), ITEMS[chosen])
            np.save(self.path(f"npy/y_{part}.npy"), LABELS[chosen].astype(str))
            savemat(self.path(f"mat/{part}_12x12.mat"),
                    {"X": colour_pictures(100, 12, 12)[chosen].transpose(1, 2, 3, 0),
                     "y": LABELS[chosen, None]})
        np.savez(self.path("keras.npz"), x_test=ITEMS[70:], y_test=LABELS[70:],
                 x_train=ITEMS[:70], y_train=LABELS[:70])
        self.save("tree/val/0/a.png", pictures(1, 12, 12, 5)[0])
        self.fit("run.h5", "--data=keras.npz", *WHOLE)
        self.report("train", "--resume=run.h5", "--iterations=1")
        for data in (["tree"], ["tree/train", "tree/test"], ["idx"], ["npy"], ["mat"],
                     ["keras.npz"]):
            self.assertEqual(self.sides(*data), (70, 30, list("0123")), data)
        for data in "tree", "keras.npz":
            report = self.report("classify", "run.h5", "--c=1", "--data", data)
            self.assertEqual((report["labels"], report["tested"]), (70, 30), data)
        self.assertEqual(self.sides("keras.npz", *sets(variable="x_train"))[:2], (70, 30))
        report = self.report("features", "run.h5", "--data=idx", "--out=f.npy")
        self.assertEqual(report["rows"], 100)

    def test_a_class_may_be_called_train(self):
        classes = ["bullet_train", "bus", "test_tube", "train"]
        for i in range(40):
            self.save(f"things/{classes[i % 4]}/{i}.png", ITEMS[i])
        self.assertEqual(self.sides("things"), (36, 4, classes))

    def test_features_say_where_they_came_from(self):
        np.save(self.path("d/a.npy"), ITEMS[:40])
        self.save("d/=cats/b.png", ITEMS[50])
        self.fit("run.h5", "--data=d", *WHOLE)
        report = self.report("features", "run.h5", "--data=d", "--out=f.npy")
        with open(self.folder / report["sources"], encoding="utf-8-sig") as table:
            rows = [(row["row"], row["file"], row["index"]) for row in csv.DictReader(table)]
        self.assertEqual(rows, [("0", "d/=cats/b.png", "0")]
                         + [(str(i + 1), "d/a.npy", str(i)) for i in range(40)])

    def features(self, run, items, *options):
        np.save(self.path("later.npy"), items)
        self.report("features", run, "--data=later.npy", "--out=f.npy", *options)
        return np.load(self.folder / "f.npy")

    def test_data_of_another_scale_are_refused(self):
        for name, gain in ("unit", 1 / 255), ("bytes", 1.0):
            np.save(self.path(f"{name}.npy"), ITEMS * gain)
            self.fit(f"{name}.h5", f"--data={name}.npy", *WHOLE)
        for run, data in ("unit.h5", "bytes.npy"), ("bytes.h5", "unit.npy"):
            self.assert_refused("data.full_scale", "evaluate", run, "--data", data)
            self.assert_refused("data.full_scale", "features", run, "--data", data, "--out=f.npy")
        np.save(self.path("others.npy"), pictures(20, 12, 12, 1) / 1)
        self.assert_refused("data.full_scale", "inspect", "unit.npy", "others.npy", *WHOLE)
        np.testing.assert_allclose(self.features("unit.h5", ITEMS / 1, *sets(full_scale=255)),
                                   self.features("unit.h5", ITEMS / 255), atol=1e-5)

    def test_a_dark_image_has_the_same_features_alone(self):
        dark = ITEMS[:1] // 20
        for dtype in "u1", "f4":
            np.save(self.path("a.npy"), ITEMS.astype(dtype))
            self.fit(f"{dtype}.h5", "--data=a.npy", *WHOLE)
            expected = self.features(f"{dtype}.h5", dark)[0]
            for items in dark, np.r_[dark, ITEMS]:
                found = self.features(f"{dtype}.h5", items.astype("f4"))[0]
                np.testing.assert_allclose(found, expected, atol=1e-5)

    def test_twelve_bits_in_sixteen(self):
        np.save(self.path("a.npy"), ITEMS.astype("u2") * 16)
        self.fit("run.h5", "--data=a.npy", *WHOLE, *sets(full_scale=4080))
        np.testing.assert_allclose(self.features("run.h5", ITEMS.astype("u2") * 16),
                                   self.features("run.h5", ITEMS), atol=1e-5)

    def test_restoring_keeps_the_units_and_finds_the_noise(self):
        self.fit("run.h5", *SMALL)
        ramp = np.linspace(80, 170, 64) + np.zeros((64, 1))
        noisy = ramp + np.random.default_rng(0).normal(0, 12, ramp.shape)
        masked = noisy.astype("u1") * (np.arange(64) > 38).astype("u1")
        cases = [(((noisy - 128) / 64).astype("f4"), [], 12 / 64 * 255),
                 (np.dstack([noisy] * 3).astype("f4"), [], 12),
                 ((16 * noisy).astype("u2"), sets(full_scale=4080), 12), (masked, [], 12)]
        for pixels, options, noise in cases:
            tifffile.imwrite(self.path("in.tif"), pixels, photometric=pixels.ndim - 1)
            report = self.report("restore", "run.h5", "--data=in.tif", "--out=out.tif",
                                 "--before=same.tif", "--effort=0.1", *options)
            self.assertAlmostEqual(report["noise"] / noise, 1, delta=0.15)
            np.testing.assert_allclose(tifffile.imread(self.folder / "same.tif"), pixels, 1e-6)
            restored = tifffile.imread(self.folder / "out.tif")
            self.assertEqual(restored.dtype, pixels.dtype)
            self.assertAlmostEqual(restored.mean(), pixels.mean(), delta=0.05 * pixels.std())

    def write_data_that_version_1_misread(self):
        for i, photograph in enumerate(PHOTOGRAPHS):
            alpha = np.where(photograph > 90, 255, 0).astype("u1")
            self.save(f"d/{['train', 'test'][i % 2]}/{i}.png", np.dstack([photograph, alpha]))
        shutil.copy(self.path("d/train/0.png"), self.path("d/train/copy.png"))
        tifffile.imwrite(self.path("d/deep.tif"), PHOTOGRAPHS.astype("u2") * 16, imagej=True,
                         truncate=True)
        np.save(self.path("d/rows.npy"), ITEMS.reshape(100, -1))
        savemat(self.path("d/a.mat"), {"X": pictures(50, 8, 8).T, "y": LABELS[:50]})

    def test_a_run_of_version_1_resumes_on_the_patches_that_it_had(self):
        """Version 0.1 made the file from these data, with the settings that it holds."""
        self.write_data_that_version_1_misread()
        run = SOURCE / "tests/app/format1/misread.h5"
        for source, out in (run, "once.h5"), ("once.h5", "twice.h5"):
            self.report("train", "--resume", source, "--data=d", "--iterations=1", "--out", out)

    def test_arguments_are_taken_as_typed(self):
        self.save("[2019]/a.png", PHOTOGRAPHS[0])
        self.assertEqual(self.report("inspect", "[2019]")["images"], 1)
        self.fit("run.h5", "--seed", "010", "--name", "[a,b]", *SMALL, "--data", "[2019]")
        with h5py.File(self.folder / "run.h5") as run:
            self.assertEqual(run["settings"].attrs["train.seed"], 10)
            self.assertEqual(run.attrs["name"], b"[a,b]")
        for seed in "0x10", "-1":
            self.assert_refused("--seed", "evaluate", "run.h5", f"--seed={seed}")


if __name__ == "__main__":
    unittest.main()
