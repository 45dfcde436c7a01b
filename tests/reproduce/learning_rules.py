"""The mcRBM's five learning rules on the benchmark split, at equal times and equal updates.

usage: learning_rules.py DATA OUT [SECONDS [UPDATES]]

DATA holds patches/train.npy and patches/test.npy. The runs are kept in OUT.
"""

import sys

from common import Benchmark, headings, patchscope, row, settings, train_once

RULES: dict[str, dict[str, object]] = {
    "Persistent CD": {"train.rule": "pcd"},
    "Fast persistent CD": {"train.rule": "fast-pcd"},
    "Persistent MPF": {"train.rule": "mpf"},
    "CD-1": {"train.rule": "cd", "train.leapfrog_steps": 20},
    "CD-5": {"train.rule": "cd", "train.leapfrog_steps": 20, "train.transitions": 5},
}


def compare(benchmark: Benchmark, budget: str, amount: str) -> None:
    names = {}
    for name, values in RULES.items():
        stem = f"{name.lower().replace(' ', '-')}-{amount}-{budget}"
        run = train_once(benchmark.out / f"{stem}.h5", "--preset", "vanhateren", *benchmark.data(),
                         f"--{budget}", amount, *settings({"model.kind": "mcrbm", **values}))
        names[str(run)] = name
    headings(f"Rule, {amount} {budget}", "Nats per patch", "Paired gain over the first", "Settled")
    for result in patchscope("compare", *names)["runs"]:
        gain = result["gain"]
        row(names[result["file"]], f"{result['log_likelihood']:.1f}",
            f"{gain['mean']:.1f} ± {gain['standard_error']:.1f}", result["settled"])


def main(data: str, out: str, seconds: str = "120", updates: str = "3000") -> None:
    compare(Benchmark(data, out), "seconds", seconds)
    compare(Benchmark(data, out), "iterations", updates)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4, 5):
        sys.exit(__doc__)
    main(*sys.argv[1:])
