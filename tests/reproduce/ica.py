#!/usr/bin/python3
"""The kind `ica` against scikit-learn's FastICA, on the same whitened patches of photographs.

    tests/reproduce/ica.py OUT

It needs Debian's python3-sklearn.
"""

import pathlib
import sys

import h5py
import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import FastICA

from common import Array, headings, row, settings, train_once

# A run keeps up to 4,000 of its training patches, so here it keeps all.
CHOICES = {"model.kind": "ica", "data.patch_size": 8, "data.components": 25, "data.patches": 4000}


def fast_ica(patches: Array, start: Array | None) -> Array:
    """One filter a row."""
    solver = FastICA(whiten=False, fun="logcosh", w_init=start, max_iter=2000, tol=1e-6,
                     random_state=0)
    return np.asarray(solver.fit(patches).components_)


def main(out: str) -> None:
    path = train_once(pathlib.Path(out) / "ica.h5", *settings(dict(CHOICES)), "--iterations", 2000)
    with h5py.File(path) as run:
        patches = run["data/training"][()].astype(float)
        ours = run["model/W"][()].T.astype(float)
    headings("Filters", "Mean log cosh y", "Cosine with ours: median", "Least")
    for name, filters in (("Patchscope", ours),
                          ("scikit-learn, from our filters", fast_ica(patches, ours)),
                          ("scikit-learn, from its own start", fast_ica(patches, None))):
        cosines = np.abs(ours @ filters.T)
        matched = cosines[linear_sum_assignment(-cosines)]
        row(name, f"{np.log(np.cosh(patches @ filters.T)).mean():.5f}",
            f"{np.median(matched):.4f}", f"{matched.min():.4f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
