#include "core/data/pixelwise.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// This fraction of the largest variance is added to that of each lesser colour axis. Faint colour
/// is mostly noise, which would otherwise count for as much as the brightness.
constexpr double kColourRidge = 0.05;
/// As a fraction of the mean square. Less is rounding.
constexpr double kLeastPixelVariance = 1e-10;

void add_mean_colour(Image& image, const Preprocess& preprocess, float sign) {
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    image.pixels[i] += sign * preprocess.mean[i % image.channels];
  }
}

}  // namespace

bool is_pixelwise(const Settings& settings) {
  return settings.contains("data.whitening") && settings.text("data.whitening") == kPixelwise;
}

void fit_pixelwise(const PreparedBlocks& prepared, Preprocess& preprocess,
                   const Progress& progress) {
  const int channels = preprocess.shape.channels;
  const double share = 1.0 * channels / preprocess.shape.size() / prepared.count;
  std::array<double, 3> mean{};
  std::array<std::array<double, 3>, 3> products{};
  for (int b = 0; b < prepared.blocks; ++b) {
    const Matrix block = prepared.get(b);
    for (const float* pixel = block.data(); pixel < block.data() + block.size();
         pixel += channels) {
      for (int i = 0; i < channels; ++i) {
        mean[i] += share * pixel[i];
        for (int j = 0; j < channels; ++j) products[i][j] += share * pixel[i] * pixel[j];
      }
    }
    progress.report((b + 1.0) / prepared.blocks);
  }
  Matrix covariance(channels, channels);
  for (int i = 0; i < channels; ++i) {
    for (int j = 0; j < channels; ++j) covariance(i, j) = products[i][j] - mean[i] * mean[j];
  }
  if (!all_finite(covariance.values())) {
    throw InputError("The pixels are too large to work with. See data.full_scale.");
  }
  const Eigensystem system = symmetric_eigensystem(covariance);
  if (system.values.front() <= kLeastPixelVariance * products[0][0]) {
    throw InputError("The patches are flat or all alike, so nothing can be learned.");
  }

  preprocess.mean.resize(preprocess.shape.size());
  for (std::size_t i = 0; i < preprocess.mean.size(); ++i) preprocess.mean[i] = mean[i % channels];
  preprocess.eigenvalues.clear();
  preprocess.eigenvectors = preprocess.whiten = system.vectors;
  Matrix stretched = system.vectors;
  for (int i = 0; i < channels; ++i) {
    const double variance = std::max(system.values[i], 0.0);
    const double ridge = i == 0 ? 0 : kColourRidge * system.values.front();
    preprocess.eigenvalues.push_back(variance);
    scale(preprocess.whiten.row(i), 1 / std::sqrt(variance + ridge));
    scale(stretched.row(i), std::sqrt(variance + ridge));
  }
  preprocess.dewhiten = stretched.transposed();
}

Preprocess pixelwise_identity(const PatchShape& shape) {
  Preprocess preprocess = Preprocess::identity(shape.channels);
  preprocess.shape = shape;
  preprocess.pixelwise = true;
  preprocess.mean.resize(shape.size());
  return preprocess;
}

void mix_channels(std::span<float> pixels, const Matrix& mixing) {
  const int channels = mixing.rows();
  if (channels == 1) return scale(pixels, mixing(0, 0));
  for (std::size_t first = 0; first < pixels.size(); first += channels) {
    std::array<float, 3> mixed{};
    for (int i = 0; i < channels; ++i) {
      for (int j = 0; j < channels; ++j) mixed[i] += mixing(i, j) * pixels[first + j];
    }
    std::ranges::copy(mixed, &pixels[first]);
  }
}

Image whitened_image(Image raw, const Preprocess& preprocess) {
  preprocess.apply_tone(raw.pixels);
  add_mean_colour(raw, preprocess, -1);
  mix_channels(raw.pixels, preprocess.whiten);
  return raw;
}

Image raw_image(Image whitened, const Preprocess& preprocess) {
  mix_channels(whitened.pixels, preprocess.dewhiten);
  add_mean_colour(whitened, preprocess, 1);
  preprocess.undo_tone(whitened.pixels);
  return whitened;
}

}  // namespace patchscope
