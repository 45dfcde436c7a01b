#include "core/models/bilinear_mixture/component.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/numeric/lane_math.h"
#include "core/numeric/lane_softmax.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear_mixture {
namespace {

/// std::lgamma sets a global, so threads cannot share it.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

}  // namespace

float Component::weight() const { return std::accumulate(weights.begin(), weights.end(), 0.0); }

Density::Density(Component component, float added_variance)
    : Component(std::move(component)), precisions(groups(), dimension() + 1) {
  const int size = dimension();
  Matrix log_psi = psi;
  log_magnitudes(log_psi.values());
  for (int j = 0; j < groups(); ++j) {
    double total = 0;
    for (int i = 0; i < size; ++i) total += precisions(j, i) = 1 / (nu[j] * psi(j, i) * psi(j, i));
    precisions(j, size) = 1 + added_variance * total;
    exponents.push_back(-(nu[j] + size) / 2);
    log_peaks.push_back(std::log(weights[j]) + log_gamma((nu[j] + size) / 2.0) -
                        log_gamma(nu[j] / 2.0) - size / 2.0 * std::log(nu[j] * std::numbers::pi) -
                        std::accumulate(log_psi.row(j).begin(), log_psi.row(j).end(), 0.0));
  }
}

GroupPosterior::GroupPosterior(int dimension, int groups)
    : coefficients(dimension + 1, kLanes, 1),
      squares(coefficients),
      distances(make_tile(groups)),
      probabilities(distances),
      inverse_contrast(distances),
      slopes(coefficients) {}

Lanes GroupPosterior::infer(const Density& density, const Tile& patches) {
  multiply_tile(density.phi, lanes(patches), lanes(coefficients));
  multiply_elements(coefficients, coefficients, squares);
  multiply_tile(density.precisions, lanes(squares), lanes(distances));
  probabilities = distances;
  log_magnitudes(probabilities.values());
  return softmax_lanes(probabilities, density.exponents, density.log_peaks);
}

void GroupPosterior::weigh(const Density& density, const Lanes& membership) {
  scale_lanes(lanes(probabilities), density.groups(), membership);
  for (int j = 0; j < density.groups(); ++j) {
    const float factor = -2 * density.exponents[j];
    Lanes row;
    for (int lane = 0; lane < kLanes; ++lane) {
      row[lane] = factor * probabilities(j, lane) / distances(j, lane);
    }
    std::ranges::copy(row, lanes(inverse_contrast, j));
  }
  multiply_tile(transpose(density.precisions), lanes(inverse_contrast), lanes(slopes));
  multiply_elements(slopes, coefficients, slopes);
}

ComponentPosterior::ComponentPosterior(const std::vector<Density>& densities)
    : densities_(densities),
      groups_(densities.front().dimension(), densities.front().groups()),
      memberships_(make_tile(densities.size())) {}

Lanes ComponentPosterior::infer(const Tile& patches) {
  for (int k = 0; k < memberships_.rows(); ++k) {
    std::ranges::copy(groups_.infer(densities_[k], patches), lanes(memberships_, k));
  }
  return softmax_lanes(memberships_);
}

Lanes ComponentPosterior::membership(int k) const {
  Lanes values;
  std::ranges::copy(memberships_.row(k), values.begin());
  return values;
}

void ComponentPosterior::gradient(const Tile& patches, Tile& out) {
  constexpr float kNegligible = 1e-7F;
  out.fill(0);
  for (int k = 0; k < memberships_.rows(); ++k) {
    if (std::ranges::max(memberships_.row(k)) < kNegligible) continue;
    groups_.infer(densities_[k], patches);
    groups_.weigh(densities_[k], membership(k));
    multiply_add_tile(transpose(densities_[k].phi), lanes(groups_.slopes), lanes(out));
  }
}

}  // namespace patchscope::bilinear_mixture
