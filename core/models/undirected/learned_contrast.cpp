#include "core/models/undirected/learned_contrast.h"

#include <algorithm>
#include <cmath>

#include "core/models/undirected/tile_math.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/linalg.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

class ContrastEnergy final : public Energy {
 public:
  ContrastEnergy(std::unique_ptr<Energy> free_energy, const LearnedContrast& contrast,
                 const RadialEstimate& spheres)
      : free_energy_(std::move(free_energy)),
        contrast_(contrast),
        spheres_(spheres),
        least_radius_(std::exp(contrast.density().range(0).first)) {}

  int dimension() const override { return free_energy_->dimension(); }

  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    const Matrix& axes = contrast_.axes();
    patterns_ = position;
    remove_axes(axes, patterns_, colours_);
    free_energy_->evaluate(patterns_, gradient, energy);
    remove_axes(axes, gradient, colour_slopes_);

    const int bound = dimension() - axes.rows();
    const Lanes squares = lane_dots(patterns_, patterns_);
    Lanes radial;
    std::vector<float> point(1 + axes.rows());
    std::vector<float> slopes(point.size());
    for (int lane = 0; lane < kLanes; ++lane) {
      // log r is infinite for a flat patch, where a chain may start.
      const float radius = std::sqrt(squares[lane] + least_radius_ * least_radius_);
      point[0] = std::log(radius);
      for (int i = 0; i < axes.rows(); ++i) point[1 + i] = colours_(i, lane);
      const double log_density = contrast_.density().log_density(point, slopes);
      const SphereMean sphere = spheres_.sphere_mean(radius);
      if (energy) (*energy)[lane] += sphere.log_mean + bound * point[0] - log_density;
      radial[lane] = (sphere.slope + bound - slopes[0]) / (radius * radius);
      for (int i = 0; i < axes.rows(); ++i) colour_slopes_(i, lane) = -slopes[1 + i];
    }
    combine_lanes(gradient, Lanes(1), patterns_, radial, gradient);
    if (!axes.empty()) multiply_add_tile(transpose(axes), lanes(colour_slopes_), lanes(gradient));
  }

 private:
  std::unique_ptr<Energy> free_energy_;
  const LearnedContrast& contrast_;
  const RadialEstimate& spheres_;
  float least_radius_;
  Tile patterns_;
  Tile colours_;
  Tile colour_slopes_;
};

std::vector<float> radii_across(const Matrix& axes, const Matrix& data) {
  constexpr float kLeastRadius = 1e-6F;
  std::vector<float> radii = row_norms(data);
  if (!axes.empty()) {
    const std::vector<float> along = row_norms(product(data, transpose(axes)));
    std::ranges::transform(radii, along, radii.begin(), [](float whole, float part) {
      return std::sqrt(std::max((whole - part) * (whole + part), 0.F));
    });
  }
  clip_below(radii, kLeastRadius);
  return radii;
}

/// Divided by their contrast, patches vary far more along a colour axis than along any other.
Matrix find_colour_axes(const Matrix& patches) {
  constexpr int kMostAxes = 3;
  constexpr int kInputsPerAxis = 4;
  constexpr double kLeastVarianceRatio = 8;  // To that of the median axis.
  constexpr int kRounds = 4;
  Matrix axes(0, patches.cols());
  int count = 0;
  for (int round = 0; round < kRounds && patches.cols() >= kInputsPerAxis; ++round) {
    std::vector<float> factors = radii_across(axes, patches);
    // The floor keeps a few exactly flat patches from deciding the result.
    const float floor = 0.01F * norm(factors) / std::sqrt(factors.size());
    for (float& factor : factors) factor = 1 / std::max(factor, floor);
    Matrix scaled = patches;
    scale_rows(scaled, factors);
    const Eigensystem system = symmetric_eigensystem(product(transpose(scaled), scaled));
    axes = system.vectors.row_range(0, std::min(kMostAxes, patches.cols() / kInputsPerAxis));
    const double least = kLeastVarianceRatio * system.values[system.values.size() / 2];
    count = 0;
    while (count < axes.rows() && system.values[count] > least) ++count;
  }
  return axes.row_range(0, count);
}

/// (N, 1 + k): log r and a.
Matrix contrasts_and_colours(const Matrix& axes, const Matrix& data) {
  std::vector<float> log_radii = radii_across(axes, data);
  log_magnitudes(log_radii);
  Matrix points(data.rows(), 1 + axes.rows());
  points.set_block(0, 0, Matrix(data.rows(), 1, log_radii));
  if (!axes.empty()) points.set_block(0, 1, product(data, transpose(axes)));
  return points;
}

}  // namespace

LearnedContrast LearnedContrast::fit(const Matrix& data) {
  constexpr int kMostPatches = 8192;
  constexpr int kComponentsPerCoordinate = 6;
  // Colours cluster by photograph, and sharper components would not carry over to new ones.
  constexpr float kSharpness = 0.12F;
  const Matrix patches = data.evenly_spaced(kMostPatches);
  const Matrix axes = find_colour_axes(patches);
  const Matrix points = contrasts_and_colours(axes, patches);
  return {DiagonalMixture::fit(points, kComponentsPerCoordinate * points.cols(), kSharpness), axes};
}

float LearnedContrast::outer_radius() const { return std::exp(density_.range(0).second); }

Matrix LearnedContrast::patterns(Matrix data) const {
  if (!axes_.empty()) multiply(product(data, transpose(axes_)), axes_, data, -1, 1);
  return data;
}

std::vector<float> LearnedContrast::radii(const Matrix& data) const {
  return radii_across(axes_, data);
}

std::vector<double> LearnedContrast::log_factors(const Matrix& data,
                                                 const RadialEstimate& spheres) const {
  const Matrix points = contrasts_and_colours(axes_, data);
  std::vector<double> factors(data.rows());
  for (int n = 0; n < data.rows(); ++n) {
    const double radius = std::exp(points(n, 0));
    factors[n] = density_.log_density(points.row(n)) - points(n, 0) -
                 log_sphere_area(data.cols() - axes_.rows(), radius) -
                 spheres.sphere_mean(radius).log_mean;
  }
  return factors;
}

Matrix LearnedContrast::sample(const RadialTarget& target, int count, std::uint64_t seed,
                               const Progress& progress) const {
  Matrix points(count, density_.dimension());
  std::vector<float> drawn(count);
  Random random(seed, "sample contrast");
  for (int n = 0; n < count; ++n) {
    density_.draw(random, points.row(n));
    drawn[n] = std::exp(points(n, 0));
  }
  Matrix samples = sample_directions(target, drawn, seed, progress);
  if (!axes_.empty()) multiply(points.block(0, 1, count, axes_.rows()), axes_, samples, 1, 1);
  return samples;
}

std::unique_ptr<Energy> LearnedContrast::joint_energy(std::unique_ptr<Energy> free_energy,
                                                      const RadialEstimate& spheres) const {
  return std::make_unique<ContrastEnergy>(std::move(free_energy), *this, spheres);
}

}  // namespace patchscope
