#!/usr/bin/python3
"""The density benchmark on BSDS300, in nats per patch of the pixels.

    tests/reproduce/bsds300.py FOLDER_WITH_TRAIN_AND_TEST OUT [--steps N] [--large]

Exact models score a million test patches. An annealed one scores fewer, and its paired gain over
the Gaussian scale mixture is added to that model's figure.
"""

import argparse
import math
import pathlib

import numpy as np

from common import evaluate, headings, patchscope, row, settings, train_once

EXACT_PATCHES = 1_000_000
ANNEALED_PATCHES = 10_000
BILINEAR = {"model.kind": "bilinear"}
MIXTURE_PRIOR = {"model.prior": "mixture-lognormal", "model.sigma": 0.02, "train.particles": 20_000}
LARGE = {"model.size": 256, "model.d_size": 64, "data.patches": 6_000_000}


def main(options: argparse.Namespace) -> None:
    def trained(name: str, steps: int, values: dict[str, object]) -> pathlib.Path:
        return train_once(options.out / f"{name}.h5", "--preset", "bsds300", "--data", options.data,
                          "--iterations", steps, *settings(values))

    def exact_row(run: pathlib.Path) -> tuple[float, float]:
        result = patchscope("evaluate", run, "--data", options.data / "test",
                            "--count", EXACT_PATCHES)
        nats, error = result["log_likelihood_pixels"], result["standard_error_over_patches"]
        row(run.stem, f"{nats:.2f} ± {error:.2f}", "exact")
        return nats, error

    headings("Model", "Nats per patch", "Estimate")
    exact_row(trained("gaussian", 1, {"model.kind": "gaussian"}))
    exact_row(trained("bilinear-mixture", options.steps, {}))
    if options.large:
        exact_row(trained("large-mixture", 6_000, {**LARGE}))
    gsm = trained("gsm", 60, {"model.kind": "gsm"})
    nats, error = exact_row(gsm)
    reference = evaluate(gsm, "--count", ANNEALED_PATCHES)["per_item_pixels"]
    for run in (trained("bilinear", 8_000, {**BILINEAR}),
                trained("mixture-prior", 12_000, {**BILINEAR, **MIXTURE_PRIOR})):
        result = evaluate(run, "--count", ANNEALED_PATCHES)
        gains = np.subtract(result["per_item_pixels"], reference)
        spread = math.hypot(error, gains.std(ddof=1) / len(gains) ** 0.5)
        row(run.stem, f"{nats + gains.mean():.2f} ± {spread:.2f}", result["verdict"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=pathlib.Path)
    parser.add_argument("out", type=pathlib.Path, help="a folder for runs; those in it are reused")
    parser.add_argument("--steps", type=int, default=3_000, help="of the preset's own model")
    parser.add_argument("--large", action="store_true", help="add a mixture that takes far longer")
    main(parser.parse_args())
