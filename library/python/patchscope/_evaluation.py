"""The result of an evaluation."""
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A log-likelihood in nats per patch, under the names that `patchscope evaluate --json` uses.

    The first four figures are of whitened patches. Those of the pixels are None if the pixels have
    no density, and `pixel_density` then says why.
    """

    log_likelihood: float
    standard_error: float
    estimator_error: float
    per_item: NDArray[np.float64] = field(repr=False)
    exact: bool
    settled: bool
    method: str
    verdict: str
    pixel_density: str
    log_likelihood_pixels: float | None = None
    standard_error_pixels: float | None = None
    bits_per_pixel: float | None = None
    per_item_pixels: NDArray[np.float64] | None = field(default=None, repr=False)
