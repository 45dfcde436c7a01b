#!/usr/bin/python3
"""Kills writers of one run file while they overlap, and checks that no finished work is lost.

Each round starts some of `train --resume`, `stack`, `classify --save` and a repeated `train --out`
together, adds an attribute with h5py, and kills some of the commands: half at a random moment, and
half in the middle of a save. The seed fixes the commands and the delays, but not the races.
"""
import argparse
import collections
import dataclasses
import os
import random
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.path.abspath(os.environ.get("PATCHSCOPE", ROOT / "build/release/bin/patchscope"))
NEW_RUN = ["train", "--data", "images.npy", "--set", "data.patch_size=4", "--set",
           "data.components=4", "--set", "data.held_out=4", "--set", "train.batch_size=64",
           "--iterations", "1", "--out", "run.h5"]
STEPS = 20
GOOD_REFUSALS = ("is held by", "exists already", "has it open for writing")


@dataclasses.dataclass
class Contents:
    iteration: int
    stack: int
    classify: int
    notes: set[str]


@dataclasses.dataclass
class Writer:
    name: str
    process: subprocess.Popen[str]
    doom: str | None
    deadline: float


def require(condition: bool, message: str) -> None:
    if not condition:
        raise SystemExit(f"Lost work: {message}")


class Trial:
    def __init__(self, folder: Path, seed: int) -> None:
        self.folder = folder
        self.random = random.Random(seed)
        self.counts: collections.Counter[str] = collections.Counter()
        self.notes: set[str] = set()
        pixels = np.random.default_rng(seed).integers(256, size=(120, 4, 4), dtype=np.uint8)
        np.save(folder / "images.npy", pixels)
        np.save(folder / "images.labels.npy", np.arange(120) % 2)
        began = time.monotonic()
        self.finish(*NEW_RUN)
        self.usual_seconds = time.monotonic() - began

    def start(self, *arguments: object) -> subprocess.Popen[str]:
        return subprocess.Popen([PROGRAM, *map(str, arguments), "--threads", "1"], text=True,
                                cwd=self.folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)

    def finish(self, *arguments: object) -> None:
        process = self.start(*arguments)
        errors = process.communicate()[1]
        require(process.returncode == 0, errors)

    def read(self) -> Contents:
        with h5py.File(self.folder / "run.h5") as run:
            extras = run["extras"]
            stack = extras["stack/W1"].shape[1] if "stack" in extras else 0
            labels = 0
            if "classification" in extras:
                labels = int(extras["classification"].attrs["protocol"].split(b", ")[-2].split()[0])
            return Contents(run.attrs["iteration"], stack, labels, set(run.get("notes", run).attrs))

    def add_note(self, name: str) -> None:
        try:
            with h5py.File(self.folder / "run.h5", "r+") as run:
                # A save may have replaced the file between HDF5's opening it and locking it.
                if not os.path.samestat(os.fstat(run.id.get_vfd_handle()), os.stat(run.filename)):
                    return
                run.require_group("notes").attrs[name] = 1
            self.notes.add(name)
        except BlockingIOError:
            pass  # A save is under way, and h5py says so.

    def drafts(self) -> set[Path]:
        return set(self.folder.glob(".patchscope-*.h5"))

    def start_writers(self, mark: int) -> list[Writer]:
        resume = ["train", "--resume", "run.h5", "--iterations", str(STEPS), "--autosave", "0.01"]
        data = ["run.h5", "--data", "images.npy"]
        commands = [("train", resume), ("train", resume), ("repeat", NEW_RUN),
                    ("stack", ["stack", *data, "--layers", str(mark), "--epochs", "20"]),
                    ("classify", ["classify", *data, "--labels", str(mark), "--c", "1", "--save"])]
        writers = []
        for name, arguments in self.random.sample(commands, self.random.choice((2, 3))):
            time.sleep(self.random.uniform(0, 0.02))
            doom = self.random.choice((None, "any time", "in a save"))
            deadline = time.monotonic() + self.random.uniform(0.5, 2.5) * self.usual_seconds
            writers.append(Writer(name, self.start(*arguments), doom, deadline))
        return writers

    def watch(self, writers: list[Writer], note: str) -> None:
        note_at = time.monotonic() + self.random.uniform(0.5, 2.5) * self.usual_seconds
        old_drafts = self.drafts()
        while living := [writer for writer in writers if writer.process.poll() is None]:
            new_drafts = self.drafts() - old_drafts
            old_drafts |= new_drafts
            for writer in living:
                if (writer.doom == "in a save" and new_drafts
                        or writer.doom == "any time" and time.monotonic() > writer.deadline):
                    writer.process.kill()
                    writer.process.wait()
            if time.monotonic() > note_at:
                self.add_note(note)
                note_at = float("inf")
            time.sleep(0.002)

    def play_round(self) -> None:
        self.counts["rounds"] += 1
        # It tells this round's stack and accuracy from the last one's.
        mark = 10 + self.counts["rounds"] % 50
        before = self.read()
        old_drafts = self.drafts()
        writers = self.start_writers(mark)
        self.watch(writers, f"round {self.counts['rounds']}")

        finished, killed = [], []
        for writer in writers:
            errors = writer.process.communicate()[1]
            if writer.process.returncode == 0:
                finished.append(writer.name)
            elif writer.process.returncode == -signal.SIGKILL:
                killed.append(writer.name)
            else:
                require(any(reason in errors for reason in GOOD_REFUSALS), errors)
                self.counts["refused"] += 1
        self.counts.update(finished=len(finished), kills=len(killed))
        self.counts["drafts left by a kill"] += len(self.drafts() - old_drafts)

        after = self.read()
        story = f"{before} became {after}; {finished} finished and {killed} were killed"
        require("repeat" not in finished, story)
        require(after.iteration >= before.iteration + STEPS * finished.count("train"), story)
        require(self.notes <= after.notes, story)
        for name in ("stack", "classify"):
            allowed = {mark} if name in finished else {getattr(before, name)}
            require(getattr(after, name) in allowed | ({mark} if name in killed else set()), story)

    def conclude(self) -> None:
        self.finish("train", "--resume", "run.h5", "--iterations", 1)
        left = sorted(path.name for path in self.folder.iterdir())
        require(left == ["images.labels.npy", "images.npy", "run.h5"], f"the folder holds {left}")
        self.counts["additions"] = len(self.notes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(Path(folder), options.seed)
        while trial.counts["kills"] < options.kills:
            trial.play_round()
        trial.conclude()
    print("Nothing was lost:", ", ".join(f"{n} {name}" for name, n in trial.counts.items()))


if __name__ == "__main__":
    main()
