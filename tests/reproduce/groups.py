"""Whether the bilinear model's groups and samples are what the paper and the data show.

usage: groups.py DATA OUT [quick|paper|halves|contrast]...

DATA holds patches/train.npy and patches/test.npy. The runs are kept in OUT, and reused. The script
fails if a figure misses its target.
"""

import pathlib
import sys
from typing import Any

import h5py
import numpy as np

from common import Array, Benchmark, evaluate, headings, patchscope, row, train_once

PERCENTILES = (10, 50, 90, 99)
STRONG_COUPLING = 0.25
# Two runs' features count as the same one above this cosine.
SAME_FEATURE = 0.8


def check(name: str, found: float, low: float = -np.inf, high: float = np.inf) -> bool:
    target = " and ".join(f"{sign} {bound}" for sign, bound in (("≥", low), ("≤", high))
                          if np.isfinite(bound))
    met = bool(low <= found <= high)
    row(name, f"{found:.3f}".rstrip("0").rstrip("."), target, "" if met else "missed")
    return met


def check_theta(name: str, theta: Any) -> list[bool]:
    return [check(f"{name}: Θ partners", theta["weight_share"], low=0.25),
            check(f"{name}: by chance", theta["chance"]["weight_share"], high=0.15),
            check(f"{name}: degrees apart", theta["orientation_degrees"]["mean"], high=25),
            check(f"{name}: pixels apart", theta["position_pixels"]["mean"], high=4.5)]


def demo(split: Benchmark) -> pathlib.Path:
    return train_once(split.out / "demo.h5", "--preset", "demo", "--seconds", 30)


def quick(split: Benchmark) -> list[bool]:
    run = split.train("30s", 30)
    return [*check_theta("vanhateren", patchscope("groups", run)["groupings"]["theta"]),
            check("vanhateren: nats per patch", evaluate(run)["log_likelihood"], low=-91.9),
            *check_theta("demo", patchscope("groups", demo(split))["groupings"]["theta"])]


def paper(split: Benchmark) -> list[bool]:
    run = split.train("groups", 300, preset="groups")
    for view in ("culpepper-3", "culpepper-4"):
        patchscope("figure", run, view, "--out", split.out / f"{view}.png")
    found = patchscope("groups", run)["groupings"]
    return [*check_theta("groups", found["theta"]),
            check("groups: Θ mean over leader", found["theta"]["length_pixels"]["ratio"], low=1.2),
            check("groups: Ψ partners", found["psi"]["weight_share"], low=0.3),
            check("groups: Ψ degrees apart", found["psi"]["orientation_degrees"]["mean"], high=25)]


def learn_half(split: Benchmark, start: pathlib.Path, half: int) -> tuple[Array, Array]:
    """Goes on from the model in `start`. Returns Φ in its whitening, and f's correlations."""
    run, patches = split.out / f"half-{half}.h5", split.out / f"half-{half}.npy"
    if not run.exists():
        np.save(patches, np.load(split.patches / "train.npy")[half::2])
        train_once(run, "--preset", "vanhateren", "--data", patches, "--seed", 1 + half,
                   "--test-data", split.patches / "test.npy", "--iterations", 1)
        with h5py.File(start) as source, h5py.File(run, "r+") as target:
            del target["model"], target["checkpoint"]
            source.copy("model", target)
            pixels = source["preprocess/dewhiten"][()] @ source["model/Phi"][()]
            target["model/Phi"][...] = target["preprocess/whiten"][()] @ pixels
        patchscope("train", "--resume", run, "--iterations", 2000)
    with h5py.File(start) as source, h5py.File(run) as stored:
        theta = stored["model/Theta"][()]
        pixels = stored["preprocess/dewhiten"][()] @ stored["model/Phi"][()]
        phi = source["preprocess/whiten"][()] @ pixels
    theta /= np.linalg.norm(theta, axis=1, keepdims=True)
    return phi / np.linalg.norm(phi, axis=0), theta @ theta.T


def halves(split: Benchmark) -> list[bool]:
    start = split.train("uncoupled", 15, {"train.freeze_theta": "true"})
    (first_phi, first), (second_phi, second) = (learn_half(split, start, half) for half in (0, 1))
    strong = np.triu(np.maximum(abs(first), abs(second)) > STRONG_COUPLING, 1)
    agree = first * second > 0
    row(f"halves: signs that agree, of all {strong.sum()}", f"{agree[strong].mean():.3f}", "", "")
    # A sign means nothing between features that have become different ones.
    same = (first_phi * second_phi).sum(axis=0) > SAME_FEATURE
    comparable = strong & np.outer(same, same)
    return [check(f"halves: of the {comparable.sum()} between the same features",
                  float(agree[comparable].mean()), low=0.9)]


def contrast(split: Benchmark) -> list[bool]:
    run, samples = demo(split), split.out / "samples.npy"
    patchscope("sample", run, "--count", 20000, "--whitened", "--out", samples)
    with h5py.File(run) as stored:
        drawn, real = (np.percentile(np.linalg.norm(patches, axis=1), PERCENTILES)
                       for patches in (np.load(samples), stored["data/training"][()]))
    return [check(f"demo: samples' norm over the data's, percentile {percent}", ratio, 0.8, 1.2)
            for percent, ratio in zip(PERCENTILES, drawn / real)]


def main(data: str, out: str, *parts: str) -> int:
    known = {part.__name__: part for part in (quick, paper, halves, contrast)}
    headings("Figure", "Measured", "Target", "")
    met = [all(known[name](Benchmark(data, out))) for name in parts or known]
    return 0 if all(met) else 1


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
