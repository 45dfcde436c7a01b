"""Filters and groups as pictures for a notebook. Figures for print are made by the program."""
from __future__ import annotations

import base64
import html
import io
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from PIL import Image

if TYPE_CHECKING:
    from ._core import Run, _Bank, _Grouping

WIDTH = 800  # In pixels, which the magnification aims at.
LARGEST_TILE = 64
SHOWN_GROUPS = 24


def bank_image(bank: _Bank) -> Image.Image:
    """Each tile is scaled to its own peak."""
    tiles = bank["pixels"]
    columns = bank["columns"] or min(len(tiles), math.ceil(math.sqrt(2 * len(tiles))))
    return _mosaic({divmod(index, columns): _to_peak(tile) for index, tile in enumerate(tiles)})


def grouping_image(grouping: _Grouping, bank: _Bank, groups: Sequence[int]) -> Image.Image:
    """A column holds a group's strongest members times their weights, on one scale."""
    cells = {}
    for column, group in enumerate(groups):
        members = grouping["members"][group] or [0]
        weights = grouping["weights"][group, members].reshape(-1, 1, 1, 1)
        for row, tile in enumerate(_to_peak(weights * bank["pixels"][members])):
            cells[row, column] = tile
    return _mosaic(cells)


def usual_groups(grouping: _Grouping) -> list[int]:
    """Evenly spaced, since the strongest would flatter the model."""
    total = len(grouping["members"])
    count = min(total, SHOWN_GROUPS)
    return [index * total // count for index in range(count)]


def run_html(run: Run) -> str:
    parts = [f"<p><b>{html.escape(run.title)}</b>, at iteration {run.iteration:,}</p>"]
    banks = run.banks()
    for bank in banks:
        caption = f"{bank['title']}. Each is scaled to its own peak."
        parts.append(_figure(bank_image(bank), caption))
    for grouping in run.groupings():
        groups = usual_groups(grouping)
        caption = (f"{grouping['title']}, {len(groups)} of {len(grouping['members'])}. Each column "
                   f"holds a group’s strongest members, times their weights. {grouping['meaning']}")
        parts.append(_figure(grouping_image(grouping, banks[grouping["bank"]], groups), caption))
    return "\n".join(parts)


def _to_peak(values: NDArray[np.float32]) -> NDArray[np.float32]:
    return values / (np.abs(values).max() or 1)


def _mosaic(cells: dict[tuple[int, int], NDArray[np.float32]]) -> Image.Image:
    """Tiles from −1 to 1, by row and column, with zero at mid-grey and sharp pixels."""
    height, width, channels = next(iter(cells.values())).shape
    rows, columns = np.max(list(cells), axis=0) + 1
    zoom = max(1, min(WIDTH // (columns * width), LARGEST_TILE // max(height, width)))
    gap = 1 if zoom == 1 else 2
    down, across = height * zoom + gap, width * zoom + gap
    sheet = np.full((rows * down - gap, columns * across - gap, channels), 255, np.uint8)
    for (row, column), tile in cells.items():
        levels = np.clip(128 + 127.5 * tile, 0, 255).repeat(zoom, 0).repeat(zoom, 1)
        sheet[row * down:, column * across:][:height * zoom, :width * zoom] = levels
    return Image.fromarray(sheet[:, :, 0] if channels == 1 else sheet)


def _figure(image: Image.Image, caption: str) -> str:
    png = io.BytesIO()
    image.save(png, "PNG")
    source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode()
    return (f'<p style="max-width: {WIDTH}px">{html.escape(caption)}</p><img src="{source}" '
            f'alt="{html.escape(caption)}" style="image-rendering: pixelated">')
