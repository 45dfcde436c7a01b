#include "core/models/mixture/mixture_model.h"

#include <cmath>

#include "core/analysis/likelihood.h"
#include "core/base/error.h"
#include "tests/core/models/mixture/fit_baseline.h"
#include "tests/core/models/undirected/undirected_oracles.h"
#include "tests/support/suite.h"

namespace patchscope {

class MixtureModelTest : public QObject {
  Q_OBJECT

  /// Two components in the plane, stretched along different axes, each at two contrasts.
  static Record crossed() {
    return {.matrices = {{"covariance",
                          Matrix(4, 2, std::vector<float>{2, 0.9F, 0.9F, 0.5F, 0.3F, 0, 0, 3})},
                         {"scales", Matrix(2, 2, std::vector<float>{0.2F, 2, 0.3F, 3})},
                         {"weights", Matrix(2, 2, std::vector<float>{0.1F, 0.2F, 0.3F, 0.4F})}},
            .vectors = {{"mean", {0.5F, -1}}}};
  }

  static double crossed_density(double x, double y) {
    const Record record = crossed();
    double density = 0;
    for (int i = 0; i < 4; ++i) {
      const Matrix c = record.matrix("covariance").row_range(i / 2 * 2, 2);
      const double tau = record.matrix("scales").data()[i];
      const double determinant = c(0, 0) * c(1, 1) - c(0, 1) * c(0, 1);
      const double distance =
          (c(1, 1) * x * x - 2 * c(0, 1) * x * y + c(0, 0) * y * y) / determinant;
      density += record.matrix("weights").data()[i] * std::exp(-distance / (2 * tau)) /
                 (2 * M_PI * tau * std::sqrt(determinant));
    }
    return density;
  }

  const ModelPtr truth_ = family("mogsm").load(crossed());

 private slots:
  void the_likelihood_is_the_sum_of_the_gaussians() {
    const Matrix data = truth_->sample(70, 0);
    const Evaluation result = evaluate(*truth_, data);
    QVERIFY(result.exact() && result.settled);
    for (int n = 0; n < data.rows(); ++n) {
      COMPARE_NEAR(result.per_item[n], std::log(crossed_density(data(n, 0) - 0.5, data(n, 1) + 1)),
                   1e-4);
    }
    QVERIFY(truth_->record() == crossed());
  }

  void a_fitted_gaussian_has_a_mean_squared_distance_of_its_dimension() {
    const auto data = test::sparse_mixtures(500, 30);
    const auto model =
        std::dynamic_pointer_cast<const MixtureModel>(test::fit_baseline("gaussian", data));
    const double volume = 30 * std::log(2 * M_PI) + model->mixture().components[0].log_determinant;
    // The ridge on the covariance shortens the distances a little.
    const double distance = -2 * evaluate(*model, *data).log_likelihood - volume;
    COMPARE_NEAR(distance, 29.5, 0.6);
  }

  void richer_baselines_come_closer_to_the_truth() {
    const auto train = std::make_shared<const Matrix>(truth_->sample(6000, 1));
    const Matrix held_out = truth_->sample(6000, 2);
    double before = -1e9;
    for (const std::string_view kind : {"gaussian", "gsm", "mogsm"}) {
      const double score = evaluate(*test::fit_baseline(kind, train), held_out).log_likelihood;
      QVERIFY(score > before + 0.05);
      before = score;
    }
    COMPARE_NEAR(before, evaluate(*truth_, held_out).log_likelihood, 0.05);
  }

  void more_components_than_patches_stay_finite() {
    const auto data = test::sparse_mixtures(3, 6);
    QVERIFY(std::isfinite(evaluate(*test::fit_baseline("mogsm", data), *data).log_likelihood));
  }

  void broken_records_are_refused() {
    for (const char* name : {"covariance", "scales", "weights"}) {
      Record record = crossed();
      record.matrices[name](0, 0) = -1;
      QVERIFY_THROWS_EXCEPTION(InputError, family("mogsm").load(record));
    }
  }
};

PATCHSCOPE_TEST(MixtureModelTest)

}  // namespace patchscope

#include "mixture_model_test.moc"
