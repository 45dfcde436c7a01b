#!/usr/bin/python3
"""The error of `evaluate` on cRBMs with two modes, against quadrature.

Every unit pools the first few inputs, so F depends only on their norm and on that of the rest. The
bias gives the mode with the units on 60% of the mass.
"""

import pathlib
import tempfile
from typing import Any, NamedTuple

import h5py
import numpy as np
from scipy.optimize import brentq
from scipy.special import gammaln, logsumexp

from common import Array, headings, patchscope, row

INPUTS = 100
SEEDS = 3
LOG_GAUSSIAN_MASS = INPUTS / 2 * np.log(2 * np.pi)


def log_masses(norms: Array, dimension: int) -> Any:
    """The log volume of the shell around each norm, for norms that are evenly spaced in log."""
    area = np.log(2) + dimension / 2 * np.log(np.pi) - gammaln(dimension / 2)
    return area + dimension * np.log(norms) + np.log(np.log(norms[1] / norms[0]))


class Crbm(NamedTuple):
    pooled: int
    units: int
    squared_length: float

    def free_energy(self, bias: float, pooled_norm: Array, other_norm: Array) -> Any:
        square = pooled_norm**2 + other_norm**2
        drive = self.squared_length * pooled_norm**2 / self.pooled / (square / INPUTS + 0.5)
        return square / 2 - self.units * np.logaddexp(0, bias - drive / 2)

    def log_normaliser(self, bias: float) -> Any:
        norms = np.geomspace(1e-3, 25, 800)
        return logsumexp(log_masses(norms, self.pooled)[:, None]
                         + log_masses(norms, INPUTS - self.pooled)
                         - self.free_energy(bias, norms[:, None], norms))

    def write(self, bias: float, path: pathlib.Path) -> None:
        with h5py.File(path, "w") as file:
            file.attrs.update(format="patchscope-run", format_version=1)
            model = file.create_group("model")
            model.attrs.update(kind="crbm", sigma=1.0)
            model["C"] = np.eye(INPUTS, self.pooled) * self.squared_length**0.5
            model["P"] = np.full((self.pooled, self.units), 1 / self.pooled)
            model["bc"] = np.full(self.units, bias)
            model["bv"] = np.zeros(INPUTS)


MODELS = (Crbm(10, 3, 30), Crbm(30, 8, 40), Crbm(20, 5, 60), Crbm(50, 10, 60), Crbm(80, 10, 60),
          Crbm(99, 10, 60), Crbm(80, 20, 300))


def main(folder: pathlib.Path) -> None:
    data = np.random.default_rng(0).normal(size=(64, INPUTS))
    np.save(folder / "data.npy", data)
    log_normaliser = LOG_GAUSSIAN_MASS - np.log(0.4)
    headings("Pooled inputs", "Units", "Squared length", "Errors", "Settled")
    for model in MODELS:
        bias = brentq(lambda b: model.log_normaliser(b) - log_normaliser, -10, 400)
        model.write(bias, folder / "model.h5")
        norms = (np.linalg.norm(part, axis=1) for part in np.hsplit(data, [model.pooled]))
        exact = -model.free_energy(bias, *norms).mean() - log_normaliser
        results = [patchscope("evaluate", folder / "model.h5", "--data", folder / "data.npy",
                              "--seed", seed) for seed in range(SEEDS)]
        row(*model, " ".join(f"{result['log_likelihood'] - exact:+.2f}" for result in results),
            f"{sum(result['settled'] for result in results)} of {SEEDS}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(pathlib.Path(scratch))
