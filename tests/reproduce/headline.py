"""Reruns the README's headline likelihoods, and fails if one falls short.

usage: headline.py DATA OUT

DATA holds patches/train.npy and patches/test.npy. The runs are kept in OUT, and reused. It takes
about ten minutes on two cores that are otherwise idle.
"""

import sys
from typing import NamedTuple

from common import Benchmark, evaluate, headings, row

# How many nats below the README a figure may lie, for another CPU's speed and rounding.
SLACK = 0.5


class Headline(NamedTuple):
    name: str
    seconds: int
    nats: float
    values: dict[str, object]
    preset: str = "vanhateren"


HEADLINES = [
    Headline("gaussian", 120, -137.8, {"model.kind": "gaussian"}),
    Headline("gsm", 120, -100.2, {"model.kind": "gsm"}),
    Headline("mogsm-32", 120, -88.8, {"model.kind": "mogsm", "model.size": 32}),
    Headline("bilinear", 30, -91.4, {}),
    Headline("bilinear-mixture", 30, -87.3, {}, "vanhateren-best"),
    Headline("mcrbm", 120, -84.9, {"model.kind": "mcrbm"}),
]


def main(data: str, out: str) -> int:
    benchmark = Benchmark(data, out)
    headings("Model", "Nats per patch", "Stated", "Settled", "")
    missed = False
    for line in HEADLINES:
        result = evaluate(benchmark.train(line.name, line.seconds, line.values, line.preset))
        short = result["log_likelihood"] < line.nats - SLACK
        row(line.name, f"{result['log_likelihood']:.2f}", line.nats, result["settled"],
            "falls short" if short else "")
        missed |= short
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 3 else __doc__)
