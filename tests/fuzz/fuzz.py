#!/usr/bin/python3
"""Runs each reader's fuzzer, from small valid files: fuzz.py BUILD_DIR [SECONDS [READER...]].

The inputs that it finds are kept under BUILD_DIR/corpus, and any that fails beside them.
"""
import gzip
import io
import struct
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable

import numpy as np
from PIL import Image
from scipy.io import savemat

GREY = np.arange(48, dtype=np.uint8).reshape(6, 8)
COLOUR = np.stack([GREY, GREY // 2, 255 - GREY], axis=2)
ARRAYS = [GREY, COLOUR, np.asfortranarray(COLOUR.astype(">f4")),
          np.stack([COLOUR] * 2).astype("f2"), GREY.reshape(3, 16).astype("i8"), GREY > 9]


def saved(write: Callable[[io.BytesIO], Any]) -> bytes:
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def pictures(kind: str, modes: str) -> list[bytes]:
    return [saved(lambda file: Image.fromarray(COLOUR).convert(mode).save(file, kind))
            for mode in modes.split()]


def matlab_files() -> list[bytes]:
    contents = [{"X": GREY.astype(float)}, {"X": COLOUR.T, "y": ["cat", "dog", "cow"]},
                {"s": {"images": np.array([GREY, GREY.T], dtype=object), "name": "é"}}]
    return [saved(lambda file: savemat(file, contents[0], format="4")),
            *(saved(lambda file: savemat(file, each, do_compression=compressed))
              for each in contents for compressed in (False, True))]


def seeds() -> dict[str, list[bytes]]:
    idx = struct.pack(">4i", 0x803, 3, 4, 4) + GREY.tobytes()
    table = "\n".join(",".join(map(str, row)) for row in GREY.reshape(3, 16))
    return {"bmp": pictures("bmp", "1 L P RGB RGBA"),
            "cifar": [bytes(3073), bytes(3074)],
            "csv": [table.encode(), f'"a,b"\r\n{table}'.encode("utf-16"), b"x;y\n1,5;2\n3;4"],
            "idx": [idx, gzip.compress(idx)],
            "matlab": matlab_files(),
            "netpbm": [*pictures("ppm", "1 L RGB"), b"P2 # a\n2 1 9\n1 9", b"P1 2 1 01",
                       b"Pf 1 1 -1\n" + bytes(4)],
            "npy": [saved(lambda file: np.save(file, array)) for array in ARRAYS]}


def fuzz(build: Path, reader: str, files: list[bytes], seconds: str) -> bool:
    corpus = build / "corpus" / reader
    corpus.mkdir(parents=True, exist_ok=True)
    for index, contents in enumerate(files):
        (corpus / f"seed-{index}").write_bytes(contents)
    # An input of a few kilobytes should never need more memory or time than this.
    limits = ["-malloc_limit_mb=256", "-timeout=60", f"-max_total_time={seconds}"]
    result = subprocess.run([build / "bin" / f"fuzz_{reader}", *limits,
                             f"-artifact_prefix={corpus}-", corpus],
                            stderr=subprocess.PIPE, text=True, errors="replace")
    lines = result.stderr.splitlines()
    print(f"{reader}:", *lines[-1 if result.returncode == 0 else -60:], sep="\n  ", flush=True)
    return result.returncode == 0


def main(build: str, seconds: str = "600", *readers: str) -> int:
    files = seeds()
    passed = [fuzz(Path(build), name, files[name], seconds) for name in readers or files]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
