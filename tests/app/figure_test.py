"""`figure`, `animate` and `report`, read back with poppler, librsvg, Pillow and ffmpeg."""
import base64
import csv
import io
import re
import resource
import unittest
import xml.etree.ElementTree as ElementTree

import h5py
import numpy as np
from PIL import Image, ImageFont

from export_support import HOSTILE_NAME, TrainedRunTest, read_with

SVG = "{http://www.w3.org/2000/svg}"
LINK = "{http://www.w3.org/1999/xlink}href"


def grey(file):
    return np.asarray(Image.open(file).convert("L")).astype(int)


def small_files_only():
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


class BilinearFigureTest(TrainedRunTest):
    def draw(self, out, *arguments):
        self.report("figure", "run.h5", *arguments, "--out", out, "--threads", 1)
        return self.folder / out

    def numbers(self, *arguments):
        with open(self.draw("numbers.csv", *arguments), newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def basis(self):
        return (self.stored("preprocess/dewhiten") @ self.stored("model/Phi")).T.reshape(-1, 8, 8)

    def assert_exact_tile(self, picture, values):
        zoom = len(picture) // 8
        pixels = picture[::zoom, ::zoom]
        np.testing.assert_array_equal(picture, np.kron(pixels, np.ones((zoom, zoom))))
        np.testing.assert_allclose(pixels, 127.5 + 127.5 * values / np.abs(values).max(), atol=0.51)

    def test_every_listed_view_fits_one_column(self):
        status, output, _ = self.call("figure", "run.h5", "--list")
        names = output.splitlines()
        self.assertEqual(status, 0)
        self.assertGreaterEqual(len(names), 12)
        self.assertEqual(len(names), len(set(names)))
        self.assertLessEqual({"culpepper-3", "culpepper-4", "culpepper-5"}, set(names))
        for name in names:
            self.assertRegex(name, "^[a-z0-9-]+$")
        svg = ElementTree.parse(self.draw("all.svg", *names, "--columns", 1, "--width-mm", 85))
        lines = [text.text for text in svg.iter(SVG + "text")]
        self.assertEqual(sum(bool(re.fullmatch(r"\(\w\w?\)", line)) for line in lines), len(names))
        self.assertEqual([line for line in lines if line.endswith("…")], [])

    def test_titles_and_notes_are_the_users(self):
        svg = ElementTree.parse(self.draw("own.svg", "filters-phi", "likelihood", "--title", "All",
                                          "--panel-title", "<Mine>", "--panel-title", "",
                                          "--note", "Ours"))
        lines = {text.text for text in svg.iter(SVG + "text")}
        self.assertLessEqual({"All", "<Mine>", "Ours"}, lines)
        self.assertFalse(any("Held-out" in line or "estimate" in line for line in lines))

    def test_pdf_has_its_width_embedded_fonts_and_exact_tiles(self):
        pdf = self.draw("phi.PDF", "filters-phi", "--width-mm", 85)
        points = float(re.search(r"Page size: +([\d.]+)", read_with("pdfinfo", pdf))[1])
        self.assertAlmostEqual(points / 72 * 25.4, 85, delta=0.2)
        fonts = read_with("pdffonts", pdf).splitlines()[2:]
        self.assertEqual({line.split()[-5] for line in fonts}, {"yes"})
        images = read_with("pdfimages", "-list", pdf).splitlines()[2:]
        self.assertEqual({tuple(line.split()[8:10]) for line in images}, {("image", "no")})
        read_with("pdfimages", "-png", pdf, self.folder / "tile")
        for index, values in enumerate(self.basis()):
            self.assert_exact_tile(grey(self.folder / f"tile-{index:03}.png"), values)

    def test_a_plot_is_all_vectors(self):
        pdf = self.draw("prior.pdf", "prior")
        self.assertEqual(read_with("pdfimages", "-list", pdf).splitlines()[2:], [])
        self.assertIn("Density", read_with("pdftotext", pdf, "-"))

    def test_svg_has_its_width_its_font_and_exact_tiles(self):
        root = ElementTree.parse(self.draw("phi.svg", "filters-phi", "--width-mm", 85)).getroot()
        self.assertEqual(root.get("width"), "85mm")
        for image, values in zip(root.iter(SVG + "image"), self.basis()):
            data = image.get(LINK).removeprefix("data:image/png;base64,")
            self.assert_exact_tile(grey(io.BytesIO(base64.b64decode(data))), values)
        font = re.search(r"base64,([^)]+)\)", root.find(f".//{SVG}style").text)[1]
        letters = ImageFont.truetype(io.BytesIO(base64.b64decode(font)))
        self.assertNotEqual(bytes(letters.getmask("S")), bytes(letters.getmask("h")))

    def test_the_three_formats_show_the_same_plot(self):
        arguments = ("prior", "--width-mm", 127, "--dpi", 100)
        png = grey(self.draw("a.png", *arguments))
        pdf, svg = self.draw("a.pdf", *arguments), self.draw("a.svg", *arguments)
        read_with("pdftoppm", "-r", 100, "-png", "-singlefile", pdf, self.folder / "b")
        read_with("rsvg-convert", "-d", 100, "-p", 100, svg, "-o", self.folder / "c.png")
        self.assertEqual(png.shape[1], 500)
        for other in (grey(self.folder / "b.png"), grey(self.folder / "c.png")):
            np.testing.assert_allclose(other.shape, png.shape, atol=2)
            rows = min(len(png), len(other))
            likeness = np.corrcoef(png[:rows].ravel(), other[:rows, :500].ravel())[0, 1]
            self.assertGreater(likeness, 0.8)

    def test_png_states_its_resolution_and_takes_a_dark_background(self):
        image = Image.open(self.draw("a.png", "prior", "--dpi", 150, "--dark", "--height-mm", 50.8))
        self.assertAlmostEqual(image.info["dpi"][0], 150, delta=0.1)
        self.assertEqual(image.size, (1063, 300))
        self.assertLess(max(image.getpixel((0, 0))), 60)

    def test_the_numbers_are_the_models(self):
        rows = self.numbers("groups-psi", "--groups", 5, 2)
        psi = self.stored("model/Psi")
        self.assertEqual([row["Group"] for row in rows if row["Rank"] == "1"], ["5", "2"])
        self.assertEqual(int(rows[0]["Filter"]), np.abs(psi[:, 5]).argmax())
        for row in rows:
            self.assertEqual(np.float32(row["Weight"]), psi[int(row["Filter"]), int(row["Group"])])

    def test_options_choose_the_view_of_a_bank_and_the_iteration(self):
        def tiles(*options):
            rows = self.numbers("filters-phi", *options)
            return np.array([list(row.values())[1:] for row in rows], float)

        np.testing.assert_allclose(tiles(), self.basis().reshape(16, 64), atol=1e-5)
        filters = self.stored("model/Phi").T @ self.stored("preprocess/whiten")
        np.testing.assert_allclose(tiles("--as", "filter"), filters, rtol=1e-4, atol=1e-4)
        self.assertGreater(np.abs(tiles("--iteration", 0) - tiles()).max(), 1e-4)

    def test_a_runs_name_stays_text(self):
        arguments = ("culpepper-5", "--with", "run.h5", "--count", 4)
        root = ElementTree.parse(self.draw("a.svg", *arguments)).getroot()
        self.assertIn(HOSTILE_NAME, " ".join(text.text for text in root.iter(SVG + "text")))
        self.assertTrue(self.numbers(*arguments)[0]["Panel"].startswith("'" + HOSTILE_NAME))

    def test_a_bare_model_draws(self):
        with h5py.File(self.folder / "run.h5", "r+") as run:
            for name in set(run) - {"model"}:
                del run[name]
        names = self.report("figure", "run.h5", "--list")["views"]
        self.assertIn("samples", names)
        self.assertTrue(self.draw("all.svg", *names).exists())
        self.assertGreaterEqual(self.report("report", "run.h5", "--out", "report.pdf")["pages"], 1)
        self.assert_refused("no history", "animate", "run.h5", "--out", "frames")

    def test_bad_requests_are_refused_and_leave_nothing(self):
        for hint, *arguments in [
            ("filters-phi", "nonsense", "--out", "a.png"),
            (".svg", "prior", "--out", "a.jpg"),
            ("No such file", "prior", "--out", "missing/a.png"),
            ("from 0 to 15", "groups-psi", "--groups", 16, "--out", "a.png"),
            ("ends at 30", "prior", "--iteration", 31, "--out", "a.png"),
            ("--width-mm", "prior", "--width-mm", "nan", "--out", "a.png"),
            ("too large", "prior", "--width-mm", 2000, "--dpi", 2400, "--out", "a.png"),
            ("no room", "prior", "--width-mm", 20, "--font-size", 30, "--out", "a.pdf"),
            ("--list", "--out", "a.png"),
        ]:
            with self.subTest(arguments):
                self.assert_refused(hint, "figure", "run.h5", *arguments)
        self.assert_nothing_left()

    def test_a_failed_write_keeps_the_old_file(self):
        for name, *command in [
            ("a.pdf", "figure", "run.h5", "filters-phi"),
            ("a.mat", "weights", "run.h5"),
            ("a.npz", "weights", "run.h5"),
            ("a.mp4", "animate", "run.h5", "--frames", 2),
        ]:
            with self.subTest(name):
                (self.folder / name).write_text("old")
                self.assert_refused(
                    f"Cannot write {name}", *command, "--out", name, preexec_fn=small_files_only)
                self.assertEqual((self.folder / name).read_text(), "old")
                self.assert_nothing_left(name)
                (self.folder / name).unlink()

    def test_numbered_frames_replace_an_earlier_series(self):
        folder = self.folder / "frames"
        folder.mkdir()
        (folder / "frame-0100.png").touch()
        for count in (5, 3):
            self.report("animate", "run.h5", "filters-phi", "--frames", count, "--dpi", 50,
                        "--out", folder)
        frames = [f"frame-000{i}.png" for i in range(3)]
        self.assertEqual({path.name for path in folder.iterdir()}, {*frames, "frame-0100.png"})
        first, last = grey(folder / frames[0]), grey(folder / frames[2])
        self.assertEqual(first.shape, last.shape)
        self.assertTrue((first != last).any())

    def test_a_video_has_its_frames(self):
        self.report("animate", "run.h5", "--frames", 4, "--fps", 5, "--dpi", 50, "--out", "a.mp4")
        facts = read_with("ffprobe", "-v", "error", "-show_streams", self.folder / "a.mp4")
        for fact in ("codec_name=h264", "nb_frames=4", "r_frame_rate=5/1"):
            self.assertIn(fact, facts.split())

    def test_the_report_has_all_its_parts(self):
        pages = self.report("report", "run.h5", "--out", "report.pdf", "--threads", 1)["pages"]
        facts = read_with("pdfinfo", self.folder / "report.pdf")
        self.assertRegex(facts, f"Pages: +{pages}\n")
        self.assertIn("A4", facts)
        text = " ".join(read_with("pdftotext", self.folder / "report.pdf", "-").split())
        for part in (HOSTILE_NAME, "8 × 8 grey patches", "30 iterations", "Culpepper", "Neal",
                     "nats per patch", "1 file,", "patches.npy", "Figure 4.", "model.prior"):
            self.assertIn(part, text)


class McrbmFigureTest(TrainedRunTest):
    shape = (8, 8, 3)
    settings = ["data.colour=true", "model.kind=mcrbm", "model.size=16", "model.mean_units=9"]

    def test_the_papers_figures_are_ready(self):
        names = [f"ranzato-{number}" for number in (1, 3, 4, 5, 6, 7)]
        self.report("figure", "run.h5", *names, "--count", 4, "--dpi", 72, "--out", "a.png")
        pixels = np.asarray(Image.open(self.folder / "a.png")).astype(int)
        self.assertGreater(np.abs(pixels[..., 0] - pixels[..., 2]).max(), 50)


if __name__ == "__main__":
    unittest.main()
