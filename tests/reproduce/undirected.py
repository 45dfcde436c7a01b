"""The baselines and the mcRBM on the benchmark split.

usage: undirected.py DATA OUT

DATA holds patches/train.npy and patches/test.npy. Each annealed likelihood is timed, and repeated
at ten times the length. The runs are kept in OUT.
"""

import pathlib
import sys
import time

from common import Benchmark, gain_from_longer_annealing, headings, patchscope, row

SECONDS = 120
MODELS: dict[str, dict[str, object]] = {
    "gaussian": {"model.kind": "gaussian"},
    "gsm": {"model.kind": "gsm"},
    "mogsm-8": {"model.kind": "mogsm", "model.size": 8},
    "mogsm-32": {"model.kind": "mogsm", "model.size": 32},
    "mcrbm-256": {"model.kind": "mcrbm"},
}


def score(name: str, run: pathlib.Path) -> None:
    started = time.monotonic()
    result = patchscope("evaluate", run)
    seconds = time.monotonic() - started
    longer = gain_from_longer_annealing(run, result)
    row(name, f"{result['log_likelihood']:.2f}", longer, result["settled"], f"{seconds:.1f}")


def main(data: str, out: str) -> None:
    benchmark = Benchmark(data, out)
    headings("Model", "Nats per patch", "Ten times the annealing", "Settled", "Seconds")
    for name, values in MODELS.items():
        score(name, benchmark.train(name, SECONDS, values))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
