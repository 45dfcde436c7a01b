"""How an mcRBM's samples, filters and pools are measured."""

import itertools
import pathlib
import tempfile
from typing import Any

import h5py
import numpy as np
from common import Array, patchscope

PERCENTILES = (10, 50, 90)
GOOD_FIT = 0.6  # The fraction of a filter's variance that a Gabor function or a blob explains.
LIKE_DEGREES = 22.5
COLOURED = 0.5  # The fraction of a filter's energy that is not grey.


def stripes(pictures: Array) -> tuple[float, float]:
    """The fractions of pictures that are mostly vertical and mostly horizontal.

    In those, two thirds of the energy of neighbouring pixels' differences lies along one axis.
    """
    across = np.square(np.diff(pictures, axis=2)).sum(axis=(1, 2, 3))
    down = np.square(np.diff(pictures, axis=1)).sum(axis=(1, 2, 3))
    return float(np.mean(across > 2 * down)), float(np.mean(down > 2 * across))


def sample_measures(run: pathlib.Path, count: int = 1000) -> dict[str, Array]:
    """Samples beside the training patches that the run keeps. Norms are of whitened patches."""
    with tempfile.TemporaryDirectory() as folder:
        patchscope("sample", run, "--count", count, "--whitened", "--out", f"{folder}/samples.npy")
        samples = np.load(f"{folder}/samples.npy")
    with h5py.File(run) as file:
        data = file["data/training"][()]
        dewhiten = file["preprocess/dewhiten"][()]
        shape = [file["preprocess"].attrs[key]
                 for key in ("patch_height", "patch_width", "channels")]
    pictures = [(patches @ dewhiten.T).reshape(-1, *shape) for patches in (samples, data)]
    norms = [np.percentile(np.linalg.norm(patches, axis=1), PERCENTILES)
             for patches in (samples, data)]
    deviations = [np.percentile(np.sqrt(each.var(axis=(1, 2)).mean(axis=1)), PERCENTILES)
                  for each in pictures]
    return {"stripes": np.array(stripes(pictures[0])),
            "data_stripes": np.array(stripes(pictures[1])),
            "norm_ratios": norms[0] / norms[1],
            "pixel_ratios": deviations[0] / deviations[1]}


def degrees_apart(first: Any, second: Any) -> float:
    difference = first["orientation_degrees"] - second["orientation_degrees"]
    return float(abs((difference + 90) % 180 - 90))


def are_alike(first: Any, second: Any) -> bool:
    """Both fit well, and both are coloured, or both are grey and of like orientation."""
    coloured = [fit["colourfulness"] > COLOURED for fit in (first, second)]
    if min(first["quality"], second["quality"]) < GOOD_FIT or coloured[0] != coloured[1]:
        return False
    return coloured[0] or degrees_apart(first, second) <= LIKE_DEGREES


def like_pools(pools: Array, fits: list[Any]) -> float:
    """The fraction of pools in which the leader is like two of its three runners-up."""
    members = np.argsort(-pools, axis=0)[:4].T
    return float(np.mean([sum(are_alike(fits[leader], fits[other]) for other in others) >= 2
                          for leader, *others in members]))


def filter_measures(run: pathlib.Path) -> dict[str, float]:
    report = patchscope("groups", run)
    fits = report["banks"]["c"]["fits"]
    with h5py.File(run) as file:
        pools = file["model/P"][()]
    return {"structured": float(np.mean([fit["quality"] >= GOOD_FIT for fit in fits])),
            "like_pools": like_pools(pools, fits),
            "like_by_chance": like_pools(np.random.default_rng(0).permutation(pools), fits),
            "partners": report["groupings"]["p"]["weight_share"]}


def moment(run: pathlib.Path, iteration: int, folder: str) -> pathlib.Path:
    """A run file whose model is that of the last snapshot at or before the iteration."""
    path = pathlib.Path(folder) / "moment.h5"
    with h5py.File(run) as source, h5py.File(path, "w") as copy:
        copy.attrs.update(source.attrs)
        past = [each for each in source["history"].values() if each.attrs["iteration"] <= iteration]
        source.copy(past[-1]["model"], copy, "model")
        for name in ("preprocess", "data", "settings"):
            source.copy(name, copy)
    return path


def sheet_measures(run: pathlib.Path) -> dict[str, tuple[float, float]]:
    """How far apart grey filters lie: for neighbours on the sheet, and for any two."""
    fits = patchscope("groups", run)["banks"]["c"]["fits"]
    with h5py.File(run) as file:
        sheet = np.arange(len(fits)).reshape(-1, file["model"].attrs["sheet_columns"])
    neighbours = [(int(i), int(j)) for axis in (0, 1)
                  for i, j in zip(sheet.flat, np.roll(sheet, 1, axis).flat)]
    grey = [fit["quality"] >= GOOD_FIT and fit["colourfulness"] <= COLOURED for fit in fits]
    degrees, pixels = [], []
    for pairs in (neighbours, list(itertools.combinations(range(len(fits)), 2))):
        kept = [(fits[i], fits[j]) for i, j in pairs if grey[i] and grey[j]]
        degrees.append(float(np.mean([degrees_apart(*pair) for pair in kept])))
        pixels.append(float(np.mean([np.hypot(a["x"] - b["x"], a["y"] - b["y"]) for a, b in kept])))
    return {"Orientation, degrees": (degrees[0], degrees[1]),
            "Position, pixels": (pixels[0], pixels[1])}
