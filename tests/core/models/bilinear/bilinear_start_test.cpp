#include "core/base/error.h"
#include "core/models/bilinear/inference/sparse_coding.h"
#include "core/models/family.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/core/models/bilinear/made_models.h"
#include "tests/support/suite.h"

namespace patchscope::bilinear {

/// The sparse coding with which a new model begins.
class BilinearStartTest : public QObject {
  Q_OBJECT

  static std::unique_ptr<Learner> started(Matrix data, const test::Changes& changes) {
    return family("bilinear")
        .start({test::settings_with(changes), std::make_shared<Matrix>(std::move(data))});
  }

 private slots:
  // These models are too small to share out.
  void init() { set_thread_count(1); }

  void sparse_coding_keeps_the_covariance_when_one_direction_draws_every_column() {
    Random random(0, "test");
    const Matrix phi = random.normal_matrix(20, 20);
    std::vector<Tile> batch;
    for (int i = 0; i < 4; ++i) {
      Tile sources = random.normal_matrix(20, kLanes, 0.02F);
      const Matrix shared = random.normal_matrix(1, kLanes);
      for (int m = 0; m < 20; ++m) add_scaled(sources.row(m), shared.row(0));
      batch.push_back(product(phi, sources));
    }
    Matrix moved = phi;
    for (int i = 0; i < 30; ++i) moved = sparser_basis(moved, batch, 2, {});
    const auto log_volume = [](const Matrix& basis) {
      return invert(basis).value().log_determinant;
    };
    COMPARE_NEAR(log_volume(moved), log_volume(phi), 0.02);
  }

  void an_overcomplete_basis_finds_sparse_sources_without_whitening() {
    constexpr int kInputs = 16;
    constexpr int kSources = 24;
    Random random(0, "test");
    Matrix mixing = random.normal_matrix(kInputs, kSources);
    for (int l = 0; l < kInputs; ++l) scale(mixing.row(l), std::pow(0.85F, l));
    Matrix sources = random.normal_matrix(8000, kSources);
    for (float& value : sources.values()) value *= random.uniform() < 0.12F ? 1.F : 0.02F;

    const std::unique_ptr<Learner> learner =
        started(product(sources, transpose(mixing)), {{"model.size", kSources}});
    for (int i = 0; i < 120; ++i) learner->step({.iteration = i}, {});
    const Matrix whiten = inverse_cholesky(product(mixing, transpose(mixing))).value().matrix;
    const Matrix truth = product(whiten, mixing).transposed();
    const Matrix found = product(whiten, learner->model()->record().matrix("Phi")).transposed();
    int matched = 0;
    for (int s = 0; s < kSources; ++s) {
      double best = 0;
      for (int m = 0; m < kSources; ++m) {
        best = std::max(best, std::abs(dot(truth.row(s), found.row(m))) / norm(found.row(m)));
      }
      matched += best > 0.95 * norm(truth.row(s)) ? 1 : 0;
    }
    QVERIFY2(matched >= 20, qPrintable(QString::number(matched)));
  }

  void an_undercomplete_model_starts_orthogonal_with_the_covariance_in_theta() {
    constexpr int kSources = 6;
    Random random(0, "test");
    Matrix mixing = random.normal_matrix(10, kSources);
    for (int l = 0; l < 10; ++l) scale(mixing.row(l), std::pow(0.7F, l));
    const std::unique_ptr<Learner> learner =
        started(product(random.normal_matrix(2000, kSources), transpose(mixing)),
                {{"model.size", kSources}, {"model.prior", "exponential"}, {"train.hold", 0.0}});
    learner->step({.iteration = 0}, {});
    const auto largest_correlation = [&](const char* name, bool of_columns) {
      const Matrix vectors = learner->model()->record().matrix(name);
      Matrix pairs = correlations(of_columns ? vectors.transposed() : vectors);
      for (int m = 0; m < kSources; ++m) pairs(m, m) = 0;
      return std::max(std::ranges::max(pairs.values()), -std::ranges::min(pairs.values()));
    };
    QVERIFY(largest_correlation("Phi", true) > 0.5);
    QVERIFY(largest_correlation("Theta", false) < 1e-4);
    // The first step after sparse coding. A cancelled attempt must not couple Θ a first time.
    const Record before = learner->state();
    std::stop_source stop;
    stop.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, learner->step({.iteration = 1000}, stop.get_token()));
    QVERIFY(learner->state() == before);
    learner->step({.iteration = 1000}, {});
    QVERIFY(largest_correlation("Phi", true) < 0.1);
    QVERIFY(largest_correlation("Theta", false) > 0.5);
  }
};

PATCHSCOPE_TEST(BilinearStartTest)

}  // namespace patchscope::bilinear

#include "bilinear_start_test.moc"
