"""Small runs, and outside readers, for the tests of exports."""
import shutil
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
from scipy.ndimage import gaussian_filter

from support import PROGRAM, ProgramTest

HOSTILE_NAME = '=1+1 <b>&"$_%'


def textured_patches(count, shape, seed=0):
    """Smooth noise whose contrast differs from patch to patch, in 8 bits."""
    random = np.random.default_rng(seed)
    noise = gaussian_filter(random.normal(size=(count, *shape)), (0, 0.7, 0.7, 0)[:len(shape) + 1])
    contrast = random.lognormal(3.3, 0.5, size=(count,) + (1,) * len(shape))
    return np.clip(128 + contrast * noise, 0, 255).astype(np.uint8)


def read_with(*command):
    """Runs a reader, which must not complain."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True)
    assert not done.stderr, done.stderr
    return done.stdout


class TrainedRunTest(ProgramTest):
    """Trains once, and gives each test its own copy of run.h5 and patches.npy."""

    shape = (8, 8)
    settings = []

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.made = Path(folder.name)
        np.save(cls.made / "patches.npy", textured_patches(1200, cls.shape))
        settings = ["data.patch_size=8", "data.components=16", "data.held_out=40", *cls.settings]
        subprocess.run(
            [PROGRAM, "train", "--data", "patches.npy", "--iterations", "30", "--threads", "1",
             "--name", HOSTILE_NAME, "--out", "run.h5", *(f"--set={s}" for s in settings)],
            cwd=cls.made, check=True, capture_output=True)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.made, self.folder, dirs_exist_ok=True)

    def stored(self, name):
        with h5py.File(self.folder / "run.h5", "r") as run:
            return run[name][:]

    def assert_nothing_left(self, *others):
        names = {path.name for path in self.folder.iterdir()}
        self.assertEqual(names, {"run.h5", "patches.npy", *others})
