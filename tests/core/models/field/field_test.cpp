#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/data/pixelwise.h"
#include "core/data/texture_settings.h"
#include "core/models/family.h"
#include "core/models/field/dynamics.h"
#include "core/models/field/field_model.h"
#include "core/numeric/parallel.h"
#include "core/numeric/random.h"
#include "tests/support/suite.h"

namespace patchscope {

class FieldTest : public QObject {
  Q_OBJECT

  /// White Gaussian noise: every filter is 0, and A is 1.
  static field::Parameters white_field() {
    return {.crop = {2, 2},
            .side = 2,
            .reach = 1,
            .filters = Matrix(2, 4),
            .pools = Matrix(1, 1, 0.5F),
            .mean_bias = {-1},
            .slope = {0.3F},
            .curvature = {0.2F},
            .covariance_bias = {1},
            .pixel_bias = {0},
            .cepstrum = Matrix(1, 9),
            .autocovariance = Matrix(1, 9, std::vector<float>{0, 0, 0, 0, 1, 0, 0, 0, 0})};
  }

  /// log A(ω) = −2 · kCoupling · cos ω along the rows, so its transforms are Bessel functions.
  static constexpr float kCoupling = 0.5F;
  static ModelPtr streaked_field() {
    field::Parameters p = white_field();
    p.cepstrum(0, 3) = p.cepstrum(0, 5) = -kCoupling;
    return field::make_model(p);
  }

  static double moment(const Image& image, int power) {
    double sum = 0;
    for (const float value : image.pixels) sum += std::pow(value, power);
    return sum / static_cast<double>(image.pixels.size());
  }

  static Image drawn(const ModelPtr& model, const Canvas& canvas, double effort) {
    const auto& images = model->as<ImageModel>();
    return images.finish(images.start_sample(canvas, 0, 0), {effort}, {});
  }

  /// Bright dots of 2 × 2 on a dark ground, standardised. No Gaussian has their skew.
  static std::shared_ptr<Matrix> dotted_crops(int side) {
    constexpr int kCrops = 200;
    Random random(0, "dots");
    auto crops = std::make_shared<Matrix>(random.normal_matrix(kCrops, side * side, 0.3F));
    for (int i = 0; i < kCrops; ++i) {
      Matrix ground(side + 2, side + 2, -0.33F);
      for (int dot = 0; dot < (side + 1) * (side + 1) / 36; ++dot) {
        ground.set_block(random.below(side + 1), random.below(side + 1), Matrix(2, 2, 2.8F));
      }
      for (int j = 0; j < side * side; ++j) (*crops)(i, j) += ground(1 + j / side, 1 + j % side);
    }
    return crops;
  }

 private slots:
  void a_gaussian_field_has_its_covariance_across_the_seam_too() {
    const Image image = drawn(streaked_field(), {4000, 6, true}, 0.2);
    COMPARE_NEAR(moment(image, 2), std::cyl_bessel_i(0, 2 * kCoupling), 0.04);
    for (int x = 0; x < image.width; ++x) {
      double product = 0;
      for (int y = 0; y < image.height; ++y) {
        product += image.at(y, x) * image.at(y, (x + 1) % image.width) / image.height;
      }
      COMPARE_NEAR(product, std::cyl_bessel_i(1, 2 * kCoupling), 0.08);
    }
  }

  void independent_pixels_have_the_moments_that_quadrature_gives() {
    constexpr double kMean = 2.5;
    constexpr double kCovariance = 2;
    field::Parameters p = white_field();
    p.filters(0, 0) = kMean;
    p.filters(1, 3) = kCovariance;
    const auto softplus = [](double input) { return std::log1p(std::exp(input)); };
    std::array<double, 3> sums{};
    for (int i = -800; i <= 800; ++i) {
      const double x = i / 100.0;
      const double u = kMean * x;
      const double density = std::exp(-x * x / 2 + softplus(u - 1) - 0.3 * u - 0.1 * u * u +
                                      softplus(1 - 0.25 * std::pow(kCovariance * x, 2)));
      for (int power = 0; power < 3; ++power) sums[power] += density * std::pow(x, power);
    }
    const Image image = drawn(field::make_model(p), {200, 200, true}, 0.3);
    // The steps have no Metropolis test, which leaves a small bias.
    COMPARE_NEAR(moment(image, 1), sums[1] / sums[0], 0.03);
    COMPARE_NEAR(moment(image, 2), sums[2] / sums[0], 0.05);
  }

  void a_hole_follows_the_conditional_density() {
    constexpr int kRows = 8000;
    constexpr float kGiven = 2;
    Image holed(kRows, 9, 1);
    for (int y = 0; y < kRows; ++y) {
      holed.at(y, 3) = holed.at(y, 5) = kGiven;
      holed.at(y, 4) = NAN;
    }
    const ModelPtr model = streaked_field();
    const auto& images = model->as<ImageModel>();
    const Image filled = images.finish(images.start_filling(holed, 0, 0, {}), {0.2}, {});
    Image column(kRows, 1, 1);
    for (int y = 0; y < kRows; ++y) {
      column.at(y, 0) = filled.at(y, 4);
      QCOMPARE(filled.at(y, 3), kGiven);
    }
    const double precision = std::cyl_bessel_i(0, 2 * kCoupling);
    const double mean = 2 * kGiven * std::cyl_bessel_i(1, 2 * kCoupling) / precision;
    COMPARE_NEAR(moment(column, 1), mean, 0.04);
    COMPARE_NEAR(moment(column, 2) - std::pow(moment(column, 1), 2), 1 / precision, 0.08);
  }

  // The torus is cut into bands for the threads and into tiles for the products.
  void no_place_on_the_torus_is_special() {
    constexpr PatchShape kTorus{70, 23};
    field::Parameters p = white_field();
    p.side = 5;
    p.filters = Random(0, "filters").normal_matrix(2, 25, 0.3F);
    const ImageChain chain = field::new_chain(p, kTorus, kTorus, 0, 0);
    const auto shifted = [&](const Matrix& plane) {
      Matrix result = plane;
      for (int y = 0; y < kTorus.height; ++y) {
        for (int x = 0; x < kTorus.width; ++x) {
          result(0, (y + 9) % kTorus.height * kTorus.width + (x + 4) % kTorus.width) =
              plane(0, y * kTorus.width + x);
        }
      }
      return result;
    };
    ImageChain moved = chain;
    moved.position = shifted(chain.position);
    Matrix gradient;
    Matrix moved_gradient;
    set_thread_count(2);
    COMPARE_NEAR(field::energy_at(p, moved, moved_gradient), field::energy_at(p, chain, gradient),
                 0.01);
    const Matrix expected = shifted(gradient);
    for (int i = 0; i < expected.cols(); ++i) {
      COMPARE_NEAR(moved_gradient(0, i), expected(0, i), 1e-4);
    }
    set_thread_count(1);
    field::energy_at(p, chain, moved_gradient);
    QVERIFY(moved_gradient == gradient);
  }

  void it_learns_what_a_spectrum_cannot_hold() {
    constexpr PatchShape kCrop{32, 32};
    constexpr int kSteps = 250;
    Settings settings = default_settings(family("field").settings);
    settings.set("model.filter_size", 4).set("model.mean_units", 8).set("model.size", 4);
    const auto learner =
        family("field").start({settings, dotted_crops(kCrop.width), 0, nullptr,
                               std::make_shared<Preprocess>(pixelwise_identity(kCrop))});
    const double at_first = learner->measures().at(0).value;
    COMPARE_NEAR(moment(drawn(learner->model(), {96, 96}, 1), 3), 0, 0.3);
    for (int i = 0; i < kSteps; ++i) learner->step({i, 1 - 1.0F * i / kSteps}, {});
    const Image sample = drawn(learner->model(), {96, 96}, 1);
    COMPARE_NEAR(moment(sample, 2), 1, 0.25);
    QVERIFY(moment(sample, 3) > 1.2);
    QVERIFY(learner->measures().at(0).value < 0.5 * at_first);

    const Record before = learner->model()->record();
    learner->configure(settings.set("train.freeze_w", true));
    learner->step({kSteps}, {});
    QVERIFY(learner->model()->record().matrix("W") == before.matrix("W"));
    QVERIFY(learner->model()->record().matrix("C") != before.matrix("C"));
  }

  void a_picture_is_shrunk_until_its_elements_suit_the_filters() {
    const auto magnified = [](int side, int factor) {
      const Matrix cells = Random(0, "cells").normal_matrix(side, side);
      Image image(side, side, 3);
      for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
          std::fill_n(&image.at(y, x), 3, cells(y / factor, x / factor));
        }
      }
      return image;
    };
    QCOMPARE(texture_settings(magnified(700, 2)).integer("data.downscale"), 1);
    QCOMPARE(texture_settings(magnified(700, 9)).integer("data.downscale"), 3);
    Image small = magnified(200, 9);
    QCOMPARE(texture_settings(small).integer("data.downscale"), 1);
    QVERIFY(!texture_settings(small).flag("data.colour"));
    for (std::size_t i = 0; i < small.pixels.size(); i += 3) small.pixels[i] += 0.2F;
    QVERIFY(texture_settings(small).flag("data.colour"));
  }
};

PATCHSCOPE_TEST(FieldTest)

}  // namespace patchscope

#include "field_test.moc"
