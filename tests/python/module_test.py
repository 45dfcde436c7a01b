"""The estimators as their users meet them, and against the command line."""
import ast
import contextlib
import copy
import io
import os
import pickle
import shutil
import unittest
import warnings
from pathlib import Path
from unittest import mock

import h5py
import numpy as np
from numpy.testing import assert_array_equal
from PIL import Image
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import patchscope
from patchscope import (GSM, ICA, Bilinear, Field, Gaussian, InputError, Linear, McRBM,
                        PatchscopeWarning)
from support import PROGRAM, SOURCE, ProgramTest

PHOTO = patchscope.PHOTOS / "cameraman.jpg"
PIXELS = np.asarray(Image.open(PHOTO).convert("L"))[:360, :360]
PATCHES = np.random.default_rng(0).permutation(
    PIXELS.reshape(60, 6, 60, 6).swapaxes(1, 2).reshape(-1, 6, 6))
ROWS = PATCHES.reshape(-1, 36)
SMALL = dict(patch_size=6, components=12, patches=1000, held_out=20)
SMALL_OPTIONS = [word for name in SMALL for word in ("--set", f"data.{name}={SMALL[name]}")]


class ModuleTest(ProgramTest):
    def setUp(self):
        super().setUp()
        patchscope.set_threads(1)
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", PatchscopeWarning)

    def assert_same_model(self, one, other):
        self.assertEqual(one.n_iter_, other.n_iter_)
        np.testing.assert_equal(one.parameters_, other.parameters_)


class CommandLineTest(ModuleTest):
    def test_every_kind_trains_to_the_same_bits(self):
        for kind, estimator_type in patchscope.KINDS.items():
            with self.subTest(kind):
                small = SMALL | {"patch_size": 12} if estimator_type is Field else SMALL
                options = [f"--set=data.{name}={value}" for name, value in small.items()]
                self.report("train", "--data", PHOTO, "--set", f"model.kind={kind}", *options,
                            "--iterations", 3, "--seed", 5, "--out", f"{kind}.h5", "--threads", 1)
                model = estimator_type(max_iter=3, random_state=5, **small).fit(PHOTO)
                loaded = patchscope.load(f"{kind}.h5")
                self.assertIs(type(loaded), estimator_type)
                self.assert_same_model(model, loaded)
                self.assertEqual(model.settings_, loaded.settings_)
                self.assertIn("<img", loaded._repr_mimebundle_()["text/html"])

    def test_a_presets_features_and_changes_to_them_are_the_command_lines(self):
        images = np.random.default_rng(0).integers(0, 256, (40, 12, 12), np.uint8)
        np.save("images.npy", images)
        model = patchscope.Linear.from_preset("mnist-patches", size=16, patches=500, max_iter=3,
                                              feature_pool=2).fit(images)
        model.save("run.h5")
        for flags, changes in (([], {}), (["--mode"], {"feature_encoding": "mode"})):
            self.report("features", "run.h5", "--data", "images.npy", *flags, "--out", "out.npy")
            for estimator in (model, patchscope.load("run.h5")):
                assert_array_equal(estimator.set_params(**changes).transform(images),
                                   np.load("out.npy"))
        self.assertEqual(np.load("out.npy").shape, (40, 2 * 2 * 16))

    def test_an_array_gives_the_same_model_features_scores_and_samples(self):
        np.save("train.npy", PATCHES)
        np.save("new.npy", PATCHES[:30])
        self.report("train", "--data", "train.npy", *SMALL_OPTIONS, "--iterations", 8,
                    "--out", "run.h5")
        self.report("features", "run.h5", "--data", "new.npy", "--out", "features.npy")
        self.report("sample", "run.h5", "--count", 7, "--seed", 3, "--out", "samples.npy")
        scored = self.report("evaluate", "run.h5", "--data", "new.npy", "--effort", 0.2)
        with h5py.File("run.h5") as run:
            phi = run["model/Phi"][()]
        for shape, data in {(7, 6, 6): PATCHES, (7, 36): ROWS}.items():
            model = Bilinear(max_iter=8, score_effort=0.2, **SMALL).fit(data)
            assert_array_equal(model.parameters_["Phi"], phi)
            assert_array_equal(model.transform(data[:30]), np.load("features.npy"))
            assert_array_equal(model.sample(7, random_state=3),
                               np.load("samples.npy").reshape(shape))
            assert_array_equal(model.score_samples(data[:30]), scored["per_item_pixels"])
        model.set_params(score_space="whitened")
        assert_array_equal(model.score_samples("new.npy"), scored["per_item"])
        for name, value in vars(model.evaluate(PATCHES[:30])).items():
            assert_array_equal(value, scored[name], name)

    def test_a_field_takes_a_picture_and_draws_what_the_command_line_draws(self):
        model = Field(max_iter=4, patch_size=12, patches=100, filter_size=5, mean_units=6, size=4)
        self.assert_same_model(model.fit(PIXELS), clone(model).fit([PIXELS]))
        self.assertEqual(model.filters_["w"].shape, (6, 5, 5))
        self.assertIn("sample-distance", model.curves_)
        model.save("run.h5")
        self.report("sample", "run.h5", "--size", 20, 30, "--count", 2, "--wrap", "--smooth",
                    "--out", "samples.npy")
        assert_array_equal(model.sample(2, size=(20, 30), wrap=True, smooth=True),
                           np.load("samples.npy"))
        self.assert_same_model(pickle.loads(pickle.dumps(model)).resume(PIXELS, max_iter=2),
                               model.resume(max_iter=2))
        for message, call in {"no likelihood": model.score,
                              "no features": lambda: model.transform(PIXELS),
                              "a height and a width": lambda: model.sample(size=20)}.items():
            with self.assertRaisesRegex(InputError, message):
                call()

    def test_changes_from_a_callback_come_at_exact_steps_and_replay(self):
        seen = []

        def steer(model):
            seen.append(model.n_iter_)
            return model.n_iter_ == 8 and model.set_params(prior="lognormal", rate=0.02)

        model = Bilinear(max_iter=14, **SMALL).fit(PHOTO, callback=steer, every=4)
        self.assertEqual(seen, [4, 8, 12, 14])
        self.assertEqual(model.changes_, [(8, "prior", "learned-contrast", "lognormal"),
                                          (8, "rate", 0.01, 0.02)])
        model.save("run.h5")
        self.report("replay", "run.h5", "--out", "again.h5")
        self.assert_same_model(model, patchscope.load("again.h5"))

    def test_a_run_from_arrays_resumes_anywhere_to_the_same_bits(self):
        model = Bilinear(max_iter=4, **SMALL).fit([PIXELS[:200], PIXELS[200:, :300]])
        model.save("run.h5", with_data=True)
        others = [copy.deepcopy(model), patchscope.load("run.h5")]
        self.report("train", "--resume", "run.h5", "--iterations", 3, "--set", "train.rate=0.02")
        for each in [model, *others]:
            each.set_params(rate=0.02).resume(max_iter=3)
            self.assert_same_model(each, patchscope.load("run.h5"))

    def test_a_run_saved_without_its_array_asks_for_it(self):
        model = Linear(max_iter=2).fit(ROWS)
        model.save("run.h5")
        self.assertEqual(os.listdir(), ["run.h5"])
        others = patchscope.load("run.h5"), pickle.loads(pickle.dumps(model))
        model.resume(max_iter=2)
        for other in others:
            self.assertEqual(other.sample(2).shape, (2, 36))
            with self.assertRaisesRegex(InputError, "Pass it as X"):
                other.resume()
            with self.assertRaisesRegex(InputError, "X does not hold the data"):
                other.resume(ROWS[1:])
            self.assert_same_model(other.resume(ROWS, max_iter=2), model)
        np.save("rows.npy", ROWS)
        self.report("train", "--resume", "run.h5", "--data", "rows.npy", "--iterations", 2)
        self.assert_same_model(patchscope.load("run.h5"), model)

    def test_presets_and_stored_runs_give_their_settings(self):
        self.report("train", "--preset", "recovery", "--iterations", 1, "--out", "run.h5",
                    "--set", "data.patches=500")
        model = Bilinear.from_preset("recovery", max_iter=1, patches=500).fit(None)
        self.assert_same_model(model, patchscope.load("run.h5"))
        self.assertTrue(McRBM.from_preset("vanhateren").log)
        for file in (SOURCE / "tests/app/format1").glob("*.h5"):
            self.assertEqual(len(patchscope.load(file).sample(2)), 2)


class TrainingTest(ModuleTest):
    def test_partial_fits_on_one_array_add_up_to_a_fit(self):
        model = Bilinear(max_iter=9, **SMALL)
        for _ in range(3):
            model.partial_fit(PATCHES, steps=3)
        self.assert_same_model(model, clone(model).fit(PATCHES))

    def test_partial_fits_on_a_stream_keep_the_whitening_and_go_on_learning(self):
        model = Linear(score_effort=1, components=12, sigma=0.3)
        first, *rest = np.split(PATCHES[:3000], 3)
        before = model.partial_fit(first, steps=5).score(PATCHES[3000:3100])
        whitening = model.preprocessing_["whiten"]
        for chunk in rest:
            model.partial_fit(chunk, steps=40)
        self.assertEqual(model.n_iter_, 85)
        assert_array_equal(model.preprocessing_["whiten"], whitening)
        self.assertGreater(model.score(PATCHES[3000:3100]), before + 1)

    def test_a_callback_stops_or_raises_and_the_model_is_kept(self):
        model = Linear(max_iter=50).fit(PATCHES, callback=lambda m: np.int64(m.n_iter_) == 3)
        self.assertEqual(model.n_iter_, 3)
        with self.assertRaises(ZeroDivisionError):
            model.resume(callback=lambda _: 1 / 0, every=5)
        self.assertEqual(model.n_iter_, 5)
        with self.assertRaisesRegex(InputError, "^size cannot change during a run"):
            model.set_params(size=7).resume()
        self.assert_same_model(model.set_params(size=0).resume(), clone(model).fit(PATCHES))

    def test_the_progress_bar_is_shown_on_request(self):
        for verbose in (False, True):
            with contextlib.redirect_stderr(io.StringIO()) as shown:
                Linear(max_iter=5, verbose=verbose).fit(PATCHES)
            self.assertRegex(shown.getvalue(), "Training: 100%.*iteration 5" if verbose else "^$")

    def test_a_grid_search_prefers_the_better_density_across_whitenings(self):
        search = GridSearchCV(GSM(max_iter=5), {"components": [2, 30]}, cv=2, error_score="raise")
        self.assertEqual(search.fit(ROWS).best_params_, {"components": 30})

    def test_a_pipeline_classifies_files(self):
        files, labels = [], []
        for name in ("grass", "gravel"):
            photo = Image.open(patchscope.PHOTOS / f"{name}.jpg")
            for index in range(16):
                left, top = 64 * (index % 4), 64 * (index // 4)
                files.append(f"{name}{index}.png")
                labels.append(name)
                photo.crop((left, top, left + 48 + index, top + 60)).save(files[-1])
        pipeline = make_pipeline(ICA(feature_pool=1, feature_pooling="magnitude", **SMALL),
                                 LogisticRegression(C=100))
        pipeline.fit(files[::2], labels[::2])
        self.assertGreater(pipeline.score(files[1::2], labels[1::2]), 0.8)
        self.assertEqual(len(pipeline[0].get_feature_names_out()), pipeline[1].n_features_in_)


class MessageTest(ModuleTest):
    def test_skipped_files_are_warned_of_at_the_users_line(self):
        os.mkdir("photos")
        shutil.copy(PHOTO, "photos")
        Path(os.fsdecode(b"photos/cut\xff.jpg")).write_bytes(PHOTO.read_bytes()[:2000])
        model = Gaussian(feature_pool=1, **SMALL)
        for method in (model.fit, model.transform, model.score):
            with self.assertWarnsRegex(PatchscopeWarning, r"Skipped photos/cut\\xff.jpg") as caught:
                method("photos")
            self.assertEqual(caught.filename, __file__)
        with self.assertWarns(PatchscopeWarning), self.assertRaisesRegex(InputError, "only 1 gave"):
            model.transform(sorted(Path("photos").iterdir()))

    def test_likely_mistakes_are_warned_of(self):
        with self.assertWarnsRegex(PatchscopeWarning, r"looks like one picture.*Pass \[X\]"):
            Gaussian().fit(PIXELS[:200, :200])
        with self.assertWarnsRegex(PatchscopeWarning, "no density.*of whitened patches"):
            Gaussian(normalise="norm").fit(PATCHES).score()

    def test_bad_input_names_its_cause_and_keeps_the_model(self):
        model = Linear(max_iter=1).fit(PATCHES)
        holed = np.where(PATCHES[:2] == PATCHES[0, 0, 0], np.nan, PATCHES[:2] / 255)
        for message, call in {
            '^sigma should be a number from 0.005 to 10, not "-1"':
                lambda: Linear(sigma=-1).fit(ROWS),
            "^size should be a whole number": lambda: Linear(size=10**30).fit(ROWS),
            "^max_iter should be": lambda: Linear(max_iter=1.5).fit(ROWS),
            "not both": lambda: Linear(max_iter=1, max_seconds=1).fit(ROWS),
            "^feature_pooling should be one of":
                lambda: copy.copy(model).set_params(feature_pooling="min").transform(PATCHES),
            "^X: An array of shape .* holds no images": lambda: model.fit(np.ones(5 * (2,))),
            r"^X\[1\] has 3 × 3 pixels": lambda: model.transform([PATCHES[0], PATCHES[1, :3, :3]]),
            "not None": lambda: model.fit(None),
            "^X is empty": lambda: model.fit([]),
            "flat or all alike": lambda: model.fit(np.zeros((50, 6, 6), np.uint8)),
            "NaN": lambda: model.score_samples(holed),
            "^n_samples should be": lambda: model.sample(0),
            "one of phi, not 'w'": lambda: model.filters_image("w"),
            "no grouping": model.groups_image,
            "preset": lambda: Linear.from_preset("none"),
            "cameraman.jpg": lambda: patchscope.load(PHOTO),
        }.items():
            with self.subTest(message), self.assertRaisesRegex(InputError, message):
                call()
        for call in (model.fit, patchscope.load):
            with self.assertRaisesRegex(FileNotFoundError, "absent"):
                call("absent")
        self.assertEqual(model.n_iter_, 1)

    def test_saving_replaces_only_the_runs_own_file(self):
        model = Linear(max_iter=1).fit(PATCHES)
        model.save("run.h5")
        model.resume(max_iter=1).save("run.h5")
        other = Gaussian().fit(PATCHES)
        with self.assertRaisesRegex(FileExistsError, "overwrite=True"):
            other.save("run.h5")
        self.assert_same_model(patchscope.load("run.h5"), model)
        other.save("run.h5", overwrite=True)
        with self.assertRaisesRegex(InputError, "replaced its run"):
            model.save("run.h5")


class ShowingTest(ModuleTest):
    def test_a_picture_shows_each_filter_with_zero_at_mid_grey(self):
        model = Bilinear(max_iter=1, **SMALL).fit(PATCHES)
        first = model.filters_["phi"][0]
        assert_array_equal(first.ravel(), model.components_[0])
        basis = model.preprocessing_["dewhiten"] @ model.parameters_["Phi"]
        np.testing.assert_allclose(model.components_, basis.T, atol=1e-6)
        corner = np.asarray(model.filters_image())[:60:10, :60:10]
        np.testing.assert_allclose(corner, 128 + 127.5 * first / np.abs(first).max(), atol=1)
        self.assertEqual(model.groups_image("psi", groups=[0, 5]).width, 122)

    def test_the_window_opens_a_run_from_an_array_with_its_data(self):
        model = Linear(max_iter=1).fit(PATCHES)
        with mock.patch.dict(os.environ, PATCHSCOPE=PROGRAM, QT_QPA_PLATFORM="offscreen",
                             HOME=str(self.folder)), mock.patch("tempfile.tempdir", self.folder):
            window = model.open_window()
            self.assertIsNone(window.poll())
            window.kill()
            self.assertEqual(patchscope.load(window.args[1]).resume(max_iter=1).n_iter_, 2)
            os.environ["PATCHSCOPE"] = "false"
            with self.assertRaisesRegex(RuntimeError, "did not open, but the run is saved"):
                model.open_window()
            os.environ["PATCHSCOPE"] = "absent"
            with self.assertRaisesRegex(FileNotFoundError, "put it on PATH"):
                model.open_window()

    def test_the_stub_of_the_compiled_module_names_all_that_is_in_it(self):
        def compare(node, actual):
            declared = {getattr(each, "name", None) or each.target.id: each for each in node.body
                        if isinstance(each, (ast.ClassDef, ast.FunctionDef, ast.AnnAssign))}
            public = {name for name in declared if name[0] != "_"}
            self.assertEqual(public, {name for name in dir(actual) if name[0] != "_"})
            for name in public:
                if isinstance(declared[name], ast.ClassDef):
                    compare(declared[name], getattr(actual, name))
                elif isinstance(declared[name], ast.FunctionDef):
                    signature = getattr(actual, name).__doc__.splitlines()[0]
                    arguments = declared[name].args.posonlyargs + declared[name].args.args
                    self.assertEqual(len(arguments), signature.count(": "), signature)

        compare(ast.parse(Path(patchscope.__file__).with_name("_core.pyi").read_text()),
                patchscope._core)


if __name__ == "__main__":
    unittest.main()
