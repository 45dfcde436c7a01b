"""No command destroys a user's work: not another writer's, not its inputs, not a stranger's."""
import os
import shutil
import signal
import subprocess
import sys
import time
import unittest

import h5py
import numpy as np
import scipy.io
from PIL import Image

from support import SOURCE, ProgramTest

TINY = ["--set", "data.patch_size=4", "--set", "data.components=4", "--set", "data.held_out=4",
        "--set", "train.batch_size=64", "--threads", 1]
IMAGES = np.random.default_rng(0).integers(256, size=(120, 4, 4), dtype=np.uint8)
RESUME = ["train", "--resume", "run.h5", "--threads", 1]
STACK = ["stack", "run.h5", "--data", "d", "--layers", 8, "--threads", 1]
CLASSIFY = ["classify", "run.h5", "--data", "d", "--c", 1, "--save", "--threads", 1]


class SafetyTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "d").mkdir()
        np.save(self.folder / "d/images.npy", IMAGES)
        np.save(self.folder / "d/images.labels.npy", np.arange(120) % 2)

    def train(self, iterations=3):
        self.report("train", "--data", "d", *TINY, "--iterations", iterations, "--out", "run.h5")

    def run_file(self, mode="r", name="run.h5"):
        return h5py.File(self.folder / name, mode)

    def iteration(self, name="run.h5"):
        with self.run_file(name=name) as run:
            return run.attrs["iteration"]

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def assert_harmless(self, hint, *arguments):
        before = self.files()
        self.assert_refused(hint, *arguments)
        self.assertEqual(self.files(), before)

    def await_that(self, process, condition):
        while not condition():
            self.assertIsNone(process.poll())
            time.sleep(0.005)

    def start_holder(self, *arguments):
        process = self.start(*arguments)
        note = f"process {process.pid} ".encode()
        self.await_that(process, lambda: any(
            note in lock.read_bytes() for lock in self.folder.glob(".*.lock")))
        return process

    def test_a_second_writer_is_told_who_holds_the_file_until_that_one_is_killed(self):
        self.train()
        os.symlink("run.h5", self.folder / "link.h5")
        stack = self.start_holder(*STACK, "--layers", 2000, "--epochs", 10000)
        self.assert_refused(f"held by patchscope stack (process {stack.pid} on", *RESUME)
        stack.kill()
        stack.wait()

        trainer = self.start_holder(*RESUME, "--seconds", 1000)
        for rival in (STACK, ["train", "--resume", "link.h5"],
                      ["train", "--data", "d", "--out", "run.h5", "--overwrite"]):
            self.assert_refused(f"held by patchscope train (process {trainer.pid} on", *rival)
        self.report("weights", "run.h5", "--out", "w.npz")
        self.assertEqual(self.iteration(), 3)
        trainer.kill()
        trainer.wait()
        self.report(*STACK)
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_an_accuracy_and_additions_join_a_run_that_is_training(self):
        trainer = self.start("train", "--data", "d", *TINY, "--seconds", 1000, "--autosave", 0.2,
                             "--out", "run.h5")
        self.await_that(trainer, (self.folder / "run.h5").exists)

        def add_note():
            try:
                with self.run_file("r+") as run:
                    run.attrs["note"] = "mine"
                return True
            except BlockingIOError:
                return False

        self.await_that(trainer, add_note)
        reached = self.iteration()
        self.report(*CLASSIFY)
        self.assertGreaterEqual(self.iteration(), reached)
        trainer.send_signal(signal.SIGTERM)
        self.assertEqual(trainer.wait(), 143)
        with self.run_file() as run:
            self.assertGreater(run.attrs["iteration"], reached)
            self.assertEqual(run.attrs["note"], "mine")
            self.assertIn("accuracy", run["extras/classification"].attrs)

    def test_training_is_rescued_if_its_file_is_replaced_behind_its_back(self):
        self.train()
        trainer = self.start(*RESUME, "--seconds", 1000, "--autosave", 0.2)
        self.await_that(trainer, lambda: self.iteration() > 3)
        (self.folder / "other").write_text("mine")
        (self.folder / "other").rename(self.folder / "run.h5")
        trainer.send_signal(signal.SIGTERM)
        self.assertIn("saved as run.rescued-1.h5", trainer.communicate()[1])
        self.assertEqual((self.folder / "run.h5").read_text(), "mine")
        self.assertGreater(self.iteration("run.rescued-1.h5"), 3)

    def test_an_output_is_never_a_file_that_the_command_reads(self):
        self.train()
        shutil.copytree(self.folder / "d", self.folder / "e")
        np.save(self.folder / "e/images.npy", ~IMAGES)
        with h5py.File(self.folder / "e/data.h5", "w") as file:
            file["images"] = IMAGES
        os.link(self.folder / "e/images.npy", self.folder / "hard.npy")
        os.symlink("e", self.folder / "alias")
        os.symlink("run.h5", self.folder / "run.csv")
        features = ["features", "run.h5", "--data", "e", "--out"]
        for command in (["train", "--data", "e", "--overwrite", "--out", "e/data.h5"],
                        [*features, "alias/images.npy"], [*features, "hard.npy"],
                        [*features, "e/images.labels.npy"],
                        ["inspect", "e", "--dump", "e/images.npy"],
                        ["compare", "run.h5", "--out", "run.csv"],
                        ["replay", "run.h5", "--overwrite", "--out", "run.h5"]):
            with self.subTest(command):
                self.assert_harmless("is an input", *command)
        photograph = SOURCE / "resources/photos/cat.jpg"
        self.assert_refused("is an input", "train", "--out", photograph)
        self.assert_harmless("two outputs", "restore", "run.h5", "--data", "hard.npy",
                             "--out", "a.png", "--before", "./a.png")

    def test_an_output_is_never_a_file_that_the_run_was_trained_on(self):
        scipy.io.savemat(self.folder / "d/more.mat", {"images": ~IMAGES.T})
        self.train()
        self.assert_harmless("is an input", *RESUME, "--overwrite", "--out", "d/more.mat")
        self.assert_harmless("is an input", "weights", "run.h5", "--out", "d/more.mat")
        self.assert_harmless("is an input", "sample", "run.h5", "--out", "d/images.labels.npy")
        (self.folder / "d").rename(self.folder / "moved")
        self.assert_harmless("is an input", "weights", "run.h5", "--out", "moved/more.mat")

    def test_a_series_replaces_only_what_it_wrote(self):
        self.train()
        series = self.folder / "s"
        sample = ["sample", "run.h5", "--each", "--out", "s", "--count"]
        self.report(*sample, 5)
        Image.fromarray(IMAGES[0]).save(series / "sample-20240101.png")
        shutil.copy(series / "sample-0000.png", series / "sample-0100.png")
        Image.open(series / "sample-0004.png").rotate(90).save(series / "sample-0004.png")
        self.report(*sample, 2)
        self.assertEqual(sorted(path.name[7:-4] for path in series.iterdir()),
                         ["0000", "0001", "0004", "0100", "20240101"])
        self.assert_harmless("sample-0004.png is in the way", *sample, 5)

    def test_labels_that_are_not_ours_stop_new_features(self):
        self.train()
        np.save(self.folder / "f.labels.npy", np.arange(120, dtype=np.int32))
        self.assert_harmless("f.labels.npy", "features", "run.h5", "--data", "d", "--out", "f.npy")

    def test_a_run_file_is_replaced_only_on_request(self):
        self.train()
        shutil.copy(self.folder / "run.h5", self.folder / "d/long.h5")
        new = ["train", "--data", "d", *TINY, "--iterations", 1]
        for command in (new, RESUME, STACK, ["replay", "run.h5"]):
            self.assert_harmless("--overwrite", *command, "--out", "d/long.h5")
        self.report(*new, "--out", "d/long.h5", "--overwrite")
        self.assertEqual(self.iteration("d/long.h5"), 1)
        self.report(*RESUME, "--iterations", 1, "--out", "./run.h5")
        self.assertEqual(self.iteration(), 4)

    def test_additions_are_kept_as_they_are(self):
        self.train()
        table = np.array([(1, 0.1)], dtype=[("n", "u8"), ("x", "f8")])
        owners = ("/", "model", "model/Phi", "settings", "history/001", "curves", "checkpoint")
        with self.run_file("r+") as run:
            for owner in owners:
                run[owner].attrs.update(note="café", sizes=[1, 2], words=["a", "bc"])
            for group in ("lab", "extras/lab", "curves/lab", "history/lab"):
                run.create_dataset(f"{group}/deep/table", data=table, compression="lzf")
                run[group]["names"] = ["Ada", "Grace"]
            many = run.create_group("many", track_order=True)
            many.attrs.update({f"a{i}": "text" for i in range(20)})
            run["model/rank"] = np.arange(4) / 3
            run["model/alias"] = h5py.SoftLink("/lab")
            run["data/far"] = h5py.ExternalLink("absent.h5", "/x")
            run["evaluation_notes"] = h5py.Empty("f4")
            run["model"].attrs["spread"] = "my own"
        self.report(*RESUME, "--iterations", 30)
        self.report(*CLASSIFY)
        self.report(*STACK, "--out", "stacked.h5")
        self.report("replay", "stacked.h5", "--out", "again.h5")
        with self.run_file(name="again.h5") as run:
            for owner in owners:
                attributes = run[owner].attrs
                self.assertEqual(
                    (attributes["note"], list(attributes["sizes"]), list(attributes["words"])),
                    ("café", [1, 2], ["a", "bc"]))
            for group in ("lab", "extras/lab", "curves/lab", "history/lab", "model/alias"):
                np.testing.assert_array_equal(run[group]["deep/table"], table)
                self.assertEqual(list(run[group]["names"]), [b"Ada", b"Grace"])
            self.assertEqual(list(run["many"].attrs.values()), 20 * ["text"])
            np.testing.assert_array_equal(run["model/rank"], np.arange(4) / 3)
            self.assertEqual(run["data"].get("far", getlink=True).filename, "absent.h5")
            self.assertIsNone(run["evaluation_notes"].shape)
            self.assertNotIn("displaced", run)

    def test_additions_to_the_history_stay_with_their_moments(self):
        self.train(300)
        # Each live change makes the history dense again, until older moments have to be dropped.
        self.report(*RESUME, "--iterations", 300, "--set", "model.sigma=0.3")
        with self.run_file("r+") as run:
            marked = {int(moment.attrs["iteration"]) for moment in run["history"].values()}
            for moment in run["history"].values():
                moment.attrs["mark"] = moment.attrs["iteration"]
        self.report(*RESUME, "--iterations", 300, "--set", "model.sigma=0.4")
        with self.run_file() as run:
            kept = {moment.attrs["iteration"]: moment.attrs["mark"]
                    for moment in run["history"].values() if "mark" in moment.attrs}
            dropped = {moment.attrs["mark"] for moment in run["displaced/history"].values()}
        self.assertEqual(list(kept), list(kept.values()))
        self.assertEqual(set(kept) | dropped, marked)

    def test_a_stop_before_the_first_step_does_not_wait_and_leaves_the_old_run(self):
        self.train()
        before = self.files()
        # Setting up a model of this size takes minutes, in calls that cannot be interrupted.
        trainer = self.start_holder("train", "--data", "d", *TINY, "--set", "model.size=2048",
                                    "--overwrite", "--out", "run.h5")
        time.sleep(0.3)
        trainer.send_signal(signal.SIGTERM)
        self.assertEqual(trainer.wait(timeout=30), 143)
        self.assertEqual(self.files(), before)

    def test_kills_among_overlapping_writers_lose_nothing(self):
        script = SOURCE / "tests/bench/kills.py"
        result = subprocess.run([sys.executable, "-B", script, "--kills", "8"], text=True,
                                capture_output=True)
        self.assertEqual(result.returncode, 0, result.stderr)


if __name__ == "__main__":
    unittest.main()
