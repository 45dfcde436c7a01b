"""Culpepper et al.'s Table 2 and Figure 5, on the benchmark split.

usage: likelihood_table.py DATA OUT [SECONDS]

DATA holds patches/train.npy and patches/test.npy. Each model trains for SECONDS (default 1200).
The runs and samples.png are kept in OUT, and a run that is already there is used as it is.
"""

import sys

from common import Benchmark, headings, patchscope, row

# The settings of each row, and the paper's gain over the first.
ROWS: dict[str, tuple[dict[str, object], float]] = {
    "linear-100": ({"model.kind": "linear"}, 0),
    "laplace-100": ({"model.prior": "laplace"}, 5.5),
    "laplace-400": ({"model.prior": "laplace", "model.size": 400}, 23.3),
    "lognormal-100": ({"model.prior": "lognormal"}, 23.9),
    "student-400": ({"model.kind": "student", "model.size": 400}, 25.2),
    "mcrbm-400": ({"model.kind": "mcrbm", "model.size": 400}, 25.2),
    "correlated-100": ({}, 28.2),
}


def main(data: str, out: str, seconds: str = "1200") -> None:
    split = Benchmark(data, out)
    for name, (values, _) in ROWS.items():
        if not split.path(name).exists():
            split.train(name, int(seconds), values)
    runs = [split.path(name) for name in ROWS]
    headings("Model", "Nats per patch", "Paired gain", "The paper's gain", "Settled")
    results = {result["file"]: result
               for result in patchscope("compare", *runs, "--reference", 1)["runs"]}
    for run, (name, (_, printed)) in zip(runs, ROWS.items()):
        result = results[str(run)]
        gain = result["gain"]
        row(name, f"{result['log_likelihood']:.1f}",
            f"{gain['mean']:.1f} ± {gain['standard_error']:.1f}", printed, result["settled"])
    patchscope("figure", runs[0], "culpepper-5", "--with", *runs[1:],
               "--out", split.out / "samples.png")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
