#include "core/models/bilinear_mixture/online_em.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear_mixture {
namespace {

/// Patches that every group is given in each batch, so that an unused one stays as it is.
constexpr float kPseudoCount = 0.002F;
/// A step is divided by the patches that a component or a group had in the batch, but by at least
/// these. Otherwise a rare one takes noisy steps, fits worse, and loses the rest of its patches.
constexpr float kLeastComponentCount = 200;
constexpr float kLeastGroupCount = 4;
/// Added to a component's count, for the first steps.
constexpr float kStiffness = 8;
constexpr float kLowestNu = 2;
constexpr float kHighestNu = 200;

/// log x − digamma(x), to 0.002 for x ≥ 1.
double log_less_digamma(double x) {
  return 1 / (2 * x) + 1 / (12 * x * x) - 1 / (120 * std::pow(x, 4));
}

/// Turns each pair of features (a, b) by its own Newton step, as in Pham's (2001) joint
/// diagonalisation. The curvature is the one that the model itself expects: the mean over the
/// groups of (ψₐ/ψᵦ − ψᵦ/ψₐ)².
Matrix turned_basis(const Component& component, const Matrix& gradient, float step) {
  // Features with like amplitudes have almost no curvature, and would spin at random.
  constexpr float kDamping = 0.05F;
  constexpr float kLargestTurn = 2;  // In the Frobenius norm of the angles.
  const int size = component.dimension();
  Matrix variances = component.psi;
  multiply_values(variances.values(), component.psi.values());
  Matrix precisions = variances;
  const float total = component.weight();
  for (int j = 0; j < component.groups(); ++j) {
    for (float& value : precisions.row(j)) value = component.weights[j] / total / value;
  }
  const Matrix ratios = product(transpose(precisions), variances);
  Matrix angles(size, size);
  for (int a = 0; a < size; ++a) {
    for (int b = 0; b < a; ++b) {
      const float curvature = ratios(a, b) + ratios(b, a) - 2 + kDamping;
      angles(a, b) = step * (gradient(b, a) - gradient(a, b)) / curvature;
      angles(b, a) = -angles(a, b);
    }
  }
  Matrix turned = component.phi;
  multiply(angles, component.phi, turned, std::min(1.0, kLargestTurn / norm(angles.values())), 1);
  const std::optional<Inverse> root = inverse_cholesky(product(turned, transpose(turned)));
  if (!root) throw Diverged("A component's basis is no longer finite.");
  return product(root->matrix, turned);
}

/// Makes two rows of Ψ from `first`, which differ at random.
void split_amplitudes(std::span<float> first, std::span<float> second, Random& random) {
  constexpr float kLogSpread = 0.075F;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const float factor = std::exp(kLogSpread * random.normal());
    second[i] = first[i] * factor;
    first[i] /= factor;
  }
}

}  // namespace

SufficientStatistics::SufficientStatistics(const Density& density, const Matrix& batch,
                                           std::span<const int> members,
                                           std::span<const float> memberships)
    : patches(density.groups()),
      tails(density.groups()),
      squares(density.groups(), density.dimension() + 1),
      rotation(density.dimension(), density.dimension()) {
  const int size = density.dimension();
  const Matrix chosen = batch.select_rows(members);
  GroupPosterior posterior(size, density.groups());
  Tile tile = make_tile(size);
  for (int first = 0; first < chosen.rows(); first += kLanes) {
    Lanes membership;
    std::copy_n(&memberships[first], load_tile(chosen, first, tile), membership.begin());
    posterior.infer(density, tile);
    posterior.weigh(density, membership);
    multiply(posterior.inverse_contrast, transpose(posterior.squares), squares, 1, 1);
    multiply(Operand(posterior.slopes).row_range(0, size),
             transpose(Operand(posterior.coefficients).row_range(0, size)), rotation, 1, 1);
    log_magnitudes(posterior.distances.values());
    for (int j = 0; j < density.groups(); ++j) {
      patches[j] += dot(posterior.probabilities.row(j), Lanes(1));
      tails[j] -= dot(posterior.probabilities.row(j), posterior.distances.row(j));
    }
  }
  for (int j = 0; j < density.groups(); ++j) {
    const float nu = density.nu[j];
    tails[j] += patches[j] * std::log1p(size / nu) - squares(j, size) / nu;
  }
}

Component maximise(const Component& old, const SufficientStatistics& statistics, int batch_size,
                   const EmRates& rates) {
  const int size = old.dimension();
  const float seen = std::accumulate(statistics.patches.begin(), statistics.patches.end(), 0.0F);
  const float least_count = rates.caution * kLeastGroupCount;
  Component next = old;
  next.phi = turned_basis(
      old, statistics.rotation,
      rates.rotation / (kStiffness + std::max({seen, old.weight() * batch_size,
                                               rates.caution * kLeastComponentCount})));
  for (int j = 0; j < old.groups(); ++j) {
    const float nu = old.nu[j];
    const float past = (1 - rates.forgetting) * old.weights[j] * batch_size;
    const float count = past + rates.forgetting * (statistics.patches[j] + kPseudoCount);
    next.weights[j] = count / batch_size;

    // Dividing by the sum of E[1/τ], and not by the count, lets the scale settle much sooner (Kent,
    // Tyler and Vardi 1994).
    const float mass = statistics.squares(j, size) / nu;
    const float gain =
        rates.forgetting / std::max(least_count, past + rates.forgetting * (mass + kPseudoCount));
    for (int i = 0; i < size; ++i) {
      const float variance = old.psi(j, i) * old.psi(j, i);
      const float excess = statistics.squares(j, i) / nu + mass * (rates.added_variance - variance);
      next.psi(j, i) = std::sqrt(std::max(variance + gain * excess, rates.least_variance));
    }

    // Fisher scoring on log ν, whose information is about ½ (L / (ν + L))² a patch.
    const double slope =
        statistics.tails[j] +
        statistics.patches[j] * (1 + log_less_digamma(nu / 2) - log_less_digamma((nu + size) / 2));
    const double change =
        slope * nu * (nu + size) / size / std::max(least_count, count + 10 * kPseudoCount);
    next.nu[j] = std::clamp<float>(nu * std::exp(rates.forgetting * std::clamp(change, -1.0, 1.0)),
                                   kLowestNu, kHighestNu);
  }
  return next;
}

void split_commonest(std::vector<Component>& components, Random& random) {
  // Relative to the commonest.
  constexpr float kRareComponent = 0.15F;
  constexpr float kRareGroup = 0.03F;
  const auto [rare, common] = std::ranges::minmax_element(components, {}, &Component::weight);
  if (rare->weight() < kRareComponent * common->weight()) {
    scale(common->weights, 0.5F);
    *rare = *common;
    split_amplitudes(common->psi.values(), rare->psi.values(), random);
  }
  for (Component& component : components) {
    std::vector<float>& weights = component.weights;
    const int to = std::ranges::min_element(weights) - weights.begin();
    const int from = std::ranges::max_element(weights) - weights.begin();
    if (weights[to] >= kRareGroup * weights[from]) continue;
    weights[to] = weights[from] /= 2;
    component.nu[to] = component.nu[from];
    split_amplitudes(component.psi.row(from), component.psi.row(to), random);
  }
}

}  // namespace patchscope::bilinear_mixture
