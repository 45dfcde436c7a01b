"""Compute an mcRBM's features from its run file, as `patchscope features` does.

    python3 mcrbm_features.py RUN.h5 PATCHES.npy FEATURES.npy

PATCHES.npy holds items of the run's patch size, (N, H, W) or (N, H, W, 3).
"""
import sys

import h5py
import numpy as np
from scipy.special import expit


def whiten(steps: h5py.Group, patches: np.ndarray) -> np.ndarray:
    """From pixels to the model's space, (N, L)."""
    on = steps.attrs
    typed = patches.dtype in (np.uint8, np.uint16)
    white = np.iinfo(patches.dtype).max if typed else on["pixel_scale"]
    x = patches.reshape(len(patches), -1).astype(float) / white
    if on["srgb_to_linear"]:
        x = np.where(x <= 0.04045, x / 12.92, ((np.abs(x) + 0.055) / 1.055) ** 2.4)
    if on["log"]:
        x = np.log(np.maximum(x, on["log_floor"]))
    if on["remove_patch_mean"]:
        x -= x.mean(axis=1, keepdims=True)
    if on["patch_norm"] > 0:
        x *= on["patch_norm"] / np.linalg.norm(x, axis=1, keepdims=True).clip(1e-30)
    return (x - steps["mean"][:]) @ steps["whiten"][:].T


def features(model: h5py.Group, v: np.ndarray) -> np.ndarray:
    """The probabilities of the covariance units, and then of the mean units."""
    u = v
    if "colour_axes" in model:
        u = v - v @ model["colour_axes"][:] @ model["colour_axes"][:].T
    epsilon = model.attrs.get("epsilon", 0.5)
    y = u @ model["C"][:] / np.sqrt((u**2).mean(axis=1, keepdims=True) + epsilon)
    covariance_units = expit(model["bc"][:] - 0.5 * y**2 @ model["P"][:])
    mean_units = expit(model["bm"][:] + v @ model["W"][:])
    return np.hstack([covariance_units, mean_units]).astype(np.float32)


if __name__ == "__main__":
    run_file, patches_file, features_file = sys.argv[1:]
    with h5py.File(run_file, "r") as run:
        whitened = whiten(run["preprocess"], np.load(patches_file))
        np.save(features_file, features(run["model"], whitened))
