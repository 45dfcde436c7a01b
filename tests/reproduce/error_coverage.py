#!/usr/bin/python3
"""How often a held-out figure lies within two standard errors of that of the whole pictures.

    tests/reproduce/error_coverage.py

Each seed holds out other regions, and fits a Gaussian to the rest.
"""

import tempfile

from common import ROOT, headings, patchscope, row, settings

SEEDS = 20
PHOTOGRAPHS = ROOT / "resources/photos"


def main() -> None:
    headings("Data", "Over regions", "Over patches")
    for data in PHOTOGRAPHS / "cat.jpg", PHOTOGRAPHS:
        covered = {"standard_error": 0, "standard_error_over_patches": 0}
        for seed in range(SEEDS):
            with tempfile.TemporaryDirectory() as folder:
                run = f"{folder}/run.h5"
                patchscope("train", "--data", data, "--iterations", 1, "--out", run, *settings(
                    {"model.kind": "gaussian", "data.patches": 20_000, "data.seed": seed}))
                held_out = patchscope("evaluate", run)
                whole = patchscope("evaluate", run, "--data", data, "--count", 20_000)
            miss = abs(held_out["log_likelihood"] - whole["log_likelihood"])
            for key in covered:
                covered[key] += miss < 2 * held_out[key]
        row(data.name, *(f"{count} of {SEEDS}" for count in covered.values()))


if __name__ == "__main__":
    main()
