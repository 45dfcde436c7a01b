#!/usr/bin/python3
"""The MNIST experiments of Culpepper, Sohl-Dickstein and Olshausen (2011)."""

import argparse
import pathlib

import h5py
import numpy as np

from common import evaluate, experiment, headings, patchscope, percent, row, settings, trained

FACTORIAL = settings({"train.freeze_psi": "true", "train.freeze_theta": "true"})


def limits(options: argparse.Namespace, labels: int) -> list[object]:
    return ["--labels", min(labels, options.images), "--test-images", options.images]


def kernels(options: argparse.Namespace) -> None:
    run = trained(options, "mnist", "--data", options.data, "--preset", "mnist")
    headings("Kernel", "Error", "The paper")
    codes = ["--mean"] if options.mean else []
    for kernel, paper in (("rbf", "0.96%"), ("intersection", "1.72%")):
        choices = ["--classifier", kernel, *codes, *limits(options, 60000)]
        row(kernel, percent(1 - patchscope("classify", run, *choices)["accuracy"]), paper)


def stroke_radius(run: pathlib.Path) -> float:
    """The median over Φ's columns of the RMS distance of their energy from its centre."""
    with h5py.File(run) as file:
        energy = (file["preprocess/dewhiten"][()] @ file["model/Phi"][()]).T ** 2
    energy /= energy.sum(axis=1, keepdims=True)
    places = np.indices((28, 28)).reshape(2, -1).T
    variances = energy @ places**2 - (energy @ places) ** 2
    return float(np.median(np.sqrt(variances.sum(axis=1))))


def stages(options: argparse.Namespace) -> None:
    """The first run is the first half of the second, in which Ψ and Θ then learn too."""
    digits = ["--data", options.data, "--preset", "mnist"]
    runs = {
        "Φ alone": trained(options, "mnist-phi-alone", *digits, *FACTORIAL, share=0.5),
        "Then Ψ and Θ too": trained(options, "mnist-staged", *digits, "--set", "train.hold=0.5"),
    }
    headings("Stage", "Radius of Φ's strokes (pixels)", "Picture")
    for stage, run in runs.items():
        patchscope("figure", run, "filters-phi", "--out", run.with_suffix(".png"))
        row(stage, f"{stroke_radius(run):.2f}", run.with_suffix(".png"))


def few_labels(options: argparse.Namespace) -> None:
    models: tuple[tuple[str, list[str], str, float], ...] = (
        ("factorial-144", ["--set", "model.size=144", *FACTORIAL], "81.9%", -161.5),
        ("full-144", ["--set", "model.size=144"], "92.5%", -107.2),
        ("full-256", [], "94.0%", -92.2),
    )
    headings("Model", "From modes", "From means", "The paper", "Log-likelihood", "The paper")
    for name, choices, accuracy, likelihood in models:
        # The paper too scored 100 of the test digits.
        digits = ["--data", options.data, "--preset", "mnist-pca", "--set", "data.held_out=100"]
        run = trained(options, f"mnist-pca-{name}", *digits, *choices)
        linear = ["classify", run, "--classifier", "linear", *limits(options, 2500)]
        results = patchscope(*linear), patchscope(*linear, "--mean")
        score = evaluate(run)
        nats = f"{score['log_likelihood']:.1f} ± {score['standard_error']:.1f}"
        row(name, *(percent(result["accuracy"]) for result in results), accuracy, nats, likelihood)


def main() -> None:
    parts = {"few-labels": few_labels, "kernels": kernels, "stages": stages}
    parser = experiment(__doc__, seconds=300)
    parser.add_argument("--only", choices=parts, help="one of the experiments")
    parser.add_argument("--images", type=int, default=60000, help="fewer make a quick trial")
    parser.add_argument("--mean", action="store_true", help="give the kernels posterior means")
    options = parser.parse_args()
    for name, part in parts.items():
        if options.only in (None, name):
            print(f"\n{name}\n")
            part(options)


if __name__ == "__main__":
    main()
