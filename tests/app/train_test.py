"""Budgets, stopping and resuming: a run is never lost, and never depends on how it was run."""
import resource
import signal
import time
import unittest

import h5py
import numpy as np
from PIL import Image

from support import ProgramTest

SMALL = ["--data", "images.npy", "--set", "data.patch_size=4", "--set", "data.components=8",
         "--set", "data.patches=2000", "--set", "data.held_out=50"]
KINDS = {
    "bilinear": ["--set", "train.batch_size=256"],
    "mcrbm": ["--set", "model.kind=mcrbm", "--set", "model.size=12"],
}


class TrainTest(ProgramTest):
    def setUp(self):
        super().setUp()
        noise = np.random.default_rng(0).laplace(size=(4, 96, 96))
        np.save(self.folder / "images.npy", noise.cumsum(1).cumsum(2).astype(np.float32))

    def parameters(self, name):
        with h5py.File(self.folder / name) as run:
            return {key: array[()].tobytes() for key, array in run["model"].items()}

    def iteration(self, name):
        with h5py.File(self.folder / name) as run:
            return run.attrs["iteration"]

    def start_and_await_autosave(self, *arguments):
        (self.folder / "run.h5").unlink(missing_ok=True)
        process = self.start("train", *SMALL, *arguments, "--autosave", 0.01, "--out", "run.h5")
        while not ((self.folder / "run.h5").exists() and self.iteration("run.h5") > 0):
            self.assertIsNone(process.poll())
            time.sleep(0.005)
        return process

    def test_the_thread_count_changes_nothing_and_the_seed_only_the_learner(self):
        for kind, settings in KINDS.items():
            with self.subTest(kind):
                for name, more in {"a": ["--threads", 1], "b": ["--threads", 2],
                                   "c": ["--threads", 1, "--seed", 1]}.items():
                    self.report("train", *SMALL, *settings, *more, "--iterations=20",
                                "--overwrite", "--out", name)
                self.assertEqual(self.parameters("a"), self.parameters("b"))
                self.assertNotEqual(self.parameters("a"), self.parameters("c"))
                with h5py.File(self.folder / "a") as a, h5py.File(self.folder / "c") as c:
                    np.testing.assert_array_equal(a["data/held_out"], c["data/held_out"])

    def test_a_signal_saves_and_the_resumed_run_equals_an_uninterrupted_one(self):
        for settings, stop in zip(KINDS.values(), (signal.SIGTERM, signal.SIGINT)):
            with self.subTest(stop):
                budget = [*settings, "--threads", 1, "--iterations", 2000]
                self.report("train", *SMALL, *budget, "--overwrite", "--out", "whole.h5")
                process = self.start_and_await_autosave(*budget)
                # As when Ctrl+C ends `tee` too.
                process.stdout.close()
                process.stderr.close()
                process.send_signal(stop)
                self.assertEqual(process.wait(), 128 + stop)
                self.assertLess(self.iteration("run.h5"), 2000)
                resumed = self.report("train", "--resume", "run.h5", "--threads", 1)
                self.assertEqual(resumed["iterations"], 2000)
                self.assertEqual(self.parameters("run.h5"), self.parameters("whole.h5"))

    def test_after_a_kill_the_last_autosave_resumes(self):
        for delay in (0, 0.013, 0.041):
            process = self.start_and_await_autosave("--seconds", 1000, "--threads", 1)
            time.sleep(delay)
            process.kill()
            process.wait()
            saved = self.iteration("run.h5")
            resumed = self.report("train", "--resume", "run.h5", "--iterations", 3)
            self.assertEqual(resumed["iterations"], saved + 3)

    def test_a_full_disk_leaves_the_last_good_file(self):
        self.report("train", *SMALL, "--iterations", 3, "--out", "run.h5")
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        self.assert_refused(
            "Cannot write run.h5: File too large", "train", "--resume", "run.h5", "--iterations", 3,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000)))
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)

    def test_the_demo_gets_through_its_first_stage(self):
        first_stage = ["--iterations", 300, "--out", "run.h5"]
        status, _, errors = self.call("train", "--preset", "demo", *first_stage)
        self.assertEqual(status, 0)
        self.assertNotIn("diverged", errors)

    def test_budgets_of_time_and_live_changes_replay(self):
        self.report("train", *SMALL, "--threads", 1, "--seconds", 0.3, "--out", "run.h5")
        self.report("train", "--resume", "run.h5", "--set", "model.prior=laplace", "--iterations=9")
        replayed = self.report("replay", "run.h5", "--threads", 1, "--out", "again.h5")
        self.assertEqual((replayed["changes"], replayed["identical"]), (1, True))
        self.assertEqual(self.parameters("again.h5"), self.parameters("run.h5"))

    def test_moved_data_are_asked_for_and_other_data_refused(self):
        self.report("train", *SMALL, "--iterations", 3, "--out", "run.h5")
        (self.folder / "images.npy").rename(self.folder / "moved.npy")
        np.save(self.folder / "other.npy", np.load(self.folder / "moved.npy")[:, ::-1])
        self.report("sample", "run.h5", "--count", 2, "--out", "samples.npy")
        resume = ["train", "--resume", "run.h5", "--iterations", 1]
        self.assert_refused("say where with --data", *resume)
        self.assert_refused("does not hold the data", *resume, "--data", "other.npy")
        self.report(*resume, "--data", "moved.npy")
        self.assertEqual(self.report(*resume)["iterations"], 5)

    def test_a_run_resumes_from_its_own_files_and_names_those_that_differ(self):
        photos = self.folder / "photos"
        photos.mkdir()
        pixels = np.random.default_rng(0).integers(256, size=(4, 40, 40), dtype=np.uint8)
        for name, image in zip("bcd", pixels):
            Image.fromarray(image).save(photos / f"{name}.png")
        self.report("train", "--data", photos, *SMALL[2:], "--iterations", 1, "--out", "run.h5")
        self.report("figure", "run.h5", "filters-phi", "--dpi", 50, "--out", photos / "a.png")
        resume = ["train", "--resume", "run.h5", "--iterations", 1]
        self.report(*resume)

        photos = photos.rename(self.folder / "moved")
        self.assert_refused("photos/b.png is missing", *resume)
        (photos / "b.png").rename(photos / "z.png")
        self.report(*resume, "--data", photos)

        Image.fromarray(pixels[1]).save(photos / "c.png", compress_level=0)
        status, _, errors = self.call(*resume)
        self.assertEqual(status, 0)
        self.assertIn("moved/c.png has changed", errors)

        Image.fromarray(pixels[3]).save(photos / "c.png")
        (photos / "d.png").unlink()
        self.assert_refused(f"{photos}/c.png has changed.\n{photos}/d.png is missing.", *resume)
        self.assertEqual(self.iteration("run.h5"), 4)

    def test_mistakes_are_refused_before_any_work(self):
        self.assert_refused("--out", "train", *SMALL)
        self.assert_refused("No such file", "train", *SMALL, "--out", "missing/run.h5")
        self.assert_refused("is an input", "train", *SMALL, "--out", "./images.npy")
        self.assert_refused("model.sigma", "train", "--set", "model.sgima=1", "--out", "run.h5")
        self.assert_refused("vanhateren", "train", "--preset", "hateren", "--out", "run.h5")
        self.assert_refused("--seconds", "train", "--seconds", "nan", "--out", "run.h5")
        self.assert_refused("?[2J", "train", "--data", "\x1b[2J", "--out", "run.h5")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["images.npy"])


if __name__ == "__main__":
    unittest.main()
