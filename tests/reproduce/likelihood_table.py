"""Culpepper et al.'s Table 2 and Figure 5, on the benchmark split.

usage: likelihood_table.py DATA OUT

DATA holds patches/train.npy and patches/test.npy. The runs and samples.png are kept in OUT, and a
run that is already there is used as it is.
"""

import sys
from typing import NamedTuple

import numpy as np

from common import Benchmark, evaluate, gain_from_longer_annealing, headings, patchscope, row


class Row(NamedTuple):
    name: str
    settings: dict[str, object]
    seconds: int
    published_gain: float
    annealing: tuple[object, ...] = ()
    confirming_patches: int = 256


ROWS = (
    Row("linear-100", {"model.kind": "linear"}, 60, 0),
    Row("laplace-100", {"model.prior": "laplace"}, 90, 5.5),
    Row("laplace-400", {"model.prior": "laplace", "model.size": 400}, 600, 23.3,
        ("--effort", 4), 128),
    Row("lognormal-100", {"model.prior": "lognormal"}, 180, 23.9),
    Row("student-400", {"model.kind": "student", "model.size": 400}, 180, 25.2),
    Row("mcrbm-400", {"model.kind": "mcrbm", "model.size": 400}, 180, 25.2),
    Row("correlated-100", {}, 300, 28.2),
)


def main(data: str, out: str) -> None:
    split = Benchmark(data, out)
    runs = [split.train(entry.name, entry.seconds, entry.settings) for entry in ROWS]
    headings("Model", "Seconds", "Nats per patch", "Ten times the annealing", "Paired gain",
             "The paper's gain")
    reference = evaluate(runs[0])["per_item"]
    for run, entry in zip(runs, ROWS):
        result = evaluate(run, *entry.annealing)
        gains = np.subtract(result["per_item"], reference)
        row(entry.name, entry.seconds, f"{result['log_likelihood']:.2f}",
            gain_from_longer_annealing(run, result, entry.confirming_patches),
            f"{gains.mean():.1f} ± {gains.std(ddof=1) / len(gains) ** 0.5:.1f}",
            entry.published_gain)
    patchscope("figure", runs[0], "culpepper-5", "--with", *runs[1:],
               "--out", split.out / "samples.png")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
