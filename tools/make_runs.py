#!/usr/bin/python3
"""Train the run files that are kept in the repository: make_runs.py examples | fixtures.

The examples are those of the start page. The fixtures are files of format 1, which every later
version must open. Only the files that are missing are made.
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = os.environ.get("PATCHSCOPE", ROOT / "build/release/bin/patchscope")
EXAMPLES = {
    "bilinear": ("Groups of edges", "--preset", "demo", "--iterations", "4000"),
    "linear": ("Sparse coding", "--preset", "demo", "--set", "model.kind=linear",
               "--iterations", "2500"),
    "mcrbm": ("Means and covariances", "--preset", "demo-mcrbm", "--set", "data.colour=true",
              "--iterations", "10000"),
    "texture": ("Gravel", "--preset", "texture", "--set", "data.held_out=16",
                "--iterations", "2000"),
}
KINDS = """bilinear bilinear-mixture linear mcrbm crbm grbm student field ica isa tica
           gaussian gsm mogsm""".split()
TINY = {"data.patch_size": 2, "data.patches": 200, "data.held_out": 8, "model.size": 3,
        "model.mean_units": 2}
TINY_FIELD = TINY | {"data.patch_size": 4, "model.filter_size": 3}
KEPT_SNAPSHOTS = 5
KEPT_PATCHES = 1000
KEPT_CROPS = 64


def call(*arguments: object) -> dict[str, object]:
    output = subprocess.check_output([PROGRAM, *map(str, arguments), "--json"])
    return json.loads(output)


def slim(source: Path, target: Path, snapshots: int, keep_checkpoint: bool) -> None:
    """Copies a run without most of its bulk, and without the paths of this machine."""
    with h5py.File(source, "r+") as run, h5py.File(target, "w", libver=("v108", "v108")) as copy:
        names = sorted(run["history"])
        for name in set(names) - set(names[::-max(1, len(names) // snapshots)][:snapshots]):
            del run["history"][name]
        training = run["data/training"][()]
        del run["data/training"], run["data/files"]
        kept = KEPT_CROPS if run["preprocess"].attrs["pixelwise"] else KEPT_PATCHES
        run["data"].create_dataset(
            "training", data=training[::max(1, len(training) // kept)], fletcher32=True)
        if not keep_checkpoint:
            del run["checkpoint"]
        copy.attrs.update(run.attrs)
        for name in run:
            run.copy(name, copy)


def make_examples(whole: Path) -> None:
    for stem, (name, *options) in EXAMPLES.items():
        example = ROOT / f"resources/examples/{stem}.h5"
        if example.exists():
            continue
        call("train", *options, "--name", name, "--curve", "--overwrite", "--out", whole)
        slim(whole, example, KEPT_SNAPSHOTS, keep_checkpoint=False)


def make_fixtures(whole: Path) -> None:
    record = ROOT / "tests/app/format1/likelihoods.json"
    likelihoods = json.loads(record.read_text())
    for kind in KINDS:
        fixture = record.with_name(f"{kind}.h5")
        if fixture.exists():
            continue
        known = call("settings", "--set", f"model.kind={kind}")
        tiny = TINY_FIELD if kind == "field" else TINY
        settings = [f"--set={key}={value}" for key, value in tiny.items() if key in known]
        call("train", f"--set=model.kind={kind}", *settings, "--iterations", 100,
             "--overwrite", "--out", whole)
        slim(whole, fixture, 1, keep_checkpoint=True)
        if kind == "field":
            # It has no likelihood, so a short chain stands for what its parameters mean.
            call("sample", fixture, "--effort", 0.1, "--out", fixture.with_suffix(".npy"),
                 "--count", 2)
        else:
            likelihoods[kind] = call("evaluate", fixture)["log_likelihood"]
    record.write_text(json.dumps(likelihoods, indent=2, sort_keys=True) + "\n")


if __name__ == "__main__":
    makers = {"examples": make_examples, "fixtures": make_fixtures}
    if len(sys.argv) != 2 or sys.argv[1] not in makers:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        makers[sys.argv[1]](Path(folder) / "whole.h5")
