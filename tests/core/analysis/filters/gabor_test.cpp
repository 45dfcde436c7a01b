#include "core/analysis/filters/gabor.h"

#include "core/analysis/filters/order.h"
#include "core/analysis/filters/spectrum.h"
#include "core/base/error.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"
#include "tests/support/suite.h"

namespace patchscope {

class GaborTest : public QObject {
  Q_OBJECT

  static constexpr float kPi = M_PI;
  static constexpr PatchShape kGrey{16, 16, 1};

  static GaborFit random_gabor(Random& random) {
    GaborFit gabor;
    gabor.x = 1.5F + 12 * random.uniform();
    gabor.y = 1.5F + 12 * random.uniform();
    gabor.orientation = kPi * random.uniform();
    gabor.frequency = 0.1F + 0.25F * random.uniform();
    gabor.phase = kPi * (2 * random.uniform() - 1);
    gabor.width = (0.3F + 0.2F * random.uniform()) / gabor.frequency;
    gabor.length = 1.5F + 2 * random.uniform();
    gabor.amplitude = std::pow(10.0F, 6 * random.uniform() - 3);
    gabor.colour = {1};
    return gabor;
  }

 private slots:
  void recovers_every_parameter() {
    Random random(1, "gabors");
    for (int trial = 0; trial < 200; ++trial) {
      const GaborFit truth = random_gabor(random);
      const GaborFit fit = fit_gabor(truth.picture(kGrey), kGrey);
      COMPARE_NEAR(fit.quality, 1, 1e-3);
      COMPARE_NEAR(std::hypot(fit.x - truth.x, fit.y - truth.y), 0, 0.1);
      COMPARE_NEAR(std::remainder(fit.orientation - truth.orientation, kPi), 0, 0.01);
      COMPARE_NEAR(fit.frequency / truth.frequency, 1, 0.02);
      COMPARE_NEAR(fit.width / truth.width, 1, 0.03);
      COMPARE_NEAR(fit.length / truth.length, 1, 0.03);
      COMPARE_NEAR(fit.amplitude / truth.amplitude, 1, 0.03);
      if (std::abs(fit.orientation - truth.orientation) < 1) {
        COMPARE_NEAR(std::remainder(fit.phase - truth.phase, 2 * kPi), 0, 0.1);
      }
    }
  }

  void withstands_noise() {
    Random random(2, "gabors");
    for (int trial = 0; trial < 200; ++trial) {
      const GaborFit truth = random_gabor(random);
      std::vector<float> picture = truth.picture(kGrey);
      const auto noise = static_cast<float>(0.5 * norm(picture) / 16);
      for (float& value : picture) value += noise * random.normal() + truth.amplitude;
      const GaborFit fit = fit_gabor(picture, kGrey);
      COMPARE_NEAR(fit.quality, 0.8, 0.08);
      COMPARE_NEAR(std::remainder(fit.orientation - truth.orientation, kPi), 0, 0.12);
      COMPARE_NEAR(fit.offset / truth.amplitude, 1, 0.1);
    }
  }

  void orientation_is_as_the_eye_sees_it() {
    constexpr PatchShape kWide{12, 20, 1};
    Matrix rising_line(12, 20);
    for (int step = 0; step < 7; ++step) rising_line(9 - step, 10 + step) = 1;
    const GaborFit fit = fit_gabor(rising_line.values(), kWide);
    COMPARE_NEAR(fit.orientation, kPi / 4, 0.02);
    COMPARE_NEAR(fit.x, 13, 0.3);
    COMPARE_NEAR(fit.y, 6, 0.3);
  }

  void a_stripe_across_the_patch_lies_in_its_middle() {
    GaborFit truth;
    static_cast<Gabor&>(truth) = {.x = 15, .y = 4, .width = 1.5F, .length = 100};
    truth.colour = {1};
    const GaborFit fit = fit_gabor(truth.picture(kGrey), kGrey);
    COMPARE_NEAR(fit.position_x, 7.5, 0.3);
    COMPARE_NEAR(fit.position_y, 4, 0.05);
  }

  void finds_the_colour() {
    constexpr PatchShape kColour{16, 16, 3};
    Random random(3, "gabors");
    GaborFit truth = random_gabor(random);
    truth.colour = {0.7071F, -0.7071F, 0};
    const GaborFit opponent = fit_gabor(truth.picture(kColour), kColour);
    COMPARE_NEAR(opponent.quality, 1, 1e-3);
    COMPARE_NEAR(opponent.colourfulness(), 1, 1e-3);
    COMPARE_NEAR(dot(opponent.picture(kColour), truth.picture(kColour)) /
                     std::pow(norm(truth.picture(kColour)), 2),
                 1, 0.01);
    truth.colour = {1, 1, 1};
    COMPARE_NEAR(fit_gabor(truth.picture(kColour), kColour).colourfulness(), 0, 1e-3);
  }

  void noise_and_blanks_fit_poorly() {
    Matrix pictures = Random(4, "noise").normal_matrix(20, 256);
    std::ranges::fill(pictures.row(0), 0.0F);
    std::ranges::fill(pictures.row(1), 0.3F);
    pictures(2, 7) = std::numeric_limits<float>::quiet_NaN();
    QCOMPARE(count_good(fit_gabors(pictures, kGrey)), 0);
    QCOMPARE(fit_gabor(pictures.row(3), {1, 256, 1}).quality, 0.0F);
  }

  void smooth_noise_is_seldom_a_gabor() {
    Matrix pictures = Random(5, "noise").normal_matrix(100, 256);
    for (int picture = 0; picture < pictures.rows(); ++picture) {
      const std::span<float> pixels = pictures.row(picture);
      for (int i = 16; i < 256; ++i) pixels[i] += pixels[i - 16];
      for (int i = 0; i < 256; ++i) pixels[i] += i % 16 == 0 ? 0 : pixels[i - 1];
    }
    const std::vector<GaborFit> fits = fit_gabors(pictures, kGrey);
    QVERIFY(std::ranges::count_if(fits, [](const GaborFit& fit) { return fit.quality > 0.6; }) >
            50);
    QVERIFY(count_good(fits) < 20);
  }

  void bandwidth_matches_the_spectrum() {
    GaborFit gabor;
    static_cast<Gabor&>(gabor) = {.x = 16, .y = 16, .frequency = 0.25F, .width = 3, .length = 3};
    gabor.colour = {1};
    const Matrix spectrum = amplitude_spectrum(gabor.picture({32, 32, 1}), {32, 32, 1}, 256);
    const float peak = spectrum(128 + 64, 128);
    QCOMPARE(peak, std::ranges::max(spectrum.values()));
    int reach = 0;
    while (spectrum(128 + 64 + reach, 128) > 0.51F * peak) ++reach;
    COMPARE_NEAR(gabor.frequency_bandwidth(), std::log2((64.0 + reach) / (64 - reach)), 0.03);
    COMPARE_NEAR(gabor.orientation_bandwidth(), 2 * std::atan(reach / 64.0), 0.03);
  }

  void poor_fits_sort_last() {
    std::vector<GaborFit> fits(3);
    fits[1].quality = fits[2].quality = 1;
    fits[1].frequency = 0.4F;
    fits[2].frequency = 0.3F;
    QCOMPARE(fit_order(fits, &Gabor::frequency), (std::vector{2, 1, 0}));
  }

  void can_be_cancelled() {
    const std::stop_source source;
    source.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, fit_gabors(Matrix(4, 256), kGrey, {source.get_token()}));
  }
};

PATCHSCOPE_TEST(GaborTest)

}  // namespace patchscope

#include "gabor_test.moc"
