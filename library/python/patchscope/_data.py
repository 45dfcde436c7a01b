"""From what a user passes as X to files that the core reads.

An array is written to a temporary .npy file. It then goes through the same reader as on the command
line, and so gives the same patches.
"""
import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from sklearn.utils import check_array

from ._errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
DataLike: TypeAlias = ArrayLike | PathLike | Sequence[PathLike] | Sequence[Image.Image]

TEMPORARY_PREFIX = "patchscope-arrays-"
# What a run records as the folder of arrays that are in no file.
IN_MEMORY = Path("<Python>")


@dataclass(frozen=True)
class Data:
    """Paths, or arrays, or neither."""

    name: str
    paths: Sequence[Path] = ()
    arrays: Sequence[NDArray[Any]] = ()
    # Whether the arrays came as a list of images, and so are (N, H, W, C).
    listed: bool = False

    def __bool__(self) -> bool:
        return bool(self.paths or self.arrays)

    @property
    def rows(self) -> NDArray[Any] | None:
        """The array, if it has two axes."""
        return self.arrays[0] if self.arrays and self.arrays[0].ndim == 2 else None

    def layout(self, asked: str) -> str:
        """The data.layout in which to read it."""
        if self.listed:
            return "auto"
        return "nd" if asked == "auto" and self.rows is not None else asked

    def write(self, folder: Path) -> list[Path]:
        """Writes the arrays into the folder, and returns the paths to read."""
        if not self.arrays:
            return list(self.paths)
        if len(self.arrays) == 1:
            np.save(folder / f"{self.name}.npy", self.arrays[0])
            return [folder / f"{self.name}.npy"]
        (folder / self.name).mkdir()
        for index, array in enumerate(self.arrays):
            np.save(folder / self.name / f"{index:07}.npy", array)
        return [folder / self.name]


@contextmanager
def temporary_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=TEMPORARY_PREFIX) as folder:
        yield Path(folder).absolute()


def as_data(value: Any, name: str = "X") -> Data:
    if value is None:
        return Data(name)
    items = [value] if isinstance(value, (str, os.PathLike, Image.Image)) else value
    if isinstance(items, Iterator):
        items = list(items)
    if isinstance(items, (list, tuple)) or getattr(items, "ndim", 0) == 1:
        if len(items) == 0:
            raise InputError(f"{name} is empty.")
        if all(isinstance(item, (str, os.PathLike)) for item in items):
            paths = [Path(item).expanduser() for item in items]
            for path in paths:
                path.stat()
            return Data(name, paths=paths)
        if all(isinstance(item, Image.Image) or getattr(item, "ndim", 0) > 1 for item in items):
            images = [_image(item, name) for item in items]
            alike = len({(image.shape, image.dtype) for image in images}) == 1
            return Data(name, arrays=[np.concatenate(images)] if alike else images, listed=True)
        items = np.asarray(items)
    if getattr(items, "ndim", 2) > 2:
        return Data(name, arrays=[_numbers(items, name)])
    return Data(name, arrays=[check_array(items, input_name=name)])


def looks_like_one_picture(rows: NDArray[Any]) -> bool:
    """Whether it has a photograph's size and shape, and neighbouring rows are alike."""
    if min(rows.shape) < 128 or max(rows.shape) > 2 * min(rows.shape):
        return False
    values = rows[:, ::8].astype(float)
    near, far = (np.abs(values - np.roll(values, lag, 0)).mean() for lag in (1, len(rows) // 2))
    return bool(near < 0.8 * far)


def _numbers(value: Any, name: str) -> NDArray[Any]:
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":
        raise InputError(f"{name} should hold real numbers, not {array.dtype}.")
    return array


def _image(item: Any, name: str) -> NDArray[Any]:
    """As (1, H, W, C), which can be read in only one way."""
    if isinstance(item, Image.Image) and item.mode not in ("L", "I", "I;16", "F"):
        item = item.convert("RGB")
    image = np.atleast_3d(_numbers(item, name))
    if image.ndim > 3 or image.shape[2] not in (1, 3, 4):
        raise InputError(f"An image in {name} should have the shape (H, W), (H, W, 3) or "
                         f"(H, W, 4), not {image.shape}.")
    return image[np.newaxis, :, :, :3]
