#!/usr/bin/python3
"""Denoising on BSD68, in mean PSNR.

    tests/reproduce/denoising.py BSDS300_TRAIN_FOLDER BSD68_FOLDER OUT [--steps N] [--noise S...]

The noise is added to the grey image as floats, and is neither rounded nor clipped. The script fails
if σ = 25 falls short of its target.
"""

import argparse
import pathlib
import resource
import statistics
import sys

from common import headings, patchscope, row, train_once

TARGET_AT_25 = 28.70


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(options: argparse.Namespace) -> int:
    run = train_once(options.out / "denoise.h5", "--preset", "denoise", "--data", options.train,
                     "--iterations", options.steps)
    print(f"Training took {cpu_seconds():.0f} CPU-seconds.\n")
    photographs = sorted(options.test.glob("*.png"))
    headings("σ", "Images", "PSNR, dB", "CPU-seconds an image")
    restored = {}
    for noise in options.noise:
        start = cpu_seconds()
        reports = [patchscope("restore", run, "--data", path, "--add-noise", noise, "--seed", seed,
                              "--out", options.out / f"{path.stem}-{noise}.png")
                   for seed, path in enumerate(photographs)]
        restored[noise] = statistics.mean(report["psnr"] for report in reports)
        row(noise, len(reports), f"{restored[noise]:.2f}",
            f"{(cpu_seconds() - start) / len(reports):.1f}")
    return int(25 in restored and restored[25] < TARGET_AT_25)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train", type=pathlib.Path)
    parser.add_argument("test", type=pathlib.Path)
    parser.add_argument("out", type=pathlib.Path, help="a folder for the run, which is reused")
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--noise", type=int, nargs="+", default=[15, 25, 50], help="in 255ths")
    sys.exit(main(parser.parse_args()))
