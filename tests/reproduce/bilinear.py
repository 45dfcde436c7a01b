"""How soon the bilinear model learns the benchmark split, and whether it keeps improving.

usage: bilinear.py DATA OUT [quick|long|best|race]...

DATA holds patches/train.npy and patches/test.npy. The runs are kept in OUT, and reused.
"""

import pathlib
import resource
import sys

from common import Benchmark, evaluate, gain_from_longer_annealing, headings, patchscope, row


def runners_up(run: pathlib.Path) -> str:
    psi = patchscope("groups", run, "--skip-chance")["groupings"]["psi"]
    if not psi["pairs"]:
        return "none"
    return (f"{psi['orientation_degrees']['mean']:.0f}°, "
            f"{psi['centre_pixels']['mean']:.1f} pixels, {psi['weight_share']:.0%}")


def report(name: str, run: pathlib.Path, confirm: bool = False) -> float:
    result = evaluate(run)
    longer = gain_from_longer_annealing(run, result) if confirm else ""
    row(name, f"{result['log_likelihood']:.2f}", longer, runners_up(run))
    return float(result["log_likelihood"])


def quick(split: Benchmark) -> None:
    run = split.train("30s", 30)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    report(f"30 s, {peak:.0f} MB", run, confirm=True)
    frozen: dict[str, object] = {"train.freeze_psi": "true", "train.freeze_theta": "true"}
    report("30 s, Ψ and Θ frozen", split.train("30s-frozen", 30, frozen))


def long(split: Benchmark) -> None:
    for seed in (0, 1, 2):
        report(f"5 min, seed {seed}", split.train(f"5min-{seed}", 300, {"train.seed": seed}))
    report("20 min", split.train("20min", 1200))


def best(split: Benchmark) -> None:
    report("vanhateren-best, 10 min", split.train("best", 600, preset="vanhateren-best"), True)


def race(split: Benchmark) -> None:
    goal = report("paper, 4 min", split.train("paper", 240, {"train.learner": "paper"}))
    for seconds in (1, 2, 3, 5, 8, 12, 20):
        if report(f"fast, {seconds} s", split.train(f"{seconds}s", seconds)) >= goal:
            break


def main(data: str, out: str, *parts: str) -> None:
    known = {part.__name__: part for part in (quick, long, best, race)}
    headings("Run", "Nats per patch", "Ten times the annealing", "Runners-up in Ψ")
    for name in parts or known:
        known[name](Benchmark(data, out))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
