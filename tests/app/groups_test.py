"""`groups` and the exploring views, on Gabor functions in known groups."""
import csv
import unittest

import h5py
import numpy as np

from support import ProgramTest

SIDE = 12
# Four families, each of one place and one orientation, in four phases.
FAMILIES = [(3, 3, 20), (8, 3, 65), (3, 8, 110), (8, 8, 155)]


def gabor(x, y, degrees, phase):
    rows, columns = np.mgrid[:SIDE, :SIDE]
    angle = np.radians(degrees)
    across = (columns - x) * np.sin(angle) + (rows - y) * np.cos(angle)
    envelope = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * 1.5 ** 2))
    return (envelope * np.cos(2 * np.pi * 0.25 * across + phase)).ravel()


class GroupsTest(ProgramTest):
    def setUp(self):
        super().setUp()
        filters = [gabor(*family, phase) for family in FAMILIES for phase in (0, 0.7, 1.4, 2.1)]
        filters.append(np.random.default_rng(0).normal(size=SIDE * SIDE))
        psi = np.eye(17)
        psi[:16, :16] += np.kron(np.eye(4), 0.17 * (1 - np.eye(4)))
        with h5py.File(self.folder / "run.h5", "w") as run:
            run.attrs.update(format="patchscope-run", format_version=1)
            model = run.create_group("model")
            model.attrs.update(kind="bilinear", sigma=0.1, prior="lognormal")
            model.update(Phi=np.transpose(filters), Theta=np.eye(17), Psi=psi)

    def test_planted_groups_are_measured(self):
        report = self.report("groups", "run.h5")
        self.assertEqual(report["banks"]["phi"]["good_fits"], 16)
        self.assertEqual(report["banks"]["phi"]["poor_fits"], 1)
        psi = report["groupings"]["psi"]
        self.assertEqual(psi["pairs"], 48)
        self.assertAlmostEqual(psi["weight_share"], 0.16, places=5)
        self.assertLess(psi["orientation_degrees"]["mean"], 0.1)
        self.assertLess(psi["position_pixels"]["mean"], 0.05)
        # Of the 15 other filters, 8 lie 45° away and 4 lie 90° away.
        self.assertAlmostEqual(psi["orientation_degrees"]["shuffled_mean"], 48, delta=2)

    def test_a_grouping_without_runners_up_has_no_measure(self):
        theta = self.report("groups", "run.h5")["groupings"]["theta"]
        self.assertEqual((theta["pairs"], theta["position_pixels"]), (0, None))

    def test_a_trained_coupling_is_judged_against_chance(self):
        self.assertNotIn("chance", self.report("groups", "run.h5")["groupings"]["theta"])
        np.save(self.folder / "noise.npy", np.random.default_rng(0).normal(size=(4, 64, 64)))
        self.report("train", "--data", "noise.npy", "--set", "data.patch_size=4",
                    "--set", "data.patches=2000", "--iterations", 300, "--out", "noise.h5")
        found = self.report("groups", "noise.h5")["groupings"]
        chance = found["theta"]["chance"]
        self.assertEqual((chance["patches"], chance["steps"]), (2000, 300))
        self.assertFalse(chance["exceeded"])
        self.assertNotIn("chance", found["psi"])
        skipped = self.report("groups", "noise.h5", "--skip-chance")["groupings"]
        self.assertNotIn("chance", skipped["theta"])

    def test_fits_are_exported_as_numbers(self):
        self.report("figure", "run.h5", "gabors-phi", "--out", "fits.csv")
        with open(self.folder / "fits.csv", encoding="utf-8-sig", newline="") as file:
            fits = list(csv.DictReader(file))
        self.assertEqual([fit["good"] for fit in fits], ["1"] * 16 + ["0"])
        found = [[float(fit[key]) for key in ("x", "y", "orientation_degrees")] for fit in fits]
        np.testing.assert_allclose(found[:16], np.repeat(FAMILIES, 4, axis=0), atol=0.05)

    def test_what_does_not_exist_is_refused(self):
        self.assert_refused("missing.h5", "groups", "missing.h5")
        out = ["--out", "view.png"]
        self.assert_refused("has 17", "figure", "run.h5", "one-filter-phi", "--filter", 17, *out)
        self.assert_refused("has 17", "figure", "run.h5", "one-group-psi", "--groups", 17, *out)


if __name__ == "__main__":
    unittest.main()
