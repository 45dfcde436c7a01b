#include "core/numeric/normal_mixture.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/numeric/categorical.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

enum ComponentField { kWeight, kMean, kDeviation };

}  // namespace

bool NormalMixture::is_valid(const Matrix& components) {
  double total = 0;
  for (int i = 0; i < components.rows(); ++i) {
    if (!(components(i, kWeight) > 0 && components(i, kDeviation) > 0)) return false;
    total += components(i, kWeight);
  }
  return std::abs(total - 1) < 1e-3;
}

NormalMixture NormalMixture::near_normal(int count, float deviation) {
  // Binomial weights on evenly spaced means, which carry three quarters of the variance.
  const float spacing = deviation * std::sqrt(3.F / (count - 1));
  Matrix components(count, 3, deviation / 2);
  float weight = std::pow(0.5F, count - 1);
  for (int i = 0; i < count; ++i) {
    components(i, kWeight) = weight;
    components(i, kMean) = spacing * (i - (count - 1) / 2.F);
    weight *= (count - 1.F - i) / (i + 1);
  }
  return NormalMixture(std::move(components));
}

double NormalMixture::density(double x) const {
  double sum = 0;
  for (int i = 0; i < components_.rows(); ++i) {
    const double z = (x - components_(i, kMean)) / components_(i, kDeviation);
    sum += components_(i, kWeight) * std::exp(-z * z / 2) / components_(i, kDeviation);
  }
  return sum / std::sqrt(2 * std::numbers::pi);
}

float NormalMixture::root_mean_square() const {
  double square = 0;
  for (int i = 0; i < components_.rows(); ++i) {
    square += components_(i, kWeight) *
              std::pow(std::hypot(components_(i, kMean), components_(i, kDeviation)), 2);
  }
  return std::sqrt(square);
}

float NormalMixture::draw(Random& random) const {
  const int i = draw_index(
      components_.rows(), [&](int k) { return components_(k, kWeight); }, random);
  return components_(i, kMean) + components_(i, kDeviation) * random.normal();
}

Matrix NormalMixture::responsibilities(std::span<const float> x, std::span<float> energies) const {
  const int count = static_cast<int>(x.size());
  Matrix terms(components_.rows(), count);
  std::vector<float> largest(count, -INFINITY);
  for (int i = 0; i < terms.rows(); ++i) {
    const float mean = components_(i, kMean);
    const float curvature = std::pow(components_(i, kDeviation), -2.F) / 2;
    const float height = std::log(components_(i, kWeight) / components_(i, kDeviation));
    for (int n = 0; n < count; ++n) {
      terms(i, n) = height - curvature * (x[n] - mean) * (x[n] - mean);
      largest[n] = std::max(largest[n], terms(i, n));
    }
  }
  std::ranges::fill(energies, 0.F);
  for (int i = 0; i < terms.rows(); ++i) {
    add_scaled(terms.row(i), largest, -1);
    exponentiate(terms.row(i));
    add_scaled(energies, terms.row(i));
  }
  log_magnitudes(energies);
  std::vector<float> normalisers(energies.begin(), energies.end());
  add_scaled(energies, largest, -1, -1);
  scale(normalisers, -1);
  exponentiate(normalisers);
  scale_columns(terms, normalisers);
  return terms;
}

std::pair<Lanes, Lanes> NormalMixture::energy(const Lanes& x) const {
  Lanes energies;
  Lanes slopes;
  const Matrix chances = responsibilities(x, energies);
  for (int i = 0; i < chances.rows(); ++i) {
    const float mean = components_(i, kMean);
    const float precision = std::pow(components_(i, kDeviation), -2.F);
    for (int lane = 0; lane < kLanes; ++lane) {
      slopes[lane] += chances(i, lane) * precision * (x[lane] - mean);
    }
  }
  return {energies, slopes};
}

NormalMixture NormalMixture::updated(std::span<const float> samples, float fraction,
                                     float least_deviation) const {
  // A component that no sample visits keeps this much weight, and its place.
  constexpr double kLeastWeight = 1e-6;
  std::vector<float> energies(samples.size());
  const Matrix chances = responsibilities(samples, energies);
  Matrix result = components_;
  double total = 0;
  for (int i = 0; i < result.rows(); ++i) {
    const double mean = result(i, kMean);
    double weight = std::max<double>((1 - fraction) * result(i, kWeight), kLeastWeight);
    double offsets = 0;
    double squares = weight * std::pow(result(i, kDeviation), 2);
    for (int n = 0; n < chances.cols(); ++n) {
      const double added = fraction * chances(i, n) / chances.cols();
      weight += added;
      offsets += added * (samples[n] - mean);
      squares += added * std::pow(samples[n] - mean, 2);
    }
    const double variance = squares / weight - std::pow(offsets / weight, 2);
    total += result(i, kWeight) = weight;
    result(i, kMean) += offsets / weight;
    result(i, kDeviation) = std::sqrt(std::max<double>(variance, std::pow(least_deviation, 2)));
  }
  for (int i = 0; i < result.rows(); ++i) result(i, kWeight) /= total;
  return NormalMixture(std::move(result));
}

}  // namespace patchscope
