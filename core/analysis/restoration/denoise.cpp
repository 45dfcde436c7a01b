// The patch prior serves as a prior on the whole image, as in Zoran and Weiss's (2011) EPLL. A pass
// restores every patch and averages the patches. The next pass starts from that estimate with some
// of the noisy image mixed back in, and assumes less noise.

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/analysis/restoration/patch_denoiser.h"
#include "core/base/error.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

struct Pass {
  float noisy_fraction;  ///< Of the pass's input. The rest is the last estimate.
  float assumed_noise;   ///< Relative to the image's.
  GridShift shift;       ///< Each pass sees other patches.
};

/// Chosen on validation images at σ = 25/255. A fourth pass gains less than 0.01 dB.
constexpr std::array<Pass, 3> kPasses{
    {{1, 1, {}}, {0.47F, 0.52F, {true, true}}, {0.26F, 0.35F, {false, true}}}};
/// In pixels: the deviation of the blur that picks the frequencies taken from the half-size image.
constexpr double kCoarseBlur = 2.3;
/// Less noise than this is left alone.
constexpr double kLeastNoise = 1e-6;

/// Brightness, red against blue, and green against the two. They are at right angles and of one
/// length, 1/√3, so independent noise in R, G and B stays independent.
constexpr std::array<std::array<float, 3>, 3> kOpponentAxes{{{1 / 3.0F, 1 / 3.0F, 1 / 3.0F},
                                                             {0.408248F, 0, -0.408248F},
                                                             {0.235702F, -0.471404F, 0.235702F}}};

Image doubled_and_blurred(const Image& half, const PatchShape& shape) {
  Image whole(shape.height, shape.width, shape.channels);
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      const std::size_t from =
          half.offset(std::min(y / 2, half.height - 1), std::min(x / 2, half.width - 1));
      std::copy_n(&half.pixels[from], shape.channels, &whole.at(y, x));
    }
  }
  const cv::Mat pixels(shape.height, shape.width, CV_32FC(shape.channels), whole.pixels.data());
  cv::GaussianBlur(pixels, pixels, {}, kCoarseBlur);
  return whole;
}

struct ImageDenoiser {
  const Model& model;
  const Preprocess& preprocess;
  const Restoring& options;

  Image in_passes(const Image& noisy, float noise, const Progress& progress) const {
    Image estimate = noisy;
    for (int number = 0; number < std::ssize(kPasses); ++number) {
      const Pass& pass = kPasses[number];
      add_scaled(estimate.pixels, noisy.pixels, pass.noisy_fraction, 1 - pass.noisy_fraction);
      const float assumed = pass.assumed_noise * noise;
      std::unique_ptr<PatchDenoiser> denoiser = wiener_denoiser(model, preprocess, assumed);
      if (!denoiser) denoiser = sampling_denoiser(model, preprocess, assumed, options.effort);
      const auto restore = [&](std::span<const Corner> corners, int index) {
        Matrix patches(corners.size(), preprocess.shape.size());
        for (int r = 0; r < patches.rows(); ++r) {
          estimate.copy_patch(corners[r].y, corners[r].x, preprocess.shape, patches.row(r));
        }
        Random random(options.seed, "denoise", number, index);
        return denoiser->denoise(std::move(patches), random);
      };
      const int stride = options.stride > 0 ? options.stride : denoiser->usual_stride();
      const double passes = kPasses.size();
      estimate = restore_and_average(
          noisy, preprocess.shape, covering_grid(noisy, preprocess.shape, stride, pass.shift),
          restore, progress.part(number / passes, (number + 1) / passes), denoiser->batch_size());
    }
    return estimate;
  }

  /// Small patches leave the noise's low frequencies in, as blotches. They reach twice as far in
  /// the image at half its size, so the low frequencies come from there.
  Image at_two_scales(const Image& noisy, float noise, const Progress& progress) const {
    if (noise < kLeastNoise) return noisy;
    if (noisy.height < 2 * preprocess.shape.height || noisy.width < 2 * preprocess.shape.width) {
      return in_passes(noisy, noise, progress);
    }
    constexpr double kFineWork = 0.8;
    Image fine = in_passes(noisy, noise, progress.part(0, kFineWork));
    Image change = in_passes(downscaled(noisy, 2), noise / 2, progress.part(kFineWork, 1));
    add_scaled(change.pixels, downscaled(fine, 2).pixels, -1);

    add_scaled(fine.pixels, doubled_and_blurred(change, fine.shape()).pixels);
    return fine;
  }

  /// A grey model does far better on brightness and two colour differences than on R, G and B,
  /// since the differences have little detail to lose.
  Image in_opponent_colours(const Image& noisy, float noise, const Progress& progress) const {
    std::array<Image, 3> planes;
    std::array<float, 3> noises{};
    for (int p = 0; p < 3; ++p) {
      planes[p] = Image(noisy.height, noisy.width, 1);
      for (std::size_t i = 0; i < noisy.pixels.size(); ++i) {
        planes[p].pixels[i / 3] += kOpponentAxes[p][i % 3] * noisy.pixels[i];
      }
      // A camera's noise, or that of a grey picture saved as RGB, lies mostly in the brightness.
      noises[p] = estimate_noise(planes[p]) + kLeastNoise / 2;
    }
    scale(noises, noise / norm(noises));

    Image result = noisy;
    std::ranges::fill(result.pixels, 0);
    for (int p = 0; p < 3; ++p) {
      const Image plane =
          at_two_scales(planes[p], noises[p], progress.part(p / 3.0, (p + 1) / 3.0));
      for (std::size_t i = 0; i < result.pixels.size(); ++i) {
        result.pixels[i] += 3 * kOpponentAxes[p][i % 3] * plane.pixels[i / 3];
      }
    }
    return result;
  }
};

}  // namespace

Image denoise(const Image& noisy, double noise, const Model& model, const Preprocess& preprocess,
              const Restoring& options, const Progress& progress) {
  if (!all_finite(noisy.pixels)) {
    throw InputError(
        "The image has NaN or infinite pixels. Fill them in, with a mask, before denoising it.");
  }
  require_patch_fits(noisy, preprocess.shape);
  if (noise < kLeastNoise) return noisy;
  const ImageDenoiser denoiser{model, preprocess, options};
  const int channels = preprocess.shape.channels;
  if (noisy.channels > channels && is_linear(preprocess) && preprocess.remove_patch_mean) {
    return denoiser.in_opponent_colours(noisy, noise, progress);
  }
  // Copied into three channels, a grey image's noise adds up in their sum.
  const double copies = std::max(1, channels / noisy.channels);
  const auto restore = [&](const Image& image, const Progress& part) {
    return denoiser.at_two_scales(image, noise * std::sqrt(copies), part);
  };
  return in_model_channels(noisy, channels, restore, progress);
}

}  // namespace patchscope
