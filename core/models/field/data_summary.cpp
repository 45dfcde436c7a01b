#include "core/models/field/data_summary.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

namespace patchscope::field {
namespace {

/// Components are scaled by their variance to the power −this. ½ would whiten them fully.
constexpr double kWhiteningPower = 0.25;
constexpr double kWindowRidge = 1e-3;

constexpr int kDistanceFilters = 24;
constexpr int kDistanceWindows = 2048;
/// The data are measured once, so they can have this many times as many windows.
constexpr int kDataWindowsEach = 9;

/// Each sums to 0 in every channel. The mean level of a few small chains is mostly chance, and
/// would hide the progress of their detail.
Matrix random_detail_filters(int side, int channels) {
  const int pixels = side * side;
  Matrix filters = Random(0, "distance filters").normal_matrix(kDistanceFilters, pixels * channels);
  for (int f = 0; f < kDistanceFilters; ++f) {
    std::vector<float> means(channels);
    for (int i = 0; i < filters.cols(); ++i) means[i % channels] += filters(f, i) / pixels;
    for (int i = 0; i < filters.cols(); ++i) filters(f, i) -= means[i % channels];
  }
  return filters;
}

}  // namespace

Matrix measure_autocovariance(const Matrix& crops, const PatchShape& crop) {
  const Extent table{2 * crop.height - 1, 2 * crop.width - 1};
  const Extent padded{quick_length(table.rows), quick_length(table.columns)};
  std::vector<Matrix> power(crop.channels, Matrix(padded.rows, padded.columns));
  for (int i = 0; i < crops.rows(); ++i) {
    const Planes planes = Planes::of_crop(crops.row(i), crop);
    for (int c = 0; c < crop.channels; ++c) {
      const Matrix plane(crop.height, crop.width, planes.values.row(c).first(planes.extent.area()));
      add_scaled(power[c].values(), periodogram(plane, padded).values(), 1.0F / crops.rows());
    }
  }
  Matrix lags(crop.channels, table.area());
  for (int c = 0; c < crop.channels; ++c) {
    std::ranges::copy(lags_of(power[c], table), lags.row(c).begin());
  }
  return lags;
}

Matrix random_windows(std::span<const Planes> images, int side, int count, Random& random) {
  const int channels = images.front().values.rows();
  Matrix windows(count, side * side * channels);
  for (int i = 0; i < count; ++i) {
    const Planes& image = images[i % images.size()];
    const int top = random.below(image.extent.rows - side + 1);
    const int left = random.below(image.extent.columns - side + 1);
    float* to = windows.row(i).data();
    for (int y = top; y < top + side; ++y) {
      for (int x = left; x < left + side; ++x) {
        for (int c = 0; c < channels; ++c) *to++ = image.values(c, y * image.extent.columns + x);
      }
    }
  }
  return windows;
}

Matrix window_whitening(const Matrix& windows) {
  Matrix covariance = product(transpose(windows), windows);
  scale(covariance.values(), 1.0F / windows.rows());
  const Eigensystem system = symmetric_eigensystem(covariance);
  std::vector<float> gains;
  double variance = 0;
  for (const double value : system.values) {
    const double ridged = std::max(value, 0.0) + kWindowRidge;
    gains.push_back(std::pow(ridged, -kWhiteningPower));
    variance += ridged * gains.back() * gains.back() / covariance.rows();
  }
  scale(gains, 1 / std::sqrt(variance));
  Matrix scaled = system.vectors;
  scale_rows(scaled, gains);
  return product(transpose(system.vectors), scaled);
}

SampleDistance::SampleDistance(std::span<const Planes> data, int side)
    : side_(side),
      filters_(random_detail_filters(side, data.front().values.rows())),
      of_data_(kDistanceFilters, kDistanceWindows) {
  const Matrix fine = quantiles(data, kDistanceWindows * kDataWindowsEach);
  for (int f = 0; f < kDistanceFilters; ++f) {
    const double deviation = norm(fine.row(f)) / std::sqrt(fine.cols());
    const auto gain = static_cast<float>(1 / std::max(deviation, 1e-20));
    scale(filters_.row(f), gain);
    for (int i = 0; i < kDistanceWindows; ++i) {
      of_data_(f, i) = gain * fine(f, i * kDataWindowsEach + kDataWindowsEach / 2);
    }
  }
}

double SampleDistance::of(std::span<const Planes> images) const {
  Matrix gaps = quantiles(images, kDistanceWindows);
  add_scaled(gaps.values(), of_data_.values(), -1);
  double sum = 0;
  for (const float gap : gaps.values()) sum += std::abs(gap);
  return sum / gaps.size();
}

Matrix SampleDistance::quantiles(std::span<const Planes> images, int count) const {
  Random random(0, "distance windows");
  Matrix responses = product(filters_, transpose(random_windows(images, side_, count, random)));
  for (int f = 0; f < responses.rows(); ++f) std::ranges::sort(responses.row(f));
  return responses;
}

}  // namespace patchscope::field
