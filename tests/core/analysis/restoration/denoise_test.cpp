#include <fmt/format.h>

#include <cmath>

#include "core/analysis/restoration/patch_denoiser.h"
#include "core/data/dataset.h"
#include "core/data/image_writer.h"
#include "core/models/family.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "tests/core/data/made_data.h"
#include "tests/support/suite.h"

namespace patchscope {

class DenoiseTest : public QObject {
  Q_OBJECT

  static constexpr float kNoise = 0.1F;

  struct Prior {
    ModelPtr model;
    std::shared_ptr<const Preprocess> steps;

    Image denoised(const Image& noisy) const { return denoise(noisy, kNoise, *model, *steps); }
  };

  /// Whitening drops some components, so that their treatment is tested too.
  Prior fitted(const std::string& kind, int components, bool remove_mean,
               const Settings& changes = {}) const {
    const Settings choices{{{"data.patch_size", 5},
                            {"data.components", components},
                            {"data.patches", 4000},
                            {"data.remove_patch_mean", remove_mean}}};
    const Dataset data = load_dataset({folder_.path()}, {}, choices);
    const auto steps = std::make_shared<Preprocess>(data.preprocess);
    Settings settings = default_settings(family(kind).settings).set("model.kind", kind);
    for (const auto& [key, value] : changes.values) settings.set(key, value);
    const auto learner = family(kind).start({settings, data.train, 0, nullptr, steps});
    constexpr int kSteps = 60;
    for (int i = 0; i < kSteps && !learner->finished(); ++i) learner->step({i}, {});
    return {learner->model(), steps};
  }

  static Matrix patches_of(const Image& image, int count) {
    const PatchShape shape{5, 5, 1};
    const std::vector<Corner> corners = covering_grid(image, shape, 5);
    Matrix patches(count, shape.size());
    for (int n = 0; n < count; ++n) {
      image.copy_patch(corners[n].y, corners[n].x, shape, patches.row(n));
    }
    return patches;
  }

  /// Weighs the prior's samples, given in principal components, by the likelihood of `noisy`.
  static std::vector<float> posterior_mean(const Matrix& samples, std::span<const float> noisy) {
    std::vector<float> mean(samples.cols());
    double total = 0;
    for (int n = 0; n < samples.rows(); ++n) {
      double squares = 0;
      for (int i = 0; i < samples.cols(); ++i) squares += std::pow(samples(n, i) - noisy[i], 2);
      const double weight = std::exp(-squares / (2 * kNoise * kNoise));
      add_scaled(mean, samples.row(n), weight);
      total += weight;
    }
    scale(mean, 1 / total);
    return mean;
  }

  /// The closed form's root mean square error. Few dimensions let weighted samples stand for the
  /// posterior, and a large ν makes the groups Gaussian.
  double closed_form_error(int bases, bool remove_mean) const {
    constexpr int kKept = 3;
    const auto [learned, steps] = fitted("bilinear-mixture", kKept, remove_mean,
                                         {{{"model.size", bases}, {"model.d_size", 4}}});
    Record record = learned->record();
    record.matrices["nu"].fill(1000);
    const ModelPtr model = family(learned->kind()).load(record);
    const auto in_components = [&steps = steps](Matrix patches) {
      for (int n = 0; n < patches.rows(); ++n) add_scaled(patches.row(n), steps->mean, -1);
      return product(patches, transpose(steps->eigenvectors));
    };
    const Matrix samples =
        in_components(steps->patch_pixels(model->sample(100000, 0, {}))).block(0, 0, 100000, kKept);
    const Matrix noisy = patches_of(noisy_, 16);
    Random random(0, "test");
    Matrix errors =
        in_components(wiener_denoiser(*model, *steps, kNoise)->denoise(noisy, random).values);
    const Matrix seen = in_components(noisy);
    for (int n = 0; n < seen.rows(); ++n) {
      add_scaled(errors.row(n).first(kKept), posterior_mean(samples, seen.row(n)), -1);
      for (int i = kKept; i < 25; ++i) {
        const float variance = steps->eigenvalues[i];
        const bool is_mean = remove_mean && i == 24;
        errors(n, i) -= seen(n, i) * (is_mean ? 1 : variance / (variance + kNoise * kNoise));
      }
    }
    return norm(errors.values()) / std::sqrt(errors.size());
  }

  test::Folder folder_;
  /// Its sides are odd, which the image at half size must allow for.
  const Image clean_ = test::dead_leaves(61, 63, 9);
  const Image noisy_ = with_noise(clean_, kNoise, 0);
  Prior mixture_;

 private slots:
  void initTestCase() {
    for (int i = 0; i < 4; ++i) {
      write_image(folder_ / fmt::format("{}.png", i), test::dead_leaves(60, 60, i));
    }
    mixture_ = fitted("bilinear-mixture", 20, true, {{{"model.size", 8}, {"model.d_size", 8}}});
  }

  void sampling_a_gaussian_gives_the_wiener_filter() {
    const auto [model, steps] = fitted("gaussian", 20, false);
    const Matrix noisy = patches_of(noisy_, 1);
    Matrix patch = noisy;
    add_scaled(patch.values(), steps->mean, -1);
    Matrix components = product(patch, transpose(steps->eigenvectors));
    for (int i = 0; i < 25; ++i) {
      components(0, i) *= steps->eigenvalues[i] / (steps->eigenvalues[i] + kNoise * kNoise);
    }
    patch = product(components, steps->eigenvectors);
    Random random(0, "test");
    const Matrix copies = noisy.select_rows(std::vector<int>(kLanes, 0));
    const std::vector<float> restored = row_means(sampling_denoiser(*model, *steps, kNoise, 100)
                                                      ->denoise(copies, random)
                                                      .values.transposed());
    for (int i = 0; i < 25; ++i) COMPARE_NEAR(restored[i], patch(0, i) + steps->mean[i], 0.003);
  }

  void the_closed_form_is_the_posterior_mean() {
    COMPARE_NEAR(closed_form_error(1, true), 0, kNoise / 50);
    COMPARE_NEAR(closed_form_error(1, false), 0, kNoise / 50);
    // Among several bases, the closed form leaves out the improbable ones.
    COMPARE_NEAR(closed_form_error(8, true), 0, kNoise / 20);
  }

  void the_closed_form_is_kept_to_white_noise() {
    Preprocess logs = *mixture_.steps;
    logs.log = true;
    QVERIFY(!wiener_denoiser(*mixture_.model, logs, kNoise));
    Preprocess other_whitening = *mixture_.steps;
    scale(other_whitening.dewhiten.values(), 2);
    QVERIFY(!wiener_denoiser(*mixture_.model, other_whitening, kNoise));
  }

  void the_passes_beat_one_average_of_patches() {
    const Preprocess& steps = *mixture_.steps;
    const auto denoiser = wiener_denoiser(*mixture_.model, steps, kNoise);
    const auto restore = [&](std::span<const Corner> corners, int /*index*/) {
      Matrix patches(corners.size(), steps.shape.size());
      for (int n = 0; n < patches.rows(); ++n) {
        noisy_.copy_patch(corners[n].y, corners[n].x, steps.shape, patches.row(n));
      }
      Random random(0, "test");
      return denoiser->denoise(patches, random);
    };
    const Image once = restore_and_average(noisy_, steps.shape,
                                           covering_grid(noisy_, steps.shape, 0), restore, {});
    QCOMPARE_GT(psnr(mixture_.denoised(noisy_), clean_), psnr(once, clean_) + 0.1);
  }

  void a_grey_model_uses_the_likeness_of_the_channels() {
    const Image colour = with_channels(clean_, 3);
    QCOMPARE_GT(psnr(mixture_.denoised(with_noise(colour, kNoise, 0)), colour),
                psnr(mixture_.denoised(noisy_), clean_) + 1);
  }

  void a_grey_picture_saved_as_colour_gives_the_same_quality() {
    COMPARE_NEAR(psnr(mixture_.denoised(with_channels(noisy_, 3)), with_channels(clean_, 3)),
                 psnr(mixture_.denoised(noisy_), clean_), 0.5);
  }

  void threads_do_not_change_the_closed_form() {
    const Image shared = mixture_.denoised(noisy_);
    const ThreadLimit alone(1);
    QCOMPARE(mixture_.denoised(noisy_), shared);
  }
};

PATCHSCOPE_TEST(DenoiseTest)

}  // namespace patchscope

#include "denoise_test.moc"
