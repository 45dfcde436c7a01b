#include "core/analysis/sample_statistics.h"

#include <cmath>

#include "core/numeric/random.h"
#include "tests/support/suite.h"

namespace patchscope {

class SampleStatisticsTest : public QObject {
  Q_OBJECT

 private slots:
  void contrast_is_the_log_of_the_root_mean_square() {
    const std::vector<float> contrasts =
        log_contrasts(Matrix(2, 2, std::vector<float>{10, -10, 0, 0}));
    COMPARE_NEAR(contrasts[0], 1, 1e-6);
    COMPARE_NEAR(contrasts[1], -3, 1e-6);
  }

  void white_noise_has_its_variance_at_every_frequency() {
    const PatchShape shape{6, 8, 3};
    const RadialSpectrum spectrum =
        radial_spectrum(Random(1, "noise").normal_matrix(2000, shape.size(), 2), shape);
    QCOMPARE(spectrum.frequencies, (std::vector<double>{0.125, 0.25, 0.375, 0.5}));
    for (const double power : spectrum.power) COMPARE_NEAR(power, 4, 0.15);
  }

  void a_grating_has_power_at_its_own_frequency() {
    Matrix grating(1, 64);
    for (int i = 0; i < 64; ++i) grating(0, i) = std::cos(2 * M_PI * 0.25 * (i % 8));
    const RadialSpectrum spectrum = radial_spectrum(grating, {8, 8});
    QVERIFY(spectrum.power[1] > 1);
    COMPARE_NEAR(spectrum.power[0] + spectrum.power[2] + spectrum.power[3], 0, 1e-8);
  }

  void a_shared_amplitude_is_found() {
    Random random(2, "pairs");
    Matrix activations = random.normal_matrix(2000, 5);
    for (int n = 0; n < activations.rows(); ++n) {
      const float amplitude = std::exp(random.normal());
      for (const int i : {1, 3}) activations(n, i) *= amplitude;
    }
    QVERIFY(dependent_pairs(activations, 1) == (std::vector<FilterPair>{{1, 3}}));
    const std::vector<FilterPair> partners = dependent_pairs(activations, 9, 3);
    QCOMPARE(partners.size(), 4U);
    QVERIFY(partners[0] == (FilterPair{3, 1}));
  }

  void a_joint_density_has_the_second_filter_upward() {
    const Matrix density =
        joint_density(Matrix(1, 2, std::vector<float>{-1, 30}), {1, 20}, {{0, 1}}, 2, 2);
    QVERIFY(density == Matrix(2, 2, std::vector<float>{0.25, 0, 0, 0}));
  }
};

PATCHSCOPE_TEST(SampleStatisticsTest)

}  // namespace patchscope

#include "sample_statistics_test.moc"
