"""Arrays are read along the right axes, and the right arrays of a file are read."""
import itertools
import unittest

import h5py
import numpy as np
from scipy.io import savemat

from pictures import WHOLE, DataTest, colour_pictures, pictures, sets


def by_columns(items):
    """One item a row, flattened as MATLAB does it."""
    return items.transpose(0, *range(items.ndim - 1, 0, -1)).reshape(len(items), -1)


class ArrayAxesTest(DataTest):
    def assert_stored(self, expected, *options, npy=(), mat=(), **others):
        """Each array, in a file of its own, reads as `expected`."""
        for i, array in enumerate(npy):
            np.save(self.path(f"{i}.npy"), array)
        for i, array in enumerate(mat):
            savemat(self.path(f"{i}.mat"), {"X": array, **others}, do_compression=True)
        names = [f"{i}.npy" for i in range(len(npy))] + [f"{i}.mat" for i in range(len(mat))]
        self.assert_all_read(names, expected, *options)

    def test_flattened_items_lie_in_rows_or_in_columns(self):
        for count, height, width in (300, 28, 28), (600, 16, 16), (256, 16, 16), (40, 30, 22):
            items = pictures(count, height, width)
            rows = items.reshape(count, -1)
            self.assert_stored(items, npy=[rows, rows.T],
                               mat=[by_columns(items), by_columns(items).T])

    def test_a_square_number_of_items_is_not_their_size(self):
        items = pictures(400, 32, 32)
        for size in 0, 20, 32:
            self.assert_stored(items, *sets(patch_size=size), mat=[by_columns(items)])

    def test_frames_of_a_video_are_items(self):
        scene = pictures(1, 28, 420)[0]
        frames = np.stack([scene[:, t:t + 20] for t in range(400)])
        self.assert_stored(frames, mat=[by_columns(frames).T])

    def test_labels_count_the_items(self):
        noise = np.random.default_rng(0).integers(0, 256, (64, 10, 10), np.uint8)
        arrays = [by_columns(noise), by_columns(noise).T]
        self.assert_stored(noise, mat=arrays, gnd=np.arange(64) % 4)
        self.assert_stored(noise, mat=arrays, y=np.eye(4)[np.arange(64) % 4])

    def test_colour_planes_are_not_interleaved(self):
        items = colour_pictures(50, 32, 32)
        planes = items.transpose(0, 3, 1, 2).reshape(50, -1)
        self.assert_stored(items, npy=[planes, items.reshape(50, -1)],
                           mat=[planes, by_columns(items).T])

    def test_stacks_count_their_items_first_or_last(self):
        for shape in (200, 28, 28), (10, 96, 80), (24, 24, 24):
            items = pictures(*shape)
            arrays = [items, items.transpose(1, 2, 0)]
            self.assert_stored(items, npy=arrays, mat=arrays)
        digits = pictures(120, 16, 16)
        self.assert_stored(digits, mat=[by_columns(digits).T.reshape(256, 24, 5, order="F")])

    def test_colour_comes_first_or_last(self):
        items = colour_pictures(6, 40, 48)
        self.assert_stored(items[:1], npy=[items[0].transpose(2, 0, 1)])
        self.assert_stored(pictures(3, 40, 48), npy=[pictures(3, 40, 48)])
        arrays = [items, items.transpose(0, 3, 1, 2), items.transpose(1, 2, 3, 0)]
        self.assert_stored(items, npy=arrays, mat=arrays)

    def test_a_picture_stays_a_picture(self):
        def grating(length, period):
            return 40 * np.sin(2 * np.pi * np.arange(length) / period)

        large = pictures(1, 1024, 1024)[0]
        weave = large[:320, :256] // 8 + 110 + grating(320, 7)[:, None] + grating(256, 16.3)
        stripes = [large // 4 + 90 + grating(1024, period) for period in (31, 32)]
        for group in [large, *stripes], [large[:256, :256]], [large[:600, :256]], [weave]:
            group = np.array(group, np.uint8)
            for i, picture in enumerate(group):
                np.save(self.path(f"{i}.npy"), picture)
                savemat(self.path(f"{i}.mat"), {"X": picture})
            names = [f"{i}.{kind}" for kind in ("npy", "mat") for i in range(len(group))]
            self.report("inspect", *names, "--dump=.out.npy")
            np.testing.assert_array_equal(np.load(self.folder / ".out.npy"), np.r_[group, group])

    def test_settings_decide_what_the_numbers_cannot(self):
        vectors = np.random.default_rng(0).laplace(size=(1000, 105)).astype("f4")
        savemat(self.path("a.mat"), {"X": vectors})
        self.assert_refused("data.layout", "inspect", "a.mat")
        self.assert_reads("a.mat", vectors[:, None], *sets(layout="nd"))
        self.assert_reads("a.mat", vectors.reshape(-1, 21, 5),
                          *sets(layout="nd", item_order="hwc", item_width=5))

    def test_any_array_reads_back_under_its_stated_layout(self):
        random = np.random.default_rng(0)
        for layout, container in itertools.product(
                "hw hwc chw nhw hwn nhwc nchw hwcn".split(), ("npy", "mat", "h5")):
            sizes = dict(zip("nhw", random.integers(5, 12, 3)), c=3)
            present = [axis for axis in "nhwc" if axis in layout]
            items = random.integers(0, 128, [sizes[axis] for axis in present])
            array = items.transpose([present.index(axis) for axis in layout]).astype(
                random.choice(["u1", "<u2", ">u2", ">i4", "<f4", ">f8"]),
                order=random.choice(["C", "F"]))
            name = f"{layout}.{container}"
            with self.subTest(name, dtype=array.dtype, shape=array.shape):
                if container == "npy":
                    np.save(self.path(name), array)
                elif container == "mat":
                    savemat(self.path(name), {"X": array}, do_compression=random.random() < 0.5)
                else:
                    with h5py.File(self.path(name), "w") as file:
                        file.create_dataset("X", data=array, chunks=random.choice([True, None]))
                self.assert_reads(name, items if "n" in layout else items[None],
                                  *sets(layout=layout))

    def test_every_command_takes_the_same_settings(self):
        items = pictures(60, 12, 12)
        np.save(self.path("a.npy"), items)
        np.savez(self.path("two.npz"), a=items[::-1], b=items, labels=np.arange(60) % 2)
        self.fit("run.h5", "--data=a.npy", *WHOLE)
        chosen = ["--data=two.npz", *sets(variable="b", layout="nhw"), *WHOLE]
        self.assertEqual(self.report("evaluate", "run.h5", *chosen)["per_item"],
                         self.report("evaluate", "run.h5", "--data=a.npy")["per_item"])
        for command in (["compare", "run.h5"], ["features", "--out=f.npy"], ["classify"],
                        ["restore", "--out=r.npy"], ["stack", "--layers=4", "--epochs=1"]):
            self.report(command[0], "run.h5", *command[1:], *chosen)
        self.assert_refused("trained with 10", "evaluate", "run.h5", *sets(components=11))

    def test_a_series_of_arrays_is_one_set(self):
        items = pictures(12, 20, 24)
        names = ["ant", "bée"] * 6
        cells = np.empty((1, 12), object)
        cells[0] = list(items)
        savemat(self.path("cells.mat"), {"faces": cells, "labels": np.array(names, object)})
        records = np.array(list(zip(items, names)), [("image", object), ("label", object)])
        savemat(self.path("records.mat"), {"set": records}, do_compression=True)
        savemat(self.path("fields.mat"), {"set": {"images": items, "labels": names}})
        np.savez(self.path("series.npz"), *items, labels=names)
        with h5py.File(self.path("each.h5"), "w") as file:
            file.update({f"img{i}": item for i, item in enumerate(items)}, labels=names)
        with h5py.File(self.path("cells73.mat"), "w", userblock_size=512) as file:
            file.update({f"#refs#/{i}": item.T for i, item in enumerate(items)})
            file["faces"] = np.array([[file[f"#refs#/{i}"].ref] for i in range(12)], h5py.ref_dtype)
            file["labels"] = np.array([[ord(c) for c in name] for name in names], "u2").T
            file["labels"].attrs["MATLAB_int_decode"] = 2
        files = "cells.mat records.mat fields.mat series.npz each.h5 cells73.mat".split()
        self.assert_all_read(files, items)
        np.save(self.path("a.npy"), items)
        self.fit("run.h5", "--data=a.npy", *sets(patch_size=0, components=3))
        report = self.report("features", "run.h5", "--out=f.npy", "--data", *files)
        self.assertEqual(report["classes"], names[:2])
        self.assertEqual(np.load(self.folder / "f.labels.npy").tolist(), [0, 1] * 6 * len(files))

    def test_small_drawings_stay_whole_whatever_they_are_called(self):
        strokes = (np.abs(pictures(200, 28, 28) - 128.0) < 12).astype(np.uint8) * 255
        strokes[:, :, :5] = strokes[:, :, -5:] = 0
        names = ["".join(letters) for letters in itertools.product("abcdef", repeat=3)]
        np.savez(self.path("a.npz"), **dict(zip(names, strokes)))
        self.assert_reads("a.npz", strokes)

    def test_groups_are_classes(self):
        with h5py.File(self.path("a.h5"), "w") as file:
            for i, item in enumerate(pictures(8, 12, 12)):
                file[f"{['cat', 'dog'][i % 2]}/{i}.png"] = item
        report = self.report("inspect", "a.h5", *sets(patch_size=0, components=3))
        self.assertEqual((report["images"], report["classes"]), (8, ["cat", "dog"]))
        self.assert_reads("a.h5", pictures(8, 12, 12)[1::2], *sets(variable="dog"))


if __name__ == "__main__":
    unittest.main()
