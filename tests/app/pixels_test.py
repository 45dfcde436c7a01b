"""No pixel is invented or lost, and files that cannot be read are called what they are."""
import gzip
import io
import pickle
import shutil
import struct
import subprocess
import tarfile
import unittest
import zipfile
import zlib

import h5py
import numpy as np
import tifffile
from PIL import Image, ImageCms, PngImagePlugin
from scipy.io import savemat

from pictures import SMALL, WHOLE, DataTest, colour_pictures, pictures, sets

GREY = pictures(12, 48, 64)
COLOUR = colour_pictures(2, 48, 64)


def exr_bytes(planes):
    """Uncompressed float32 scan lines, from a dictionary of (H, W) arrays."""
    height, width = next(iter(planes.values())).shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    channels = b"".join(f"{n}\0".encode() + struct.pack("<4i", 2, 0, 1, 1) for n in sorted(planes))
    fields = [("channels", "chlist", channels + b"\0"), ("compression", "compression", b"\0"),
              ("dataWindow", "box2i", window), ("displayWindow", "box2i", window)]
    header = b"v/1\1\2\0\0\0" + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
        for name, kind, value in fields) + b"\0"
    lines = np.stack([planes[name] for name in sorted(planes)], 1).astype("<f4")
    offsets = len(header) + 8 * height + (8 + lines[0].nbytes) * np.arange(height)
    return header + offsets.astype("<u8").tobytes() + b"".join(
        struct.pack("<2i", y, line.nbytes) + line.tobytes() for y, line in enumerate(lines))


class PixelsTest(DataTest):
    def eigenvalues(self, name, *options):
        return self.report("inspect", name, *SMALL, *options)["eigenvalues"]

    def test_a_short_mat_file_is_not_padded(self):
        stream = io.BytesIO()
        savemat(stream, {"X": GREY[0] / 1})
        whole = stream.getvalue()

        def deflated(plain):
            body = zlib.compress(plain[128:])
            return plain[:128] + struct.pack("<II", 15, len(body)) + body

        larger = whole[:160] + struct.pack("<2i", 16000, 16000) + whole[168:]
        self.path("whole.mat").write_bytes(deflated(whole))
        self.assert_reads("whole.mat", GREY[:1])
        flipped = bytearray(deflated(whole))
        flipped[-1] ^= 1
        for i, contents in enumerate([larger, deflated(larger), deflated(whole[:9000]), flipped]):
            self.path(f"{i}.mat").write_bytes(contents)
        for file in self.report("inspect", ".", *SMALL)["files"][:4]:
            self.assertIn("truncated or damaged", file["problem"])

    def test_unwritten_parts_of_hdf5_are_not_read(self):
        with h5py.File(self.path("a.h5"), "w") as file:
            for name in "end", "middle":
                file.create_dataset(name, (40, 48, 64), "u1", chunks=(5, 24, 64))[:12] = GREY
            file["middle"][30] = GREY[0]
        self.assert_reads("a.h5", GREY, *sets(variable="end"))
        self.assertIn("first 12 of its 40", self.call("inspect", "a.h5", *sets(variable="end"))[2])
        self.assert_refused("never written", "inspect", "a.h5", *sets(variable="middle"))

    def test_kinds_of_hdf5(self):
        with h5py.File(self.path("flags.h5"), "w") as file:
            file["images"] = GREY > 128
        self.assert_reads("flags.h5", GREY > 128)
        for version in "earliest", "latest":
            with h5py.File(self.path("lzf.h5"), "w", libver=version) as file:
                file.create_dataset("images", data=GREY // 64, compression="lzf", shuffle=True)
                file.flush()
                self.assert_reads("lzf.h5", GREY // 64)

        layout = h5py.VirtualLayout(GREY.shape, "u1")
        layout[:] = h5py.VirtualSource("lzf.h5", "images", GREY.shape)
        with h5py.File(self.path("virtual.h5"), "w") as file:
            file.create_virtual_dataset("images", layout)
        self.assert_reads("virtual.h5", GREY // 64)
        newer = bytearray(self.path("lzf.h5").read_bytes())
        newer[8] = 9
        self.path("newer.h5").write_bytes(newer)
        self.assert_refused("newer HDF5", "inspect", "newer.h5")
        self.path("lzf.h5").unlink()
        self.assert_refused("lzf.h5, which is missing", "inspect", "virtual.h5")

    def test_what_lies_under_alpha_0_is_not_trained_on(self):
        alpha = np.full_like(GREY[0], 255)
        alpha[:, 40:] = 0
        extensions = "png", "tif", "webp", "jp2"
        for i, extension in enumerate(extensions):
            pixels = np.where(alpha, GREY[0], GREY[i + 1])
            self.save(f"d/a.{extension}", np.dstack([pixels] * 3 + [alpha]), lossless=True)
        report = self.report("inspect", "d", *SMALL)
        self.assertEqual([file["used"] for file in report["files"]], [True, False, False, False])
        self.assertTrue(all("is a copy" in file["problem"] for file in report["files"][1:]))
        self.assertEqual(report["files"][0]["transparent"], 3 * 48 * 24)
        self.assertEqual(report["eigenvalues"], self.eigenvalues("d/a.png"))

    def test_tiff_stacks_and_palettes(self):
        deep = GREY.astype(">u2") * 16
        tifffile.imwrite(self.path("imagej.tif"), deep, imagej=True, truncate=True, byteorder=">")
        self.assert_reads("imagej.tif", deep)
        tifffile.imwrite(self.path("shaped.tif"), COLOUR, truncate=True)
        self.assert_reads("shaped.tif", COLOUR)
        self.path("cut.tif").write_bytes(self.path("imagej.tif").read_bytes()[:30000])
        self.assert_refused("truncated", "inspect", "cut.tif")
        palette = np.random.default_rng(0).integers(0, 256, (3, 256), np.uint16)
        for gain in 1, 257:
            tifffile.imwrite(self.path("a.tif"), GREY[0], colormap=palette * gain)
            self.assert_reads("a.tif", palette.T[GREY[:1]])

    def test_a_jpeg_whose_decoder_loses_its_place_is_refused(self):
        self.save("a.jpg", GREY[0], quality=90)
        whole = self.path("a.jpg").read_bytes()
        self.path("padded.jpg").write_bytes(whole[:20] + bytes(3) + whole[20:] + bytes(99))
        self.assert_reads("padded.jpg", self.decoded("a.jpg"))
        self.path("a.jpg").write_bytes(whole[:-600] + bytes(9000) + whole[-2:])
        self.assert_refused("JPEG cannot be read", "inspect", "a.jpg")

    def test_profiles_count_when_light_is_linearised(self):
        linear = sets(srgb_to_linear="true")
        self.save("plain.png", COLOUR[0])
        srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        self.save("srgb.png", COLOUR[0], icc_profile=srgb)
        self.assertEqual(self.eigenvalues("srgb.png", *linear),
                         self.eigenvalues("plain.png", *linear))

        swapped = srgb.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")
        for name in "a.png", "a.tif", "a.jpg", "a.webp":
            self.save(f"d/{name}", COLOUR[0], icc_profile=swapped)
        converted = self.decoded("d", *linear)
        self.assertEqual(len(converted), 4)
        np.testing.assert_allclose(converted, self.decoded("d")[..., ::-1], atol=0.5)

        chunks = PngImagePlugin.PngInfo()
        chunks.add(b"gAMA", struct.pack(">I", 100000))
        self.save("light.png", GREY[0], pnginfo=chunks)
        # Dequantising noise is added before the sRGB curve, so it would differ between the two.
        exact = sets(dequantise="false")
        np.testing.assert_allclose(self.eigenvalues("light.png", *linear, *exact)[:20],
                                   self.eigenvalues("light.png", *exact)[:20], rtol=2e-3)

    def test_more_picture_formats(self):
        frames = [Image.fromarray(frame) for frame in GREY]
        frames[0].save(self.path("a.gif"), save_all=True, append_images=frames[1:])
        self.assert_reads("a.gif", GREY)
        for name in "a.jp2", "a.j2k":
            self.save(name, COLOUR[0])
            self.assert_reads(name, COLOUR[:1])
        light = (COLOUR[0] / 7).astype("f4")
        self.path("a.exr").write_bytes(exr_bytes(dict(zip("RGB", light.transpose(2, 0, 1)))))
        self.assert_reads("a.exr", light[None])
        large = colour_pictures(1, 64, 96)
        self.save("a.png", large[0])
        for name, options in ("a.heic", []), ("a.avif", ["--avif"]):
            subprocess.run(["heif-enc", *options, "-q", "100", "-o", name, "a.png"],
                           cwd=self.folder, check=True, capture_output=True)
            self.assertLess(np.abs(self.decoded(name) - large).mean(), 4)
        names = ["a.gif", "a.jp2", "a.exr", "a.heic", "a.avif"]
        for name in names:
            self.path(name).write_bytes(self.path(name).read_bytes()[:-400])
        self.assert_refused("None of the 5 files", "inspect", *names)

    def test_cifar_100(self):
        items = colour_pictures(30, 32, 32)
        fine = np.arange(30) % 2 * 90
        records = np.c_[fine // 5, fine, items.transpose(0, 3, 1, 2).reshape(30, -1)]
        records.astype("u1").tofile(self.path("train.bin"))
        self.assert_reads("train.bin", items)
        self.assertEqual(self.report("inspect", "train.bin", *WHOLE)["classes"], ["0", "90"])

    def test_tables(self):
        items = pictures(30, 8, 8)
        rows = items.reshape(30, -1).tolist()
        pixels = [f"pixel{i}" for i in range(64)]
        tables = {
            "first.csv": [[i % 2, *row] for i, row in enumerate(rows)],
            "last.csv": [[*row, i % 2] for i, row in enumerate(rows)],
            "named.csv": [["", *pixels, "Label"]] + [[i, *r, i % 2] for i, r in enumerate(rows)],
            "bare.csv": rows,
            "pandas.csv": [range(64)] + rows,
        }
        for name, table in tables.items():
            self.path(name).write_text("".join(",".join(map(str, r)) + "\n" for r in table))
        excel = "\ufeffDigits\r\n\r\n" + "".join(
            f'"{["a;b", "c"][i % 2]}";' + ",0;".join(map(str, row)) + ";\r\n"
            for i, row in enumerate(rows))
        self.path("excel.csv.gz").write_bytes(gzip.compress(excel.encode()))
        classes = {"bare.csv": [], "pandas.csv": [], "excel.csv.gz": ["a;b", "c"]}
        self.assert_all_read([*tables, "excel.csv.gz"], items)
        for name in *tables, "excel.csv.gz":
            self.assertEqual(self.report("inspect", name, *WHOLE)["classes"],
                             classes.get(name, ["0", "1"]))
        self.path("bare.csv").write_text(self.path("bare.csv").read_text()[:-20])
        self.assert_refused("Line 30", "inspect", "bare.csv")
        self.path("last.csv").write_text("#N/A" + self.path("last.csv").read_text())
        self.assert_refused('Line 1 has "#N/A', "inspect", "last.csv")

    def test_an_archive_is_its_folder(self):
        for i, picture in enumerate(GREY):
            self.save(f"pets/{['cat', 'chién'][i % 2]}/{i}.{['png', 'tif'][i // 6]}", picture)
        savemat(self.path("pets/cat/more.mat"), {"X": COLOUR[0]})
        expected = self.report("inspect", "pets", *SMALL)
        for kind in "zip", "gztar":
            name = shutil.make_archive(self.path("packed"), kind, self.folder, "pets")
            found = self.report("inspect", name, *SMALL, "--picture=sheet.png")
            for key in "images", "classes", "eigenvalues":
                self.assertEqual(found[key], expected[key])
        self.fit("run.h5", "--data=packed.zip", *SMALL)
        self.report("train", "--resume=run.h5", "--iterations=1")
        self.path("cut.tar.gz").write_bytes(self.path("packed.tar.gz").read_bytes()[:9000])
        self.assert_refused("truncated", "inspect", "cut.tar.gz")

    def test_limits_hold_inside_archives(self):
        with zipfile.ZipFile(self.path("a.zip"), "w") as archive:
            archive.writestr("a.pgm", "P5 900000 900000 255 x")
        self.assert_refused("limit", "inspect", "a.zip")
        member = tarfile.TarInfo("a.npy")
        member.size = 1 << 35
        self.path("a.tar").write_bytes(member.tobuf(tarfile.GNU_FORMAT) + bytes(2048))
        self.assert_refused("limit", "inspect", "a.tar")

    def test_what_cannot_be_read_is_named_and_counted(self):
        self.save("d/a.png", GREY[0])
        self.save("d/b.tga", GREY[1])
        self.path("d/data_batch_1").write_bytes(pickle.dumps(GREY, 2))
        self.path("d/e.pkl.gz").write_bytes(gzip.compress(pickle.dumps(GREY)))
        np.save(self.path("d/f.npy"), np.array([{}, {}]))
        self.path("d/g.avi").write_bytes(b"RIFF\4\0\0\0AVI ")
        self.path("d/labels.csv").write_text("file,label\na.png,1\n")
        self.path("d/README").write_text("Taken in May.")
        report = self.report("inspect", "d", *SMALL)
        self.assertEqual((report["images"], report["skipped"]), (1, 5))
        for file, cause in zip(report["files"][1:], ["PNG", "pickle", "pickle", "pickle", "video"]):
            self.assertIn(cause, file["problem"])


if __name__ == "__main__":
    unittest.main()
