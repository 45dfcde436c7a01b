"""Every patch model passes scikit-learn's estimator checks, but for the exceptions stated here."""
import inspect
import unittest
import warnings

import numpy as np
from sklearn.utils import estimator_checks

import patchscope

# The checks fit rows of a few numbers, which are no images for a field to learn from.
OF_PATCHES = {kind: each for kind, each in patchscope.KINDS.items() if each is not patchscope.Field}
DIRECTED = {"bilinear", "linear"}
# These hold a row's results to 1e-7, whatever other rows come with it, which is finer than float32.
# docs/python.md has the reasons, and the last two tests hold each kind to what it does meet.
EXCEPTIONS = {"check_methods_subset_invariance", "check_methods_sample_order_invariance"}


def small(estimator_type):
    estimator = estimator_type(max_iter=2, score_effort=0.1)
    if "size" in estimator.get_params():
        estimator.set_params(size=12)
    return estimator


def checks_of(estimator):
    if hasattr(estimator_checks, "estimator_checks_generator"):
        return estimator_checks.estimator_checks_generator(estimator)
    return estimator_checks.check_estimator(estimator, generate_only=True)


class ChecksTest(unittest.TestCase):
    def setUp(self):
        patchscope.set_threads(1)
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore", patchscope.PatchscopeWarning)

    def test_every_model_of_patches_passes_the_checks(self):
        for kind, estimator_type in OF_PATCHES.items():
            passed = 0
            for estimator, check in checks_of(small(estimator_type)):
                name = getattr(check, "func", check).__name__
                if name in EXCEPTIONS:
                    continue
                with self.subTest(kind=kind, check=name):
                    check(estimator)
                    passed += 1
            self.assertGreater(passed, 25)

    def test_every_parameter_is_typed_and_described(self):
        for estimator_type in patchscope.KINDS.values():
            self.assertIs(getattr(patchscope, estimator_type.__name__), estimator_type)
            for name, parameter in inspect.signature(estimator_type).parameters.items():
                self.assertIsInstance(parameter.default, parameter.annotation)
                self.assertRegex(inspect.getdoc(estimator_type), rf"\n{name} : .*\n    \S")

    def test_a_rows_results_hardly_depend_on_the_other_rows(self):
        rows = np.random.default_rng(0).laplace(0.5, 0.05, (200, 9))
        some = [17, 3, 150]
        for kind, estimator_type in OF_PATCHES.items():
            with self.subTest(kind):
                model = small(estimator_type).set_params(score_effort=1).fit(rows)
                np.testing.assert_allclose(model.transform(rows[some]), model.transform(rows)[some],
                                           atol=1e-5)
                np.testing.assert_allclose(
                    model.score_samples(rows[some]), model.score_samples(rows)[some],
                    atol=1e-4 if model.evaluate(count=1).exact else 1)

    def test_the_order_of_the_rows_changes_only_the_rounding(self):
        rows = np.random.default_rng(0).laplace(0.5, 0.05, (200, 9))
        for kind, estimator_type in OF_PATCHES.items():
            model = small(estimator_type).fit(rows)
            for method in [model.transform] + [model.score_samples] * (kind not in DIRECTED):
                with self.subTest(kind=kind, method=method.__name__):
                    np.testing.assert_allclose(method(rows[::-1])[::-1], method(rows), atol=2e-5)


if __name__ == "__main__":
    unittest.main()
