#include "core/analysis/sample_statistics.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "core/numeric/product.h"

namespace patchscope {
namespace {

constexpr float kLeastContrast = 1e-3F;

/// (height, width): the mean squared magnitude of the unitary Fourier transform.
cv::Mat1d mean_periodogram(const Matrix& pixels, const PatchShape& shape) {
  cv::Mat1d power(shape.height, shape.width, 0.0);
  cv::Mat1f plane(shape.height, shape.width);
  cv::Mat2f transform;
  for (int patch = 0; patch < pixels.rows(); ++patch) {
    for (int channel = 0; channel < shape.channels; ++channel) {
      for (int i = 0; i < shape.height * shape.width; ++i) {
        plane(i) = pixels(patch, i * shape.channels + channel);
      }
      cv::dft(plane, transform, cv::DFT_COMPLEX_OUTPUT);
      for (int i = 0; i < shape.height * shape.width; ++i)
        power(i) += transform(i).dot(transform(i));
    }
  }
  power /= static_cast<double>(pixels.size());
  return power;
}

/// Each column's magnitudes, with mean 0 and mean square 1.
Matrix standardised_magnitudes(Matrix activations) {
  std::vector<double> means(activations.cols());
  for (int n = 0; n < activations.rows(); ++n) {
    for (int i = 0; i < activations.cols(); ++i) {
      means[i] += std::abs(activations(n, i)) / activations.rows();
    }
  }
  for (int n = 0; n < activations.rows(); ++n) {
    for (int i = 0; i < activations.cols(); ++i) {
      activations(n, i) = std::abs(activations(n, i)) - means[i];
    }
  }
  const std::vector<float> scales = activation_scales(activations);
  for (int n = 0; n < activations.rows(); ++n) {
    for (int i = 0; i < activations.cols(); ++i) activations(n, i) /= std::max(scales[i], 1e-20F);
  }
  return activations;
}

}  // namespace

std::vector<float> log_contrasts(const Matrix& whitened) {
  std::vector<float> contrasts = activation_scales(whitened.transposed());
  for (float& contrast : contrasts) contrast = std::log10(std::max(contrast, kLeastContrast));
  return contrasts;
}

RadialSpectrum radial_spectrum(const Matrix& pixels, const PatchShape& shape) {
  const cv::Mat1d power = mean_periodogram(pixels, shape);
  const int side = std::max(shape.height, shape.width);
  std::vector<double> sums(side / 2 + 1);
  std::vector<int> counts(sums.size());
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x) {
      const double frequency =
          std::hypot(static_cast<double>(std::min(y, shape.height - y)) / shape.height,
                     static_cast<double>(std::min(x, shape.width - x)) / shape.width);
      const long ring = std::lround(frequency * side);
      if (ring > side / 2) continue;
      sums[ring] += power(y, x);
      ++counts[ring];
    }
  }
  RadialSpectrum spectrum;
  for (int ring = 1; ring <= side / 2; ++ring) {
    spectrum.frequencies.push_back(static_cast<double>(ring) / side);
    spectrum.power.push_back(sums[ring] / counts[ring]);
  }
  return spectrum;
}

std::vector<FilterPair> dependent_pairs(const Matrix& activations, int count, int filter) {
  const Matrix magnitudes = standardised_magnitudes(activations);
  const Matrix correlation = product(transpose(magnitudes), magnitudes);
  std::vector<FilterPair> pairs;
  for (int i = 0; i < correlation.rows(); ++i) {
    for (int j = 0; j < correlation.cols(); ++j) {
      if (filter < 0 ? i < j : i == filter && j != i) pairs.push_back({i, j});
    }
  }
  const auto kept = std::min<std::ptrdiff_t>(count, std::ssize(pairs));
  std::ranges::partial_sort(
      pairs, pairs.begin() + kept, std::greater{},
      [&](const FilterPair& pair) { return correlation(pair.first, pair.second); });
  pairs.resize(kept);
  return pairs;
}

std::vector<float> activation_scales(const Matrix& activations) {
  std::vector<float> scales(activations.cols());
  for (int n = 0; n < activations.rows(); ++n) {
    for (int i = 0; i < activations.cols(); ++i) scales[i] += activations(n, i) * activations(n, i);
  }
  for (float& scale : scales) scale = std::sqrt(scale / activations.rows());
  return scales;
}

Matrix joint_density(const Matrix& activations, const std::vector<float>& scales,
                     const std::vector<FilterPair>& pairs, int bins, float limit) {
  const float width = 2 * limit / bins;
  const float weight = 1 / (width * width * activations.rows() * pairs.size());
  Matrix density(bins, bins);
  for (const FilterPair& pair : pairs) {
    for (int n = 0; n < activations.rows(); ++n) {
      const float x = (limit + activations(n, pair.first) / scales[pair.first]) / width;
      const float y = (limit - activations(n, pair.second) / scales[pair.second]) / width;
      if (x >= 0 && x < bins && y >= 0 && y < bins) {
        density(static_cast<int>(y), static_cast<int>(x)) += weight;
      }
    }
  }
  return density;
}

}  // namespace patchscope
