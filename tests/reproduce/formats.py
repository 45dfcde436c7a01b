#!/usr/bin/python3
"""Checks `inspect --dump` against Pillow, OpenCV, tifffile, NumPy, SciPy and h5py.

    tests/reproduce/formats.py FOLDER

FOLDER holds public test files, such as PngSuite and those of Pillow and SciPy. A file must decode
to the reference's pixels or be refused by name. The exit status is 1 if any is misread.
Needs python3-opencv and imagemagick, beside the packages of the tests.
"""

import collections
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

import cv2
import h5py
import numpy as np
import scipy.io
import tifffile
from PIL import Image, ImageOps

from common import PROGRAM, Array


def by_pillow(path: pathlib.Path) -> Array:
    image = ImageOps.exif_transpose(Image.open(path))
    return np.asarray(image.convert("L" if image.mode in ("1", "L", "LA") else "RGB"))


def picture(path: pathlib.Path) -> Array:
    """Pillow cuts colour to 8 bits, so deeper files need another reader."""
    if path.suffix == ".png" and path.read_bytes()[24] == 16:
        pixels = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
        grey = path.read_bytes()[25] in (0, 4)
        return np.atleast_3d(pixels)[:, :, 0] if grey else pixels[:, :, 2::-1]
    if path.suffix.startswith(".tif"):
        page: Any = tifffile.TiffFile(path).pages[0]
        if page.samplesperpixel == 4 and page.bitspersample == 16:
            return cv2.imread(str(path), cv2.IMREAD_UNCHANGED)[:, :, 2::-1]
        if page.samplesperpixel == 3 and page.bitspersample == 16:
            # ImageMagick has the LZW decoder that Debian's tifffile lacks.
            command = ["convert", str(path), "-depth", "16", "-endian", "LSB", "rgb:-"]
            raw = subprocess.check_output(command)
            return np.frombuffer(raw, "<u2").reshape(page.imagelength, page.imagewidth, 3)
        if page.bitspersample == 12:
            return np.asarray(Image.open(path))
        if page.bitspersample > 8:
            return np.asarray(page.asarray())
    return by_pillow(path)


def leaves(value: Any) -> list[Array]:
    """The arrays of real numbers in a variable, which may be a cell array or a structure."""
    array = np.asarray(value)
    if array.dtype.names:
        return [leaf for name in array.dtype.names for leaf in leaves(array[name])]
    if array.dtype == object:
        cells = [cell for cell in array.flat if isinstance(cell, np.ndarray)]
        return [leaf for cell in cells for leaf in leaves(cell)]
    return [array] if array.dtype.kind in "biuf" else []


def largest(arrays: Any) -> Array:
    values = [leaf for name in arrays if not name.startswith("__") for leaf in leaves(arrays[name])]
    return max(values, key=lambda array: sum(size > 1 for size in array.shape))


def reference(path: pathlib.Path) -> Array:
    """As (N, H, W) or (N, H, W, 3)."""
    if path.suffix == ".mat":
        in_hdf5 = h5py.is_hdf5(path)
        array = largest(h5py.File(path)).T if in_hdf5 else largest(scipy.io.loadmat(path))
        return np.moveaxis(np.atleast_3d(array), 2, 0)
    if path.suffix in (".npy", ".npz"):
        array = np.load(path) if path.suffix == ".npy" else largest(np.load(path))
        return array if array.ndim == 3 else array[None]
    return picture(path)[None]


def check(path: pathlib.Path, out: pathlib.Path) -> tuple[str, str]:
    command = [PROGRAM, "inspect", str(path), "--dump", str(out)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode == 2 and path.name in result.stderr:
        return "refused", result.stderr.strip().replace(str(path.parent) + "/", "")
    if result.returncode != 0:
        return "misread", f"{path.name}: exit status {result.returncode}"
    ours, theirs = np.load(out), reference(path).astype(np.float32)
    # Libraries round CMYK differently.
    slack = 1 if "cmyk" in path.name else 0
    if ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=slack, equal_nan=True):
        return "right", ""
    return "misread", f"{path.name}: shape {ours.shape}, where the reference has {theirs.shape}"


def main() -> int:
    suffixes = {".png", ".jpg", ".tif", ".tiff", ".bmp", ".webp", ".mat", ".npy", ".npz"}
    tally: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(pathlib.Path(sys.argv[1]).rglob("*")):
            if path.suffix in suffixes:
                verdict, detail = check(path, pathlib.Path(scratch) / "pixels.npy")
                tally[verdict] += 1
                if detail:
                    print(f"{verdict}: {detail}")
    print(", ".join(f"{tally[verdict]} {verdict}" for verdict in ("right", "refused", "misread")))
    return 1 if tally["misread"] or not tally["right"] else 0


if __name__ == "__main__":
    sys.exit(main())
