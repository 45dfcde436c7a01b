#!/usr/bin/python3
"""The MNIST experiments of Culpepper, Sohl-Dickstein and Olshausen (2011), and pooled patches."""

import argparse
import gzip
import pathlib
from collections.abc import Callable
from functools import partial
from typing import Any

import h5py
import numpy as np
from sklearn.svm import LinearSVC

from common import Array, evaluate, headings, patchscope, percent, row, settings, train_once

FACTORIAL = settings({"train.freeze_psi": "true", "train.freeze_theta": "true"})
FEW_LABELS = 2500


def model(options: argparse.Namespace, name: str, steps: int, *choices: object) -> pathlib.Path:
    # The paper too scored 100 of the test digits.
    return train_once(options.out / f"{name}.h5", "--data", options.data, *choices,
                      "--set", "data.held_out=100", "--iterations", round(options.longer * steps))


def accuracy(options: argparse.Namespace, run: pathlib.Path, classifier: str,
             labels: int = 60000) -> Any:
    return patchscope("classify", run, "--classifier", classifier, "--test-images", options.images,
                      "--labels", min(labels, options.images))["accuracy"]


def digits(options: argparse.Namespace, part: str, count: int) -> tuple[Array, Array]:
    """The first images of "train" or "t10k", and their labels."""
    def values(name: str, header: int) -> Array:
        packed = (options.data / f"{part}-{name}-ubyte.gz").read_bytes()
        return np.frombuffer(gzip.decompress(packed), np.uint8, offset=header)

    count = min(count, options.images)
    return values("images-idx3", 16).reshape(-1, 28, 28)[:count], values("labels-idx1", 8)[:count]


def accuracy_in_scikit_learn(options: argparse.Namespace, run: pathlib.Path) -> Any:
    """Of LinearSVC with its defaults, on the files as `features` writes them."""
    def written(part: str, count: int) -> tuple[Array, Array]:
        images, labels = digits(options, part, count)
        source, features = options.out / "digits.npy", options.out / "features.npy"
        np.save(source, images)
        patchscope("features", run, "--data", source, "--out", features)
        return np.load(features), labels

    fitted = LinearSVC(random_state=0).fit(*written("train", FEW_LABELS))
    return fitted.score(*written("t10k", 10000))


def patches(options: argparse.Namespace) -> None:
    run = model(options, "mnist-patches", 200, "--preset", "mnist-patches")
    headings("Labels", "Classifier", "Accuracy")
    row(FEW_LABELS, "scikit-learn", percent(accuracy_in_scikit_learn(options, run)))
    for labels, classifier in ((FEW_LABELS, "linear"), (FEW_LABELS, "rbf"), (60000, "rbf")):
        row(labels, classifier, percent(accuracy(options, run, classifier, labels)))


def whole_digits(options: argparse.Namespace) -> pathlib.Path:
    return model(options, "mnist", 1500, "--preset", "mnist")


def kernel(name: str, paper: str, options: argparse.Namespace) -> None:
    run = whole_digits(options)
    headings("Kernel", "Error", "The paper")
    row(name, percent(1 - accuracy(options, run, name)), paper)


def stroke_radii(run: pathlib.Path) -> Any:
    """For each column of Φ, the RMS distance of its energy from its centre."""
    with h5py.File(run) as file:
        energy = (file["preprocess/dewhiten"][()] @ file["model/Phi"][()]).T ** 2
    energy /= energy.sum(axis=1, keepdims=True)
    places = np.indices((28, 28)).reshape(2, -1).T
    return np.sqrt((energy @ places**2 - (energy @ places) ** 2).sum(axis=1))


def strokes(options: argparse.Namespace) -> None:
    runs = {"Φ alone": model(options, "mnist-phi-alone", 400, "--preset", "mnist", *FACTORIAL),
            "Ψ and Θ too": whole_digits(options)}
    headings("What learns", "Median radius of Φ's columns (pixels)", "Picture")
    for name, run in runs.items():
        patchscope("figure", run, "filters-phi", "--out", run.with_suffix(".png"))
        row(name, f"{np.median(stroke_radii(run)):.2f}", run.with_suffix(".png"))


def few_labels(options: argparse.Namespace) -> None:
    models: tuple[tuple[str, list[str], int, str, float], ...] = (
        ("factorial-144", ["--set", "model.size=144", *FACTORIAL], 1000, "81.9%", -161.5),
        ("full-144", ["--set", "model.size=144"], 6000, "92.5%", -107.2),
        ("full-256", [], 8000, "94.0%", -92.2),
    )
    headings("Model", "Accuracy", "The paper", "Log-likelihood", "The paper")
    for name, choices, steps, papers_accuracy, papers_nats in models:
        run = model(options, f"mnist-pca-{name}", steps, "--preset", "mnist-pca", *choices)
        # The factorial model's posterior has one mode, and needs far less annealing.
        effort = options.effort / (8 if name.startswith("factorial") else 1)
        score = evaluate(run, "--effort", effort, "--no-cross-check")
        row(name, percent(accuracy(options, run, "linear", FEW_LABELS)), papers_accuracy,
            f"{score['log_likelihood']:.1f} ± {score['standard_error']:.1f}", papers_nats)
    print(f"\nThe last in scikit-learn: {percent(accuracy_in_scikit_learn(options, run))}")


def main() -> None:
    parts: dict[str, Callable[[argparse.Namespace], None]] = {
        "patches": patches,
        "few-labels": few_labels,
        "rbf": partial(kernel, "rbf", "0.96%"),
        "intersection": partial(kernel, "intersection", "1.72%"),
        "strokes": strokes,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=pathlib.Path, help="the folder of MNIST's gzipped files")
    parser.add_argument("out", type=pathlib.Path, help="a folder for runs; those in it are reused")
    parser.add_argument("--only", choices=parts, help="one of the experiments")
    parser.add_argument("--images", type=int, default=60000, help="fewer make a quick trial")
    parser.add_argument("--longer", type=float, default=1, help="multiplies the training steps")
    parser.add_argument("--effort", type=float, default=64, help="of the annealing")
    options = parser.parse_args()
    for name, part in parts.items():
        if options.only in (None, name):
            print(f"\n{name}\n")
            part(options)


if __name__ == "__main__":
    main()
