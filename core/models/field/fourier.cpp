#include "core/models/field/fourier.h"

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

namespace patchscope::field {
namespace {

cv::Mat1f view_of(std::span<float> values, Extent extent) {
  return {extent.rows, extent.columns, values.data()};
}

/// The place on the torus of entry `index` of a table of lags.
int wrapped_lag(int index, Extent table, Extent torus) {
  const auto wrap = [](int lag, int length) { return (lag % length + length) % length; };
  return wrap(index / table.columns - table.rows / 2, torus.rows) * torus.columns +
         wrap(index % table.columns - table.columns / 2, torus.columns);
}

/// Transforms `plane`, and keeps one real number of each complex coefficient.
template <typename Part>
Matrix transformed(Matrix plane, Part part) {
  cv::Mat2f coefficients;
  cv::dft(view_of(plane.values(), {plane.rows(), plane.cols()}), coefficients,
          cv::DFT_COMPLEX_OUTPUT);
  std::transform(coefficients[0], coefficients[0] + plane.size(), plane.data(), part);
  return plane;
}

float real_part(const cv::Vec2f& z) { return z[0]; }

/// Half a period of a sine, with a sum of squares of 1.
std::vector<float> sine_taper(int length) {
  std::vector<float> taper(length);
  for (int i = 0; i < length; ++i) {
    taper[i] = std::sqrt(2.0 / length) * std::sin(std::numbers::pi * (i + 0.5) / length);
  }
  return taper;
}

}  // namespace

int quick_length(int length) { return cv::getOptimalDFTSize(length); }

Matrix spectrum_of(std::span<const float> lags, Extent table, Extent torus) {
  Matrix plane(torus.rows, torus.columns);
  for (int i = 0; i < table.area(); ++i) plane.values()[wrapped_lag(i, table, torus)] += lags[i];
  return transformed(std::move(plane), real_part);
}

std::vector<float> lags_of(const Matrix& spectrum, Extent table) {
  // A symmetric function has the same transform in both directions.
  const Matrix plane = transformed(spectrum, real_part);
  const Extent torus{spectrum.rows(), spectrum.cols()};
  std::vector<float> lags(table.area());
  for (int i = 0; i < table.area(); ++i) {
    lags[i] = plane.values()[wrapped_lag(i, table, torus)] / torus.area();
  }
  return lags;
}

Matrix periodogram(Matrix plane, Extent torus) {
  const std::vector<float> down = sine_taper(plane.rows());
  const std::vector<float> across = sine_taper(plane.cols());
  for (int y = 0; y < plane.rows(); ++y) {
    for (int x = 0; x < plane.cols(); ++x) plane(y, x) *= down[y] * across[x];
  }
  Matrix padded(torus.rows, torus.columns);
  padded.set_block(0, 0, plane);
  return transformed(std::move(padded), [](const cv::Vec2f& z) { return z.dot(z); });
}

void transform(std::span<float> plane, Extent torus) {
  const cv::Mat1f view = view_of(plane, torus);
  cv::dft(view, view);
}

void transform_back(std::span<float> coefficients, Extent torus) {
  const cv::Mat1f view = view_of(coefficients, torus);
  cv::dft(view, view, cv::DFT_INVERSE | cv::DFT_SCALE);
}

std::vector<float> packed(const Matrix& spectrum) {
  // OpenCV's CCS layout: real and imaginary parts alternate along a row. The first column, and the
  // last if the width is even, come from real values, and alternate downward.
  const int columns = spectrum.cols();
  std::vector<float> factors;
  factors.reserve(spectrum.size());
  for (int y = 0; y < spectrum.rows(); ++y) {
    for (int x = 0; x < columns; ++x) {
      const bool downward = x == 0 || (x == columns - 1 && columns % 2 == 0);
      factors.push_back(spectrum(downward ? (y + 1) / 2 : y, (x + 1) / 2));
    }
  }
  return factors;
}

}  // namespace patchscope::field
