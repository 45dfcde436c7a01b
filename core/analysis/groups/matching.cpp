#include "core/analysis/groups/matching.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/analysis/groups/members.h"
#include "core/numeric/product.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Many faint members would make all groups look alike.
constexpr int kMatchedMembers = 8;

/// The row of each column, or −1, by the Hungarian method with shortest augmenting paths. There
/// are no more rows than columns.
std::vector<int> assign_rows(const Matrix& gains) {
  const int columns = gains.cols();
  const int start = columns;  // A spare column, which holds the row that is being added.
  std::vector<int> row_of(columns + 1, -1);
  std::vector<double> row_potential(gains.rows());
  std::vector<double> column_potential(columns + 1);
  for (int added = 0; added < gains.rows(); ++added) {
    row_of[start] = added;
    std::vector<double> distance(columns + 1, std::numeric_limits<double>::infinity());
    std::vector<int> previous(columns + 1, start);
    std::vector<bool> reached(columns + 1);
    int at = start;
    while (row_of[at] >= 0) {
      reached[at] = true;
      const int row = row_of[at];
      int nearest = -1;
      for (int c = 0; c < columns; ++c) {
        if (reached[c]) continue;
        const double cost = -gains(row, c) - row_potential[row] - column_potential[c];
        if (cost < distance[c]) {
          distance[c] = cost;
          previous[c] = at;
        }
        if (nearest < 0 || distance[c] < distance[nearest]) nearest = c;
      }
      const double step = distance[nearest];
      for (int c = 0; c <= columns; ++c) {
        if (reached[c]) {
          row_potential[row_of[c]] += step;
          column_potential[c] -= step;
        } else {
          distance[c] -= step;
        }
      }
      at = nearest;
    }
    for (; at != start; at = previous[at]) row_of[at] = row_of[previous[at]];
  }
  row_of.pop_back();
  return row_of;
}

Matrix squared_cosines(const Matrix& a_units, const Matrix& b_units) {
  Matrix cosines = product(a_units, transpose(b_units));
  for (float& value : cosines.values()) value *= value;
  return cosines;
}

/// (groups, vectors)
Matrix member_weights(const Grouping& grouping) {
  Matrix weights(grouping.weights.rows(), grouping.weights.cols());
  for (int group = 0; group < weights.rows(); ++group) {
    for (const int member : group_members(grouping, group, kMatchedMembers)) {
      weights(group, member) = std::abs(grouping.weights(group, member));
    }
  }
  return weights;
}

/// Scales each group so that its matrix has norm 1. `overlaps` are its bank's squared cosines.
Matrix unit_groups(Matrix weights, const Matrix& overlaps) {
  const Matrix spread = product(weights, overlaps);
  for (int group = 0; group < weights.rows(); ++group) {
    const double length = std::sqrt(dot(weights.row(group), spread.row(group)));
    if (length > 0) scale(weights.row(group), 1 / length);
  }
  return weights;
}

}  // namespace

double Matching::mean() const {
  const auto paired = std::ranges::count_if(partner, [](int other) { return other >= 0; });
  return paired > 0 ? std::accumulate(similarity.begin(), similarity.end(), 0.0) / paired : 0;
}

Matching best_matching(const Matrix& similarities) {
  Matching matching{std::vector<int>(similarities.rows(), -1),
                    std::vector<float>(similarities.rows())};
  if (similarities.rows() > similarities.cols()) {
    matching.partner = assign_rows(similarities.transposed());
  } else {
    for (int column = 0; const int row : assign_rows(similarities)) {
      if (row >= 0) matching.partner[row] = column;
      ++column;
    }
  }
  for (int row = 0; row < similarities.rows(); ++row) {
    const int column = matching.partner[row];
    if (column >= 0) matching.similarity[row] = similarities(row, column);
  }
  return matching;
}

Matrix unit_vectors_in(const Preprocess& space, const FilterBank& bank, const Preprocess& own) {
  const bool basis = bank.role == BankRole::basis;
  Matrix vectors = basis ? own.basis_pixels(bank.vectors) : own.filter_pixels(bank.vectors);
  // Pixelwise whitening leaves the frequencies as they are, so there the pixels serve.
  if (!space.pixelwise) {
    vectors = product(vectors, basis ? transpose(space.whiten) : Operand(space.dewhiten));
  }
  std::vector<float> factors = row_norms(vectors);
  for (float& factor : factors) factor = factor > 0 ? 1 / factor : 0;
  scale_rows(vectors, factors);
  return vectors;
}

Matching match_filters(const Matrix& cosines) {
  Matrix magnitudes = cosines;
  for (float& value : magnitudes.values()) value = std::abs(value);
  return best_matching(magnitudes);
}

GroupMatching match_groups(const Grouping& a, const Matrix& a_units, const Grouping& b,
                           const Matrix& b_units, const Progress& progress) {
  // The inner product of two groups' matrices is Σᵢⱼ wᵢ vⱼ cos²ᵢⱼ.
  const Matrix a_on_b = product(unit_groups(member_weights(a), squared_cosines(a_units, a_units)),
                                squared_cosines(a_units, b_units));
  const Matrix overlaps_in_b = squared_cosines(b_units, b_units);
  const auto match_with = [&](const Matrix& weights) {
    return best_matching(product(a_on_b, transpose(unit_groups(weights, overlaps_in_b))));
  };
  const Matrix b_weights = member_weights(b);
  GroupMatching result{match_with(b_weights)};

  result.by_chance = Matrix(GroupMatching::kShuffles, a.weights.rows());
  for (int shuffle = 0; shuffle < GroupMatching::kShuffles; ++shuffle) {
    progress.report(1.0 * shuffle / GroupMatching::kShuffles);
    const std::vector<int> order = Random(0, "matching", shuffle).permutation(b_weights.cols());
    const Matching shuffled = match_with(b_weights.transposed().select_rows(order).transposed());
    result.chance_mean += shuffled.mean() / GroupMatching::kShuffles;
    std::ranges::copy(shuffled.similarity, result.by_chance.row(shuffle).begin());
  }
  return result;
}

}  // namespace patchscope
