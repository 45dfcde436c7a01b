#include "core/analysis/groups/elongation.h"

#include <cmath>

#include "core/analysis/groups/members.h"
#include "core/numeric/product.h"

namespace patchscope {
namespace {

/// The fitted length itself is unbounded for stripes that cross the whole patch.
double visible_length(const GaborFit& fit, const PatchShape& shape) {
  double total = 1e-30;
  double squares = 0;
  for (int row = 0; row < shape.height; ++row) {
    for (int column = 0; column < shape.width; ++column) {
      const double weight = std::pow(fit.envelope(column, row), 2);
      const double along = (column - fit.position_x) * std::cos(fit.orientation) -
                           (row - fit.position_y) * std::sin(fit.orientation);
      total += weight;
      squares += weight * along * along;
    }
  }
  return std::sqrt(squares / total);
}

}  // namespace

Elongation group_elongation(const Grouping& grouping, const Matrix& pictures,
                            std::span<const GaborFit> fits, const PatchShape& shape,
                            const Progress& progress) {
  const std::vector<GaborFit> means =
      fit_gabors(product(grouping.weights, pictures), shape, progress);
  Elongation result;
  for (int group = 0; group < std::ssize(means); ++group) {
    const std::vector<int> leader = group_members(grouping, group, 1);
    if (leader.empty() || !fits[leader[0]].good() || !means[group].good()) continue;
    ++result.groups;
    result.leader_length += visible_length(fits[leader[0]], shape);
    result.mean_length += visible_length(means[group], shape);
  }
  result.leader_length /= std::max(1, result.groups);
  result.mean_length /= std::max(1, result.groups);
  return result;
}

}  // namespace patchscope
