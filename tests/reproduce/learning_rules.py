"""The mcRBM's five learning rules at equal time, on the benchmark split.

usage: learning_rules.py DATA OUT [SECONDS]

DATA holds patches/train.npy and patches/test.npy. The runs are kept in OUT.
"""

import pathlib
import sys

from common import headings, patchscope, row, settings

RULES: dict[str, dict[str, object]] = {
    "Persistent CD": {"train.rule": "pcd"},
    "Fast persistent CD": {"train.rule": "fast-pcd"},
    "Persistent MPF": {"train.rule": "mpf"},
    "CD-1": {"train.rule": "cd", "train.leapfrog_steps": 20},
    "CD-5": {"train.rule": "cd", "train.leapfrog_steps": 20, "train.transitions": 5},
}


def main(data: str, out: str, seconds: str = "120") -> None:
    patches = pathlib.Path(data) / "patches"
    pathlib.Path(out).mkdir(parents=True, exist_ok=True)
    names = {}
    for name, values in RULES.items():
        run = f"{out}/{name.lower().replace(' ', '-')}.h5"
        patchscope("train", "--preset", "vanhateren", "--data", patches / "train.npy",
                   "--test-data", patches / "test.npy", "--seconds", seconds, "--out", run,
                   *settings({"model.kind": "mcrbm", **values}))
        names[run] = name
    headings("Rule", "Nats per patch", "Paired gain over persistent CD", "Settled")
    for result in patchscope("compare", *names)["runs"]:
        gain = result["gain"]
        row(names[result["file"]], f"{result['log_likelihood']:.1f}",
            f"{gain['mean']:.1f} ± {gain['standard_error']:.1f}", result["settled"])


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
