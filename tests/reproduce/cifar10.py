#!/usr/bin/python3
"""Table 1 of Ranzato and Hinton (2010), and the pooled features of small patches.

The models learn from CIFAR-10's training images without their labels, in place of Tiny Images.
"""

import argparse
import pathlib
from collections.abc import Callable
from functools import partial

from common import experiment, headings, patchscope, percent, row, settings, train_once, trained

# Each gives 225 features a patch, and so 11,025 on a 7 × 7 grid.
MODELS: dict[str, tuple[dict[str, object], str]] = {
    "grbm": ({"model.kind": "grbm", "model.size": 225}, "59.7%"),
    "crbm-225": ({"model.kind": "crbm", "model.size": 225}, "63.6%"),
    "crbm-900": (
        {
            "model.kind": "crbm",
            "model.size": 900,
            "model.pooling": "topographic",
            "model.mask": "true",
        },
        "64.7%",
    ),
    "mcrbm": ({}, "68.2%"),
}
# For a layer of each size, so that each takes a few minutes.
EPOCHS = {8192: 1, 4096: 1, 1024: 5, 384: 30}
# The narrow layers keep more of the classes at a rate above the default.
RATES = {8192: 0.05, 4096: 0.05, 1024: 0.2, 384: 0.2}


def model(options: argparse.Namespace, name: str, values: dict[str, object]) -> pathlib.Path:
    choices = ["--data", options.data, "--preset", "cifar10", *settings(values)]
    return trained(options, f"cifar10-{name}", *choices)


def report(options: argparse.Namespace, name: str, paper: str, *choices: object) -> None:
    limits = ["--labels", options.images, "--test-images", options.images]
    result = patchscope("classify", *choices, "--classifier", "logistic", *limits)
    shares = (result[key] for key in ("validation_accuracy", "accuracy"))
    row(name, result["features"], *map(percent, shares), paper)


def models(options: argparse.Namespace) -> None:
    for name, (values, paper) in MODELS.items():
        report(options, name, paper, model(options, name, values), "--stride", 4)


def pooled(options: argparse.Namespace) -> None:
    run = train_once(options.out / "cifar10-patches.h5", "--data", options.data,
                     "--preset", "cifar10-patches", "--iterations", 200)
    report(options, "cifar10-patches", "", run)


def stack(options: argparse.Namespace, sizes: tuple[int, ...]) -> pathlib.Path:
    """The mcRBM under these layers. The lower ones are shared with other stacks."""
    run = options.out / f"cifar10-stack-{'-'.join(map(str, sizes))}.h5"
    if not run.exists():
        below: list[object]
        if len(sizes) == 1:
            below = [model(options, "mcrbm", MODELS["mcrbm"][0]), "--stride", 4]
        else:
            below = [stack(options, sizes[:-1]), "--keep", len(sizes) - 1]
        patchscope("stack", *below, "--data", options.data, "--images", options.images,
                   "--layers", max(1, sizes[-1] // options.shrink),
                   "--epochs", options.longer * EPOCHS[sizes[-1]], "--rate", RATES[sizes[-1]],
                   "--out", run)
    return run


def stacked(sizes: tuple[int, ...], paper: str, options: argparse.Namespace) -> None:
    name = f"mcrbm under {'-'.join(map(str, sizes))}"
    report(options, name, paper, stack(options, sizes), "--layer", len(sizes))


def main() -> None:
    parts: dict[str, Callable[[argparse.Namespace], None]] = {
        "models": models,
        "pooled": pooled,
        "one-layer": partial(stacked, (8192,), "70.7%"),
        "two-layers": partial(stacked, (8192, 8192), "71.0%"),
        "four-layers": partial(stacked, (8192, 4096, 1024, 384), "59.8%"),
    }
    parser = experiment(__doc__, seconds=90)
    parser.add_argument("--only", choices=parts, help="one of the experiments")
    parser.add_argument("--images", type=int, default=50000, help="fewer make a quick trial")
    parser.add_argument("--longer", type=int, default=1, help="multiplies the stacks' epochs")
    parser.add_argument("--shrink", type=int, default=1, help="divides the stacks' sizes")
    options = parser.parse_args()
    headings("Model", "Features", "Validation", "Test", "The paper")
    for name, part in parts.items():
        if options.only in (None, name):
            part(options)


if __name__ == "__main__":
    main()
