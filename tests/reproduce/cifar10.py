#!/usr/bin/python3
"""Table 1 of Ranzato and Hinton (2010), and the pooled features of small patches.

The models learn from CIFAR-10's training images without their labels, in place of Tiny Images.
"""

import argparse
import pathlib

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


def stacks(options: argparse.Namespace) -> None:
    def stack(below: pathlib.Path, sizes: list[int], paper: str) -> pathlib.Path:
        sizes = [max(1, size // options.shrink) for size in sizes]
        name = "-".join(map(str, sizes))
        run = options.out / f"cifar10-stack-{name}.h5"
        if not run.exists():
            layers = [*sizes, "--stride", 4] if len(sizes) == 1 else [*sizes[1:], "--keep", 1]
            patchscope("stack", below, "--data", options.data, "--images", options.images,
                       "--layers", *layers, "--epochs", options.epochs, "--out", run)
        report(options, f"mcrbm under {name}", paper, run, "--layer", len(sizes))
        return run

    first = stack(model(options, "mcrbm", MODELS["mcrbm"][0]), [8192], "70.7%")
    stack(first, [8192, 8192], "71.0%")
    stack(first, [8192, 4096, 1024, 384], "59.8%")


def main() -> None:
    parts = {"models": models, "pooled": pooled, "stacks": stacks}
    parser = experiment(__doc__, seconds=300)
    parser.add_argument("--only", choices=parts, help="one of the experiments")
    parser.add_argument("--images", type=int, default=50000, help="fewer make a quick trial")
    parser.add_argument("--epochs", type=int, default=10, help="for each layer of a stack")
    parser.add_argument("--shrink", type=int, default=1, help="divides the stacks' sizes")
    options = parser.parse_args()
    headings("Model", "Features", "Validation", "Test", "The paper")
    for name, part in parts.items():
        if options.only in (None, name):
            part(options)


if __name__ == "__main__":
    main()
