#include "core/analysis/filters/activations.h"

#include "core/numeric/random.h"
#include "tests/support/suite.h"

namespace patchscope {

class ActivationsTest : public QObject {
  Q_OBJECT

 private slots:
  void statistics_tell_sparse_from_dense() {
    Random random(1, "activations");
    Matrix activations = random.normal_matrix(100'000, 3);
    for (int patch = 0; patch < activations.rows(); ++patch) {
      activations(patch, 1) = std::log(random.uniform() / random.uniform());
      activations(patch, 2) = 0;
    }
    const ActivationStatistics statistics = activation_statistics(activations);
    COMPARE_NEAR(statistics.kurtosis[0], 0, 0.1);
    COMPARE_NEAR(statistics.kurtosis[1], 3, 0.3);
    QCOMPARE(statistics.kurtosis[2], 0.0F);
    QVERIFY(statistics.use[0] > 0.5);
    QCOMPARE(statistics.use[2], 0.0F);
  }

  void strongest_ignores_sign_and_zeros() {
    const std::vector<float> values = {1, 0, -3, 2, -2};
    QCOMPARE(strongest(values, 2), (std::vector{2, 3}));
    QCOMPARE(strongest(values, 9), (std::vector{2, 3, 4, 0}));
  }

  void contrast_alone_does_not_drive_a_group() {
    const Matrix activity(3, 1, std::vector<float>{12, 9, 0.1F});
    const Matrix selective = selective_activity(activity, std::vector<float>{100, 10, 0.1F});
    QCOMPARE(strongest(selective.row(0), 3), (std::vector{1, 0, 2}));
  }
};

PATCHSCOPE_TEST(ActivationsTest)

}  // namespace patchscope

#include "activations_test.moc"
