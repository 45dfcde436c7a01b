"""Run files from other programs, from earlier versions, and damaged ones."""
import json
import unittest

import h5py
import numpy as np
from scipy import special

from support import SOURCE, ProgramTest

FIXTURES = SOURCE / "tests/app/format1"
KINDS = """bilinear bilinear-mixture linear mcrbm crbm grbm student field ica isa tica
           gaussian gsm mogsm""".split()


class RunFileTest(ProgramTest):
    def write_grbm(self, text=str, dtype=np.float64, as_matlab=False):
        """Writes a model and some vectors, and returns its hidden probabilities for them."""
        random = np.random.default_rng(0)
        w, bm, bv = random.normal(size=(3, 1)), np.array([-1.0]), random.normal(size=3)
        with h5py.File(self.folder / "run.h5", "w") as run:
            run.attrs["format"] = text("patchscope-run")
            run.attrs["format_version"] = [1.0] if as_matlab else 1
            model = run.create_group("model")
            model.attrs["kind"] = text("grbm")
            model.attrs["sigma"] = [1.0] if as_matlab else 1
            model["W"] = w.astype(dtype)
            for name, vector in {"bm": bm, "bv": bv}.items():
                model[name] = (vector[None] if as_matlab else vector).astype(dtype)
        vectors = random.normal(size=(20, 3))
        np.save(self.folder / "vectors.npy", vectors)
        return special.expit(vectors @ w + bm)

    def test_a_file_with_only_a_model_takes_vectors_as_they_are(self):
        for style in ({}, {"text": np.bytes_, "dtype": ">f4"}, {"as_matlab": True}):
            with self.subTest(style):
                expected = self.write_grbm(**style)
                self.report("features", "run.h5", "--data", "vectors.npy", "--out", "h.npy")
                np.testing.assert_allclose(np.load(self.folder / "h.npy"), expected, atol=1e-4)
        self.assert_refused("only a model", "train", "--resume", "run.h5")

    def test_a_file_of_format_1_of_each_kind_still_means_the_same(self):
        recorded = json.loads((FIXTURES / "likelihoods.json").read_text())
        self.assertCountEqual([*recorded, "field"], KINDS)
        for kind, nats in recorded.items():
            with self.subTest(kind):
                found = self.report("evaluate", FIXTURES / f"{kind}.h5", "--threads", 1)
                self.assertEqual(found["kind"], kind)
                self.assertAlmostEqual(found["log_likelihood"], nats, delta=0.2)

    def test_a_field_of_format_1_still_draws_the_same(self):
        self.report("sample", FIXTURES / "field.h5", "--effort", 0.1, "--count", 2,
                    "--out", "samples.npy")
        np.testing.assert_allclose(np.load(self.folder / "samples.npy"),
                                   np.load(FIXTURES / "field.npy"), atol=0.1)

    def test_a_field_of_format_1_resumes_from_its_checkpoint(self):
        report = self.report("train", "--resume", FIXTURES / "field.h5", "--iterations", 1,
                             "--out", "more.h5")
        self.assertEqual(report["iterations"], 101)

    def test_the_examples_train_on_from_their_parameters(self):
        examples = sorted((SOURCE / "resources/examples").glob("*.h5"))
        self.assertEqual([example.stem for example in examples],
                         ["bilinear", "linear", "mcrbm", "texture"])
        for example, filters in zip(examples, ("model/Phi", "model/Phi", "model/C", "model/W")):
            self.report("train", "--resume", example, "--iterations", 1, "--overwrite",
                        "--out", "more.h5")
            with h5py.File(example) as before, h5py.File(self.folder / "more.h5") as after:
                self.assertEqual(after.attrs["iteration"], before.attrs["iteration"] + 1)
                np.testing.assert_allclose(after[filters], before[filters], atol=0.01)

    def assert_refused_and_untouched(self, hint):
        before = (self.folder / "run.h5").read_bytes()
        self.assert_refused(hint, "train", "--resume", "run.h5", "--iterations", 1)
        self.assertEqual((self.folder / "run.h5").read_bytes(), before)

    def test_foreign_newer_and_invalid_files_are_named(self):
        def replace(name, **array):
            def edit(run):
                del run[name]
                run.create_dataset(name, **array)
            return edit

        for hint, edit in {
            "not a run": lambda run: run.attrs.pop("format"),
            "newer Patchscope": lambda run: run.attrs.modify("format_version", 2),
            "/model is missing": lambda run: run.pop("model"),
            "one of bilinear": lambda run: run["model"].attrs.modify("kind", "vae"),
            "W is missing": replace("model/W", data=np.bytes_("text")),
            "NaN": replace("model/W", data=np.full((3, 1), np.nan)),
            "bv has 4 entries": replace("model/bv", data=np.zeros(4)),
            "claims the shape": replace("model/W", shape=(10**6, 10**6), dtype="f4", chunks=True),
        }.items():
            with self.subTest(hint):
                self.write_grbm()
                with h5py.File(self.folder / "run.h5", "r+") as run:
                    edit(run)
                self.assert_refused_and_untouched(hint)
        for text in (b"", b"notes"):
            (self.folder / "run.h5").write_bytes(text)
            self.assert_refused_and_untouched("not an HDF5 file")

    def test_damage_is_refused_or_harmless(self):
        self.report("train", "--preset", "recovery", "--set", "data.patches=300", "--set",
                    "data.held_out=4", "--iterations", 1, "--out", "good.h5")
        good = (self.folder / "good.h5").read_bytes()
        resume = ["train", "--iterations", 1, "--threads", 1, "--overwrite", "--out", "next.h5",
                  "--resume"]

        def outcome():
            with h5py.File(self.folder / "next.h5") as run:
                return run["model/Phi"][()].tobytes()

        self.report(*resume, "good.h5")
        expected = outcome()
        (self.folder / "run.h5").write_bytes(good[:len(good) // 2])
        self.assert_refused_and_untouched("damaged or cut short")
        refused = 0
        for place in np.random.default_rng(0).integers(len(good) - 8, size=16):
            flipped = bytes(255 - byte for byte in good[place:place + 8])
            (self.folder / "run.h5").write_bytes(good[:place] + flipped + good[place + 8:])
            status, _, errors = self.call(*resume, "run.h5")
            if status == 0:
                self.assertEqual(outcome(), expected)
            else:
                self.assertEqual(status, 2, errors)
                self.assertIn("Cannot open the run run.h5", errors)
                refused += 1
        self.assertGreater(refused, 8)


if __name__ == "__main__":
    unittest.main()
