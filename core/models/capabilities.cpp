#include "core/models/capabilities.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/numeric/linalg.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

Matrix magnitudes(Matrix m, float power) {
  for (float& value : m.values())
    value = power == 2 ? value * value : std::pow(std::abs(value), power);
  return m;
}

/// The vectors that rebuild a patch from its activations: a basis itself, or the dual of filters.
Matrix synthesis_vectors(const FilterBank& bank) {
  if (bank.role == BankRole::basis) return bank.vectors;
  Matrix gram = product(transpose(bank.vectors), bank.vectors);
  const double ridge = 1e-4 * dot(bank.vectors.values(), bank.vectors.values()) / gram.rows();
  for (int i = 0; i < gram.rows(); ++i) gram(i, i) += ridge;
  const std::optional<Inverse> inverse = invert_positive(gram);
  return inverse ? product(bank.vectors, inverse->matrix) : bank.vectors;
}

}  // namespace

std::optional<Estimate> Scorer::cross_check(const Matrix& /*data*/, const Annealing& /*annealing*/,
                                            const Progress& /*progress*/) const {
  return std::nullopt;
}

std::optional<Bounds> Scorer::bounds(int /*count*/, const Annealing& /*annealing*/,
                                     const Progress& /*progress*/) const {
  return std::nullopt;
}

Matrix Encoder::sample_codes(int count, std::uint64_t seed) const {
  return encode(sample(count, seed));
}

Matrix Groups::group_activity(int grouping, const Matrix& data) const {
  const Grouping groups = groupings().at(grouping);
  Matrix activity = product(magnitudes(activations(groups.bank, data), 2),
                            transpose(magnitudes(groups.weights, 1)));
  for (float& value : activity.values()) value = std::sqrt(value);
  return activity;
}

Matrix Groups::contributions(int grouping, const Matrix& /*code*/, const Matrix& patch) const {
  const Grouping groups = groupings().at(grouping);
  Matrix fractions = magnitudes(groups.weights, 1);
  const Matrix totals = product(Matrix(1, fractions.rows(), 1), fractions);
  Matrix factors = activations(groups.bank, patch);
  for (int i = 0; i < factors.cols(); ++i) factors(0, i) /= std::max(totals(0, i), 1e-12F);
  scale_columns(fractions, factors.row(0));
  return product(fractions, synthesis_vectors(banks().at(groups.bank)));
}

Matrix Groups::sample_group(int grouping, int group, int count, std::uint64_t seed,
                            const Progress& progress) const {
  constexpr int kCandidatesEach = 12;
  const Matrix candidates = sample(count * kCandidatesEach, seed, progress);
  const Matrix activity = group_activity(grouping, candidates);
  // Relative to the contrast, or every group would choose the same few samples. The mean is added
  // so that flat samples, whose every ratio is noise, do not win.
  const std::vector<float> contrast = row_norms(candidates);
  const float mean = std::accumulate(contrast.begin(), contrast.end(), 1e-12F) / candidates.rows();
  std::vector<int> order(candidates.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](int i) { return activity(i, group) / (contrast[i] + mean); });
  return candidates.select_rows(std::span(order).first(count));
}

}  // namespace patchscope
