#!/usr/bin/python3
"""Denoising at 25/255 against OpenCV's non-local means (python3-opencv), in grey.

Every tenth Berkeley photograph is tested, and the model learns from the others. Both methods get
the same 8-bit noisy file. Non-local means is given the setting that is best on the test
photographs themselves, which favours it.
"""

import itertools

import cv2
import numpy as np

from common import Array, experiment, headings, patchscope, row, trained

NOISE = 25


def non_local_means(pairs: list[tuple[Array, Array]]) -> tuple[tuple[int, ...], list[float]]:
    """Climbs in strength for each pair of window sizes."""
    scores: dict[tuple[int, ...], list[float]] = {}
    for windows in itertools.product((3, 5, 7, 9), (5, 7, 11, 15, 21)):
        last = 0.0
        for strength in range(16, 60, 2):
            tried = [cv2.PSNR(clean, cv2.fastNlMeansDenoising(noisy, None, strength, *windows))
                     for clean, noisy in pairs]
            scores[(strength, *windows)] = tried
            if sum(tried) < last:
                break
            last = sum(tried)
    return max(scores.items(), key=lambda item: sum(item[1]))


def main() -> None:
    parser = experiment(__doc__, seconds=60)
    parser.add_argument("--images", type=int, default=10, help="fewer make a quick trial")
    options = parser.parse_args()
    photographs = sorted(options.data.glob("*.jpg"))
    others = [path for path in photographs if path not in photographs[::10]]
    run = trained(options, "denoise", "--data", *others, "--preset", "denoise")

    tested = photographs[::10][: options.images]
    random = np.random.default_rng(0)
    pairs, ours = [], []
    for path in tested:
        clean = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        noisy = np.clip(np.rint(random.normal(clean, NOISE)), 0, 255).astype(np.uint8)
        before = str(options.out / f"{path.stem}-noisy.png")
        after = str(options.out / f"{path.stem}-restored.png")
        cv2.imwrite(before, noisy)
        patchscope("restore", run, "--data", before, "--noise", NOISE, "--out", after)
        pairs.append((clean, noisy))
        ours.append(cv2.PSNR(clean, cv2.imread(after, cv2.IMREAD_GRAYSCALE)))

    setting, theirs = non_local_means(pairs)
    table = np.array([[cv2.PSNR(*pair) for pair in pairs], theirs, ours]).T
    headings("Photograph", "Noisy", "Non-local means (h {}, {}, {})".format(*setting), "Patchscope")
    for name, values in zip([*(path.stem for path in tested), "Mean"], [*table, table.mean(0)]):
        row(name, *(f"{value:.2f}" for value in values))


if __name__ == "__main__":
    main()
