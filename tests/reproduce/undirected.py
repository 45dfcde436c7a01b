"""The baselines and the undirected models on the benchmark split, and Ranzato and Hinton's figures.

usage: undirected.py DATA OUT [PHOTOGRAPHS]

DATA holds patches/train.npy and patches/test.npy. Each annealed likelihood is timed, and repeated
at ten times the length. Given the Berkeley PHOTOGRAPHS, the `berkeley` preset trains for five
minutes and draws its figures. The runs and the figures are kept in OUT.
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


def draw(preset: str, seconds: int, out: pathlib.Path, *data: str) -> None:
    run = out / f"{preset}.h5"
    patchscope("train", "--preset", preset, *data, "--seconds", seconds, "--overwrite",
               "--out", run)
    for number in (1, 3, 4, 5, 6, 7):
        patchscope("figure", run, f"ranzato-{number}", "--out", out / f"{preset}-{number}.png")


def main(data: str, out: str, photographs: str | None = None) -> None:
    benchmark = Benchmark(data, out)
    headings("Model", "Nats per patch", "Ten times the annealing", "Settled", "Seconds")
    for name, values in MODELS.items():
        score(name, benchmark.train(name, SECONDS, values))
    draw("demo-mcrbm", 30, benchmark.out)
    if photographs:
        draw("berkeley", 300, benchmark.out, "--data", photographs)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
