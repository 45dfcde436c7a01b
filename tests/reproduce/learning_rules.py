"""The mcRBM's five learning rules at equal time, on the benchmark split.

usage: learning_rules.py DATA OUT [SECONDS]

DATA holds patches/train.npy and patches/test.npy. The runs are kept in OUT.
"""

import sys

from common import Benchmark, headings, patchscope, row

RULES: dict[str, dict[str, object]] = {
    "Persistent CD": {"train.rule": "pcd"},
    "Fast persistent CD": {"train.rule": "fast-pcd"},
    "Persistent MPF": {"train.rule": "mpf"},
    "CD-1": {"train.rule": "cd", "train.leapfrog_steps": 20},
    "CD-5": {"train.rule": "cd", "train.leapfrog_steps": 20, "train.transitions": 5},
}


def main(data: str, out: str, seconds: str = "120") -> None:
    benchmark = Benchmark(data, out)
    names = {}
    for name, values in RULES.items():
        stem = name.lower().replace(" ", "-")
        names[str(benchmark.train(stem, int(seconds), {"model.kind": "mcrbm", **values}))] = name
    headings("Rule", "Nats per patch", "Paired gain over persistent CD", "Settled")
    for result in patchscope("compare", *names)["runs"]:
        gain = result["gain"]
        row(names[result["file"]], f"{result['log_likelihood']:.1f}",
            f"{gain['mean']:.1f} ± {gain['standard_error']:.1f}", result["settled"])


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
