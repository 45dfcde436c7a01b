#include "core/models/ica/pooled_density.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

void raise_to(std::span<float> values, float power) {
  log_magnitudes(values);
  scale(values, power);
  exponentiate(values);
}

/// Samplers pass tiles, for which product() would spend most of its time packing.
Matrix applied(Operand weights, const Matrix& columns) {
  if (columns.cols() != kLanes) return product(weights, columns);
  Tile result = make_tile(weights.rows);
  multiply_tile(weights, columns.data(), result.data());
  return result;
}

/// log ∫ exp(−α √(ε + ‖y‖²)) dy over `size` dimensions, by the trapezoid rule in log ‖y‖.
double log_radial_integral(int size, double alpha, double epsilon) {
  constexpr int kPointsEachSide = 2000;
  const double step = 0.01 / std::sqrt(size);
  const auto log_integrand = [&](double t) {
    return size * t - alpha * std::sqrt(epsilon + std::exp(2 * t));
  };
  // The integrand peaks where α r² = size √(ε + r²).
  const double ratio = std::pow(size / alpha, 2);
  const double peak = std::log(ratio / 2 + std::sqrt(ratio * ratio / 4 + ratio * epsilon)) / 2;
  double sum = 0;
  for (int i = -kPointsEachSide; i <= kPointsEachSide; ++i) {
    sum += step * std::exp(log_integrand(peak + i * step) - log_integrand(peak));
  }
  const double log_sphere =
      std::numbers::ln2 + size * std::log(std::numbers::pi) / 2 - std::lgamma(size / 2.0);
  return log_sphere + log_integrand(peak) + std::log(sum);
}

/// Michael, Schucany and Haas's transformation of a normal and a uniform draw.
float inverse_gaussian(double mean, double shape, double normal, double uniform) {
  const double half = mean * normal * normal / (2 * shape);
  const double larger = 1 + half + std::sqrt(half * (half + 2));
  return uniform * (1 + larger) <= larger ? mean / larger : mean * larger;
}

class FromGaussian final : public Bridge {
 public:
  FromGaussian(const PooledDensity& density, float variance)
      : density_(density), variance_(variance) {}

  int dimension() const override { return density_.pooling.cols(); }

  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    const Matrix amplitudes = density_.amplitudes(position);
    gradient = density_.slopes(position, amplitudes);
    const float gaussian = (1 - beta()) / variance_;
    add_scaled(gradient.values(), position.values(), gaussian, beta() * density_.alpha);
    if (!energy) return;
    multiply_tile(Matrix(1, amplitudes.rows(), beta() * density_.alpha), amplitudes.data(),
                  energy->data());
    add_lane_dots(position.data(), position.data(), dimension(), gaussian / 2, *energy);
  }

 private:
  const PooledDensity& density_;
  float variance_;
};

}  // namespace

Matrix PooledDensity::subspaces(int dimension, int size) {
  Matrix pooling((dimension + size - 1) / size, dimension);
  for (int i = 0; i < dimension; ++i) pooling(i / size, i) = 1;
  return pooling;
}

Matrix PooledDensity::neighbourhoods(int dimension, int columns, int radius) {
  const auto near = [radius](int a, int b, int period) {
    return std::min(std::abs(a - b), period - std::abs(a - b)) <= radius;
  };
  Matrix pooling(dimension, dimension);
  for (int j = 0; j < dimension; ++j) {
    for (int i = 0; i < dimension; ++i) {
      pooling(j, i) = near(j / columns, i / columns, dimension / columns) &&
                      near(j % columns, i % columns, columns);
    }
  }
  return pooling;
}

Matrix PooledDensity::amplitudes(Matrix y) const {
  multiply_values(y.values(), y.values());
  Matrix result = applied(pooling, y);
  add_scaled(result.values(), Matrix(result.rows(), result.cols(), epsilon).values());
  raise_to(result.values(), 0.5F);
  return result;
}

Matrix PooledDensity::slopes(const Matrix& y, Matrix amplitudes) const {
  raise_to(amplitudes.values(), -1);
  Matrix result = applied(transpose(pooling), amplitudes);
  multiply_values(result.values(), y.values());
  return result;
}

float PooledDensity::fitted_alpha(const Matrix& y) const {
  return static_cast<double>(y.size()) / dot(slopes(y, amplitudes(y)).values(), y.values());
}

std::optional<double> PooledDensity::exact_log_normaliser() const {
  std::map<int, int> groups_by_size;
  int members = 0;
  for (int j = 0; j < pooling.rows(); ++j) {
    const int size = std::ranges::count(pooling.row(j), 1.F);
    ++groups_by_size[size];
    members += size;
  }
  if (members != pooling.cols()) return std::nullopt;
  double total = 0;
  for (const auto& [size, groups] : groups_by_size) {
    total += groups * log_radial_integral(size, alpha, epsilon);
  }
  return total;
}

// Each factor is a Gaussian scale mixture. Given y, its precision is inverse Gaussian, and given
// the precisions, the y are independent normal variables.
Tile PooledDensity::draw(Random& random) const {
  constexpr int kSweeps = 40;
  Tile y = random.normal_matrix(pooling.cols(), kLanes);
  Matrix uniforms(pooling.rows(), kLanes);
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    Matrix precisions = amplitudes(y);
    const Matrix normals = random.normal_matrix(pooling.rows(), kLanes);
    random.fill_uniform(uniforms.values());
    for (std::size_t i = 0; i < precisions.size(); ++i) {
      float& value = precisions.data()[i];
      value = inverse_gaussian(alpha / value, alpha * alpha, normals.data()[i], uniforms.data()[i]);
    }
    y = applied(transpose(pooling), precisions);
    raise_to(y.values(), -0.5F);
    multiply_values(y.values(), random.normal_matrix(y.rows(), kLanes).values());
  }
  return y;
}

LogWeights annealed_log_normalisers(const PooledDensity& density, int temperatures,
                                    Direction direction, Random& random, const Progress& progress) {
  constexpr int kLeapfrogSteps = 5;
  const int dimension = density.pooling.cols();
  const Tile typical = density.draw(random);
  const float variance = dot(typical.values(), typical.values()) / typical.size();
  FromGaussian bridge(density, variance);
  AnnealingPath path{.temperatures = temperatures, .leapfrog_steps = kLeapfrogSteps, .power = 1};
  Chains chains(dimension);
  chains.position = random.normal_matrix(dimension, kLanes, std::sqrt(variance));
  tune_steps(bridge, chains, path, random, progress);

  const bool forward = direction == Direction::forward;
  chains.position =
      forward ? random.normal_matrix(dimension, kLanes, std::sqrt(variance)) : density.draw(random);
  LogWeights weights = anneal(bridge, chains, path, direction, random, progress);
  const double gaussian = dimension * std::log(2 * std::numbers::pi * variance) / 2;
  for (double& weight : weights) weight = gaussian + (forward ? weight : -weight);
  return weights;
}

}  // namespace patchscope
