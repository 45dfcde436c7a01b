#!/usr/bin/python3
"""Synthesis and inpainting of four Brodatz textures, by Kivinen and Williams's (2012) protocol.

    tests/reproduce/textures.py BRODATZ_FOLDER OUT [--seconds S | --steps N] [--only D6...]

The top half of each texture trains a field, and the bottom half tests it. The folder holds D6.gif,
D21.gif, D53.gif and D77.gif. OUT gets a picture of each texture beside a sample and some fillings.
The script needs python3-opencv.
"""

import argparse
import pathlib

import cv2
import numpy as np
from PIL import Image

from common import Array, experiment, headings, patchscope, row, train_once

SIDES = {"D6": 320, "D21": 480, "D53": 320, "D77": 480}
SAMPLE, WINDOW, WINDOWS = 120, 19, 128
CROP, HOLE = 76, 54
INSIDE = np.s_[(CROP - HOLE) // 2:(CROP + HOLE) // 2, (CROP - HOLE) // 2:(CROP + HOLE) // 2]


def pieces(images: list[Array], side: int, count: int) -> list[Array]:
    """Squares at random places, from each image in turn."""
    random = np.random.default_rng(0)
    chosen = [images[i % len(images)] for i in range(count)]
    corners = [random.integers(np.array(image.shape) - side + 1) for image in chosen]
    return [image[y:y + side, x:x + side] for image, (y, x) in zip(chosen, corners)]


def best_matches(images: list[Array], half: Array, mean: float) -> Array:
    """For random windows, the best normalised cross-correlation with any window of `half`."""
    return np.array([
        cv2.matchTemplate(np.float32(half - mean), np.float32(window - mean),
                          cv2.TM_CCORR_NORMED).max()
        for window in pieces(images, WINDOW, WINDOWS)])


def mssim(a: Array, b: Array) -> float:
    """Wang et al.'s (2004) mean structural similarity, for grey levels from 0 to 255."""
    def local(values: Array) -> Array:
        return np.asarray(cv2.GaussianBlur(values, (11, 11), 1.5))[5:-5, 5:-5]

    a, b = a.astype(float), b.astype(float)
    product, squares = local(a) * local(b), local(a) ** 2 + local(b) ** 2
    luminance = (2 * product + 2.55 ** 2) / (squares + 2.55 ** 2)
    structure = (2 * (local(a * b) - product) + 7.65 ** 2) / (
        local(a * a + b * b) - squares + 7.65 ** 2)
    return float((luminance * structure).mean())


def filled(run: pathlib.Path, crop: Array, seed: int, choices: list[str]) -> Array:
    hole = np.zeros(crop.shape, bool)
    hole[INSIDE] = True
    damaged, mask, out = (run.with_name(f"{name}.png") for name in ("damaged", "mask", "filled"))
    Image.fromarray(np.where(hole, 0, crop)).save(damaged)
    Image.fromarray(hole).save(mask)
    patchscope("restore", run, "--data", damaged, "--mask", mask, "--seed", seed, *choices,
               "--out", out)
    return np.asarray(Image.open(out))


def measure(name: str, options: argparse.Namespace) -> None:
    picture = Image.open(options.data / f"{name}.gif").convert("L")
    texture = np.asarray(picture.resize((SIDES[name],) * 2, Image.BICUBIC))
    top, bottom = np.split(texture, 2)
    halves = [options.out / f"{name}-{half}.png" for half in ("top", "bottom")]
    for half, file in zip((top, bottom), halves):
        Image.fromarray(half).save(file)
    # Held-out crops are only shown. Naming some leaves all of the top half to learn from.
    budget = ["--iterations", options.steps] if options.steps else ["--seconds", options.seconds]
    run = train_once(options.out / f"{name}.h5", "--preset", "texture", "--data", halves[0],
                     "--test-data", halves[1], *budget)

    mean = float(texture.mean())
    row(name, "The training half", f"{best_matches([top], bottom, mean).mean():.3f}", "", "", "")
    row(name, "The test half", "", f"{best_matches([bottom], top, mean).mean():.3f}", "", "")
    crops = pieces([bottom], CROP, options.crops)
    for form in options.forms:
        choices = ["--smooth"] if form == "smooth" else []
        file = options.out / f"{name}-{form}.npy"
        patchscope("sample", run, "--size", SAMPLE, SAMPLE, "--count", options.samples, *choices,
                   "--out", file)
        samples = list(np.load(file))
        nearness = best_matches(samples, top, mean)
        pairs = [(crop, filled(run, crop, seed, choices))
                 for seed, crop in enumerate(crops * options.seeds)]
        row(name, f"Samples, {form}", f"{best_matches(samples, bottom, mean).mean():.3f}",
            f"{nearness.mean():.3f}, at most {nearness.max():.3f}",
            f"{np.mean([mssim(a[INSIDE], b[INSIDE]) for a, b in pairs]):.3f}",
            f"{np.mean([mssim(a, b) for a, b in pairs]):.3f}")
        shown = [bottom[:SAMPLE, :SAMPLE], *samples[:2], *(a for pair in pairs[:2] for a in pair)]
        sheet = np.hstack([np.pad(image, ((0, SAMPLE - len(image)), (0, 4))) for image in shown])
        Image.fromarray(sheet.clip(0, 255).astype(np.uint8)).save(file.with_suffix(".png"))


def main() -> None:
    parser = experiment(__doc__, seconds=600)
    parser.add_argument("--steps", type=int, help="of training, in place of --seconds")
    parser.add_argument("--only", nargs="+", choices=SIDES, default=list(SIDES))
    parser.add_argument("--forms", nargs="+", choices=["raw", "smooth"], default=["raw", "smooth"])
    parser.add_argument("--samples", type=int, default=WINDOWS, help="fewer share the 128 windows")
    parser.add_argument("--crops", type=int, default=20, help="to fill in")
    parser.add_argument("--seeds", type=int, default=5, help="for each crop")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    headings("Texture", "Windows of", "TSS", "Best match in the training half",
             "MSSIM of the hole", "Of the whole crop")
    for name in options.only:
        measure(name, options)


if __name__ == "__main__":
    main()
