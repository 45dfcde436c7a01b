"""Made pictures for the tests of reading data."""
import numpy as np
from PIL import Image
from scipy import ndimage

from support import ProgramTest


def pictures(count, height, width, seed=0):
    """(count, height, width) uint8, unrelated to each other. Whole-number arithmetic makes them the
    same everywhere."""
    total = np.zeros((count, height, width), np.int64)
    random = np.random.RandomState(seed)
    for side in (2, 4, 8):
        field = random.randint(-100, 101, total.shape)
        for axis in (1, 2):
            field = ndimage.correlate1d(field, np.ones(side), axis, mode="mirror")
        total += field // side
    return np.clip(128 + total // 4, 0, 255).astype(np.uint8)


def colour_pictures(count, height, width, seed=0):
    """(count, height, width, 3), with colours that share their detail."""
    tints = np.stack([pictures(count, height, width, seed + c) for c in (1, 2, 3)], -1)
    return pictures(count, height, width, seed)[..., None] // 4 * 3 + tints // 4


def sets(**values):
    return [f"--set=data.{key}={value}" for key, value in values.items()]


SMALL = sets(patch_size=8, components=20, patches=2000)
WHOLE = sets(patch_size=0, components=10)


class DataTest(ProgramTest):
    def path(self, name):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def save(self, name, pixels, **options):
        Image.fromarray(pixels).save(self.path(name), **options)

    def decoded(self, name, *options):
        self.report("inspect", name, "--dump", ".out.npy", *options)
        return np.load(self.folder / ".out.npy")

    def assert_reads(self, name, expected, *options):
        np.testing.assert_array_equal(self.decoded(name, *options), expected, name)

    def assert_all_read(self, names, expected, *options):
        """In one call, since starting the program takes most of these tests' time."""
        self.report("inspect", *names, "--dump", ".out.npy", *options)
        np.testing.assert_array_equal(np.load(self.folder / ".out.npy"),
                                      np.concatenate([expected] * len(names)))

    def fit(self, out, *options):
        self.report("train", "--set=model.kind=grbm", "--set=model.size=8", "--iterations=2",
                    "--out", out, *options)
