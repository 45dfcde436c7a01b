"""Files written by other programs decode to the pixels that went in."""

import gzip
import struct
import unittest

import h5py
import numpy as np
import scipy.io
import tifffile
from PIL import Image, ImageOps

from support import ProgramTest

RANDOM = np.random.default_rng(0)
RGB = RANDOM.integers(0, 256, (40, 36, 3), np.uint8)
DEEP = RANDOM.integers(0, 65536, (40, 36, 3), np.uint16)
STACK = RANDOM.integers(0, 100, (5, 20, 24), np.uint8)


class InspectTest(ProgramTest):
    def assert_decodes(self, expected, *options, slack=0):
        """`expected` maps file names to their images, which all have one shape."""
        report = self.report("inspect", *expected, "--dump", ".out.npy", *options)
        self.assertEqual([file for file in report["files"] if not file["used"]], [])
        pixels = np.load(self.folder / ".out.npy")
        self.assertEqual(pixels.dtype, np.float32)
        for name, images in expected.items():
            np.testing.assert_allclose(pixels[: len(images)], images, 0, slack, err_msg=name)
            pixels = pixels[len(images):]
        self.assertEqual(len(pixels), 0)

    def test_an_input_is_never_written_over(self):
        np.save(self.folder / "a.npy", STACK)
        self.assert_refused("is an input", "inspect", "a.npy", "--dump", "a.npy")

    def test_pictures(self):
        picture = Image.fromarray(RGB)
        kinds = {
            "RGB": "png jpg tif bmp ppm webp",
            "RGBA": "png tif webp",
            "P": "png tif bmp",
            "CMYK": "jpg tif",
            "L": "png jpg tif bmp pgm",
            "LA": "png tif",
            "1": "png tif bmp pbm",
        }
        expected = {}
        for mode, extensions in kinds.items():
            for name in (f"{mode}.{extension}" for extension in extensions.split()):
                picture.convert(mode).save(self.folder / name)
                expected[name] = [np.asarray(Image.open(self.folder / name).convert("RGB"))]
        self.assert_decodes(expected, slack=1)

    def test_every_exif_orientation(self):
        expected = {}
        for orientation in range(1, 9):
            exif = Image.Exif()
            exif[0x0112] = orientation
            stored = Image.fromarray(RGB if orientation < 5 else RGB.swapaxes(0, 1))
            for name in (f"{orientation}.{extension}" for extension in ("png", "webp", "jpg")):
                stored.save(self.folder / name, exif=exif.tobytes())
                expected[name] = [ImageOps.exif_transpose(Image.open(self.folder / name))]
            tag = (274, "H", 1, orientation, False)
            path = self.folder / f"{orientation}.tif"
            tifffile.imwrite(path, np.asarray(stored), extratags=[tag])
            expected[f"{orientation}.tif"] = expected[f"{orientation}.png"]
        self.assert_decodes({name: [np.asarray(image[0])] for name, image in expected.items()})

    def test_tiff_layouts(self):
        planes = np.moveaxis(DEEP, 2, 0)
        floats = (DEEP / 7 - 100).astype(np.float32)
        files = {
            "planar.tif": (planes, {"planarconfig": "separate", "rowsperstrip": 7}, [DEEP]),
            "tiled.tif": (planes, {"planarconfig": "separate", "tile": (16, 32)}, [DEEP]),
            "big.tif": (DEEP, {"bigtiff": True, "byteorder": ">", "compression": "zlib"}, [DEEP]),
            "float.tif": (floats, {"tile": (16, 16)}, [floats]),
            "pages.tif": (np.stack([DEEP, DEEP // 2]), {}, [DEEP, DEEP // 2]),
        }
        for name, (stored, options, _) in files.items():
            tifffile.imwrite(self.folder / name, stored, photometric="rgb", **options)
        self.assert_decodes({name: images for name, (_, _, images) in files.items()})

    def test_arrays(self):
        expected = {}
        for code in "? u1 i1 <u2 >u2 >i2 <i4 >u4 <i8 >u8 <f2 >f4 <f8 >f8 g".split():
            for order in "CF":
                name = f"{len(expected)}.npy"
                np.save(self.folder / name, STACK.astype(code, order))
                expected[name] = STACK.astype(code).astype(float)
        np.savez_compressed(self.folder / "a.npz", x=STACK, note="text", labels=np.arange(5))
        scipy.io.savemat(self.folder / "5.mat", {"IMAGES": STACK.transpose(1, 2, 0) / 1, "n": 5})
        with h5py.File(self.folder / "a.h5", "w") as file:
            file.create_dataset("deep/images", data=STACK.astype(">f8"), compression="gzip")
        with h5py.File(self.folder / "73.mat", "w", userblock_size=512) as file:
            file["IMAGES"] = STACK.transpose(0, 2, 1) / 1
            file["IMAGES"].attrs["MATLAB_class"] = np.bytes_("double")
        with open(self.folder / "73.mat", "r+b") as file:
            file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
        idx = struct.pack(">4I", 0x803, *STACK.shape) + STACK.tobytes()
        (self.folder / "a-ubyte.gz").write_bytes(gzip.compress(idx))
        others = ["a.npz", "5.mat", "a.h5", "73.mat", "a-ubyte.gz"]
        self.assert_decodes(expected | {name: STACK for name in others})

        for name in ["0.npy", *others]:
            whole = (self.folder / name).read_bytes()
            (self.folder / f"cut-{name}").write_bytes(whole[: len(whole) * 3 // 4])
        report = self.report("inspect", ".", "--dump", ".out.npy")
        skipped = [file["path"] for file in report["files"] if not file["used"]]
        self.assertEqual(skipped, sorted(f"./cut-{name}" for name in ["0.npy", *others]))

    def test_an_axis_of_three_is_colour(self):
        np.save(self.folder / "one.npy", RGB)
        np.save(self.folder / "two.npy", [RGB, ~RGB])
        scipy.io.savemat(self.folder / "two.mat", {"x": np.stack([RGB, ~RGB], axis=3)})
        self.assert_decodes({"one.npy": [RGB], "two.npy": [RGB, ~RGB], "two.mat": [RGB, ~RGB]})

    def test_doubt_names_the_setting_that_decides_it(self):
        np.save(self.folder / "a.npy", RGB.transpose(2, 0, 1)[None])
        self.assert_refused("data.layout", "inspect", "a.npy")
        self.assert_decodes({"a.npy": [RGB]}, "--set", "data.layout=nchw")
        np.savez(self.folder / "b.npz", x=STACK, y=STACK + 1)
        self.assert_refused("data.variable", "inspect", "b.npz")
        self.assert_decodes({"b.npz": STACK + 1}, "--set", "data.variable=y")

    def test_van_hateren(self):
        pixels = RANDOM.integers(0, 65536, (1, 1024, 1536)).astype(">u2")
        pixels.tofile(self.folder / "A.IMC")
        self.assert_decodes({"A.IMC": pixels})

    def test_cifar_and_the_survey(self):
        images = RANDOM.integers(0, 256, (30, 32, 32, 3), np.uint8)
        records = np.c_[np.arange(30) % 2, images.transpose(0, 3, 1, 2).reshape(30, -1)]
        records[:20].astype(np.uint8).tofile(self.folder / "data_batch_1.bin")
        records[20:].astype(np.uint8).tofile(self.folder / "test_batch.bin")
        (self.folder / "batches.meta.txt").write_text("\ufeff" + "\r\n".join("abcdefghij"), "utf-8")
        self.assert_decodes({"data_batch_1.bin": images[:20]})

        report = self.report("inspect", ".", "--set", "data.patches=500", "--picture", "sheet.png")
        self.assertEqual(report["classes"], ["a", "b"])
        self.assertEqual([file["test"] for file in report["files"]], [False, True])
        values = np.array(report["eigenvalues"])
        self.assertAlmostEqual(report["variance_kept"], values[:100].sum() / values.sum(), 5)
        self.assertEqual(sum(report["histogram"]["counts"]), 400 * 256)
        self.assertGreater(np.asarray(Image.open(self.folder / "sheet.png")).std(), 10)


if __name__ == "__main__":
    unittest.main()
