"""What the reproductions share: running the program, and printing a table."""

import argparse
import json
import os
import pathlib
import statistics
import subprocess
from typing import Any

import numpy.typing

Array = numpy.typing.NDArray[Any]

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("PATCHSCOPE", str(ROOT / "build/release/bin/patchscope"))


def patchscope(*arguments: object) -> Any:
    """The subcommand's JSON. Its progress goes to the terminal."""
    return json.loads(subprocess.check_output([PROGRAM, *map(str, arguments), "--json"]))


def settings(values: dict[str, object]) -> list[str]:
    return [word for key, value in values.items() for word in ("--set", f"{key}={value}")]


def train_once(run: pathlib.Path, *choices: object) -> pathlib.Path:
    """Trains unless an earlier call left the run there."""
    if not run.exists():
        run.parent.mkdir(parents=True, exist_ok=True)
        # Under another name until it is done, so that an interrupted run is not taken for one.
        draft = run.with_suffix(".part.h5")
        patchscope("train", *choices, "--name", run.stem, "--overwrite", "--out", draft)
        draft.rename(run)
    return run


def evaluate(run: pathlib.Path, *choices: object) -> Any:
    """The result of `patchscope evaluate`, which is kept beside the run."""
    kept = run.with_name("".join(map(str, (run.stem, *choices, ".json"))))
    if not kept.exists() or kept.stat().st_mtime < run.stat().st_mtime:
        kept.write_text(json.dumps(patchscope("evaluate", run, *choices)))
    return json.loads(kept.read_text())


def gain_from_longer_annealing(run: pathlib.Path, result: Any, count: int = 256) -> str:
    """How the likelihood of the first patches changes at ten times the effort of `result`."""
    if result["exact"]:
        return "exact"
    longer = evaluate(run, "--effort", 10 * result["effort"], "--count", count, "--no-cross-check")
    return f"{longer['log_likelihood'] - statistics.mean(result['per_item'][:count]):+.2f}"


class Benchmark:
    """Trains on the benchmark split under `data`, and keeps the runs in `out`."""

    def __init__(self, data: str, out: str) -> None:
        self.patches = pathlib.Path(data) / "patches"
        self.out = pathlib.Path(out)

    def data(self) -> list[object]:
        return ["--data", self.patches / "train.npy", "--test-data", self.patches / "test.npy"]

    def train(self, name: str, seconds: float, values: dict[str, object] | None = None,
              preset: str = "vanhateren") -> pathlib.Path:
        return train_once(self.out / f"{name}.h5", "--preset", preset, "--seconds", seconds,
                          *self.data(), *settings(values or {}))


def row(*cells: object) -> None:
    """A line of a Markdown table, printed at once, since the next may take an hour."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def headings(*cells: str) -> None:
    row(*cells)
    row(*["---"] * len(cells))


def experiment(description: str, seconds: float) -> argparse.ArgumentParser:
    """The options that every experiment takes."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=pathlib.Path, help="the data set's folder")
    parser.add_argument("out", type=pathlib.Path, help="a folder for runs; those in it are reused")
    parser.add_argument("--seconds", type=float, default=seconds, help="of training for each model")
    return parser


def trained(
    options: argparse.Namespace, name: str, *choices: object, share: float = 1
) -> pathlib.Path:
    """Trains a model for its share of --seconds."""
    return train_once(options.out / f"{name}.h5", *choices, "--seconds", share * options.seconds)


def percent(share: float) -> str:
    return f"{100 * share:.2f}%"
