"""Culpepper et al.'s Table 2 and Figure 5, on the benchmark split.

usage: likelihood_table.py DATA OUT

DATA holds patches/train.npy and patches/test.npy. The runs and samples.png are kept in OUT, and a
run that is already there is used as it is.
"""

import sys
from typing import NamedTuple

import numpy as np

from common import Array, Benchmark, evaluate, headings, patchscope, row


class Row(NamedTuple):
    name: str
    settings: dict[str, object]
    seconds: int
    published_gain: float
    scoring: tuple[object, ...] = ()


ROWS = (
    Row("linear-100", {"model.kind": "linear"}, 30, 0),
    Row("laplace-100", {"model.prior": "laplace"}, 60, 5.5),
    Row("laplace-400", {"model.prior": "laplace", "model.size": 400}, 420, 23.3,
        ("--count", 128, "--max-effort", 32)),
    Row("lognormal-100", {"model.prior": "lognormal"}, 60, 23.9),
    Row("student-400", {"model.kind": "student", "model.size": 400}, 90, 25.2),
    Row("mcrbm-400", {"model.kind": "mcrbm", "model.size": 400}, 120, 25.2),
    Row("correlated-100", {}, 60, 28.2),
)


def gain(scores: Array, linear: Array, bilinear: Array) -> str:
    """Over the linear model, whose scores and a bilinear model's are known for all the patches.

    Two bilinear models differ far less from patch to patch than either does from the linear one.
    So a model that is scored on few patches is paired with the bilinear one.
    """
    if len(scores) == len(linear):
        steps = [scores - linear]
    else:
        steps = [scores - bilinear[:len(scores)], bilinear - linear]
    error = sum(step.var(ddof=1) / len(step) for step in steps) ** 0.5
    return f"{sum(step.mean() for step in steps):.1f} ± {error:.1f}"


def main(data: str, out: str) -> None:
    split = Benchmark(data, out)
    runs = [split.train(entry.name, entry.seconds, entry.settings) for entry in ROWS]
    headings("Model", "Seconds", "Patches", "Nats per patch", "Settled", "Paired gain",
             "The paper's gain")
    linear, bilinear = (np.array(evaluate(run)["per_item"]) for run in runs[:2])
    for run, entry in zip(runs, ROWS):
        result = evaluate(run, *entry.scoring)
        scores = np.array(result["per_item"])
        row(entry.name, entry.seconds, len(scores), f"{result['log_likelihood']:.2f}",
            result["settled"], gain(scores, linear, bilinear), entry.published_gain)
    patchscope("figure", runs[0], "culpepper-5", "--with", *runs[1:],
               "--out", split.out / "samples.png")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
