#!/usr/bin/python3
"""Time and memory of three passes over 100,000 and 1,000,000 patches, with loading and saving.

    tests/bench/scaling.py VANHATEREN_FOLDER [TRAIN_OPTION...]
"""

import os
import pathlib
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("PATCHSCOPE", str(ROOT / "build/release/bin/patchscope"))
PASSES, BATCH = 3, 1024


def main(folder: str, *options: str) -> None:
    print("| Patches | Seconds | Peak MB |\n|---|---|---|")
    for patches in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as scratch:
            start = time.monotonic()
            process = subprocess.Popen(
                [PROGRAM, "train", "--preset", "vanhateren", "--data", folder, *options,
                 "--set", f"data.patches={patches}", "--set", f"train.batch_size={BATCH}",
                 "--iterations", str(PASSES * patches // BATCH), "--out", f"{scratch}/run.h5"],
                stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                sys.exit("train failed")
            seconds = time.monotonic() - start
            print(f"| {patches:,} | {seconds:.1f} | {usage.ru_maxrss / 1000:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
