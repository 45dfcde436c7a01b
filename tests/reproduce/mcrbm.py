"""The mcRBM's samples, filters and pools on colour photographs, and Ranzato and Hinton's figures.

The data are the 200 training photographs of the Berkeley segmentation set. It fails if a figure of
the preset `berkeley` misses its target.
"""

import pathlib
import sys
import tempfile

import h5py
import numpy as np
from common import experiment, headings, patchscope, row, settings, trained
from mcrbm_measures import filter_measures, moment, sample_measures, sheet_measures

MOST_STRIPE_ERROR = 0.1
MOST_NORM_ERROR = 0.2
LEAST_STRUCTURED = 0.95
LEAST_LIKE_POOLS = 0.9


def samples_match(run: pathlib.Path) -> bool:
    """Prints the samples' measures at four moments, from a tenth of the run on."""
    with h5py.File(run) as file:
        last = max(each.attrs["iteration"] for each in file["history"].values())
    matched = True
    for fraction in (0.1, 0.25, 0.5, 1):
        with tempfile.TemporaryDirectory() as folder:
            found = sample_measures(moment(run, int(fraction * last), folder))
        row(run.stem, fraction, *(", ".join(f"{value:.2f}" for value in found[key])
                                  for key in ("stripes", "data_stripes", "norm_ratios")))
        matched &= bool(np.abs(found["stripes"] - found["data_stripes"]).max() <= MOST_STRIPE_ERROR
                        and np.abs(found["norm_ratios"] - 1).max() <= MOST_NORM_ERROR)
    return matched


def filters_match(run: pathlib.Path) -> bool:
    found = filter_measures(run)
    row(run.stem, *(f"{value:.2f}" for value in found.values()))
    return found["structured"] >= LEAST_STRUCTURED and found["like_pools"] >= LEAST_LIKE_POOLS


def main() -> None:
    parser = experiment(__doc__, seconds=300)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--large-seconds", type=float, default=3600, help="for berkeley-large")
    options = parser.parse_args()

    def train(name: str, preset: str, values: dict[str, object], share: float = 1) -> pathlib.Path:
        return trained(options, name, "--preset", preset, "--data", options.data,
                       *settings(values), share=share)

    def draw(run: pathlib.Path, view: str, *choices: object) -> None:
        patchscope("figure", run, view, *choices, "--out", options.out / f"{run.stem}-{view}.png")

    runs = [train(f"berkeley-{seed}", "berkeley", {"train.seed": seed})
            for seed in range(options.seeds)]
    headings("Run", "Fraction of the run", "Vertical, horizontal", "In the data", "Norm ratios")
    met = [samples_match(run) for run in runs]
    headings("Run", "Filters that fit", "Pools that are alike", "By chance", "Partners")
    met += [filters_match(run) for run in runs]
    for number in (1, 3, 4, 5, 6):
        draw(runs[0], f"ranzato-{number}")

    sheet = train("topographic", "berkeley-topographic", {})
    headings("Sheet", "Neighbours", "Any two filters")
    for name, (neighbours, chance) in sheet_measures(sheet).items():
        row(name, f"{neighbours:.1f}", f"{chance:.1f}")
    draw(sheet, "ranzato-3")

    large = train("large", "berkeley-large", {}, options.large_seconds / options.seconds)
    draw(large, "ranzato-7", "--with",
         *(train(kind, "berkeley", {"model.kind": kind}, 0.2) for kind in ("grbm", "crbm")))
    sys.exit(0 if all(met) else "A figure misses its target.")


if __name__ == "__main__":
    main()
