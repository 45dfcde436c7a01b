#!/usr/bin/python3
"""Time and memory of loading 40, 400 and 4,000 van Hateren images.

    tests/bench/loading.py FOLDER

The larger sets are hard links to copies of FOLDER's images, so they are read from the page cache.
Each link is decoded and compared, and then left out as a copy before patches are cut from it.
"""

import os
import pathlib
import shutil
import subprocess
import sys
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("PATCHSCOPE", str(ROOT / "build/release/bin/patchscope"))


def main() -> None:
    print("| Images | GB | Seconds | CPU seconds | Peak MB |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        copies = [shutil.copy(path, scratch) for path in pathlib.Path(sys.argv[1]).glob("*.iml")]
        for count in (40, 400, 4000):
            folder = pathlib.Path(scratch, str(count))
            folder.mkdir()
            for index in range(count):
                os.link(copies[index % len(copies)], folder / f"{index}.iml")
            start = time.monotonic()
            command = [PROGRAM, "inspect", str(folder), "--preset", "vanhateren"]
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status != 0:
                sys.exit("inspect failed")
            size = count * os.path.getsize(copies[0]) / 1e9
            print(f"| {count} | {size:.1f} | {time.monotonic() - start:.1f} | "
                  f"{usage.ru_utime + usage.ru_stime:.1f} | {usage.ru_maxrss / 1000:.0f} |")


if __name__ == "__main__":
    main()
