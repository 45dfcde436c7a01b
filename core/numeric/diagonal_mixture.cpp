#include "core/numeric/diagonal_mixture.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace patchscope {

bool DiagonalMixture::is_valid(const Matrix& components) {
  double total = 0;
  for (int k = 0; k < components.rows(); ++k) {
    const std::span<const float> row = components.row(k);
    if (row.size() < 3 || row.size() % 2 == 0) return false;
    if (!(row[0] > 0 && std::ranges::min(row.last(row.size() / 2)) > 0)) return false;
    total += row[0];
  }
  return std::abs(total - 1) < 1e-3;
}

double DiagonalMixture::infer(std::span<const float> point,
                              std::vector<double>& probabilities) const {
  probabilities.resize(components_.rows());
  for (int k = 0; k < components_.rows(); ++k) {
    double height = components_(k, 0);
    double square = 0;
    for (int i = 0; i < dimension(); ++i) {
      height /= deviation(k, i);
      square += std::pow((point[i] - mean(k, i)) / deviation(k, i), 2);
    }
    probabilities[k] = std::log(height) - square / 2;
  }
  const double largest = std::ranges::max(probabilities);
  double total = 0;
  for (double& probability : probabilities) total += probability = std::exp(probability - largest);
  for (double& probability : probabilities) probability /= total;
  return largest + std::log(total) - dimension() * std::log(2 * std::numbers::pi) / 2;
}

double DiagonalMixture::log_density(std::span<const float> point, std::span<float> gradient) const {
  std::vector<double> probabilities;
  const double result = infer(point, probabilities);
  for (int i = 0; i < std::ssize(gradient); ++i) {
    gradient[i] = 0;
    for (int k = 0; k < components_.rows(); ++k) {
      gradient[i] += probabilities[k] * (mean(k, i) - point[i]) / std::pow(deviation(k, i), 2);
    }
  }
  return result;
}

void DiagonalMixture::draw(Random& random, std::span<float> point) const {
  int k = 0;
  for (float left = random.uniform(); k + 1 < components_.rows(); ++k) {
    left -= components_(k, 0);
    if (left < 0) break;
  }
  for (int i = 0; i < dimension(); ++i) point[i] = mean(k, i) + deviation(k, i) * random.normal();
}

std::pair<float, float> DiagonalMixture::range(int coordinate) const {
  constexpr float kDeviations = 4;
  float low = INFINITY;
  float high = -INFINITY;
  for (int k = 0; k < components_.rows(); ++k) {
    low = std::min(low, mean(k, coordinate) - kDeviations * deviation(k, coordinate));
    high = std::max(high, mean(k, coordinate) + kDeviations * deviation(k, coordinate));
  }
  return {low, high};
}

DiagonalMixture DiagonalMixture::improved(const Matrix& points,
                                          std::span<const float> least_deviations) const {
  // A component that no point visits keeps this many points' weight, and its place.
  constexpr double kLeastCount = 1e-3;
  const int size = dimension();
  // Laid out as the components are: the count, the sums of offsets, and the sums of their squares.
  std::vector sums(components_.rows(), std::vector<double>(components_.cols()));
  std::vector<double> probabilities;
  for (int n = 0; n < points.rows(); ++n) {
    infer(points.row(n), probabilities);
    for (int k = 0; k < components_.rows(); ++k) {
      sums[k][0] += probabilities[k];
      for (int i = 0; i < size; ++i) {
        const double offset = points(n, i) - mean(k, i);
        sums[k][1 + i] += probabilities[k] * offset;
        sums[k][1 + size + i] += probabilities[k] * offset * offset;
      }
    }
  }
  Matrix result = components_;
  for (int k = 0; k < result.rows(); ++k) {
    const double count = sums[k][0] + kLeastCount;
    result(k, 0) = count / (points.rows() + result.rows() * kLeastCount);
    for (int i = 0; i < size; ++i) {
      const double shift = sums[k][1 + i] / count;
      const double variance = std::max(sums[k][1 + size + i] / count - shift * shift, 0.0);
      result(k, 1 + i) += shift;
      result(k, 1 + size + i) = std::max<double>(std::sqrt(variance), least_deviations[i]);
    }
  }
  return DiagonalMixture(std::move(result));
}

DiagonalMixture DiagonalMixture::fit(const Matrix& points, int count, float sharpness) {
  constexpr int kEmSteps = 30;
  constexpr float kOutlierWeight = 1e-3F;
  constexpr float kLeastSpread = 0.05F;  // For a coordinate that is the same in every point.
  const int size = points.cols();
  Matrix whole(1, 1 + 2 * size, 1);
  whole.set_block(0, 1, points.row_range(0, 1));
  whole = DiagonalMixture(whole).improved(points, std::vector(size, kLeastSpread)).components_;

  Matrix components(count, whole.cols());
  for (int k = 0; k < count; ++k) {
    components.set_block(k, 0, whole);
    components.set_block(k, 1, points.row_range((2 * k + 1) * points.rows() / (2 * count), 1));
    for (float& deviation : components.row(k).last(size)) deviation /= 2;
  }
  std::vector<float> least(size);
  for (int i = 0; i < size; ++i) least[i] = sharpness * whole(0, 1 + size + i);
  DiagonalMixture mixture(std::move(components));
  for (int step = 0; step < kEmSteps; ++step) mixture = mixture.improved(points, least);

  components = Matrix(count + 1, whole.cols());
  components.set_block(0, 0, mixture.components_);
  for (int k = 0; k < count; ++k) components(k, 0) *= 1 - kOutlierWeight;
  whole(0, 0) = kOutlierWeight;
  components.set_block(count, 0, whole);
  return DiagonalMixture(std::move(components));
}

}  // namespace patchscope
