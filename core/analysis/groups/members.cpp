#include "core/analysis/groups/members.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/filters/activations.h"

namespace patchscope {

std::vector<int> group_members(const Grouping& grouping, int group, int count) {
  std::vector<int> members = strongest(grouping.weights.row(group), count);
  if (grouping.coupling && !members.empty()) {
    if (std::erase(members, group) == 0) members.pop_back();
    members.insert(members.begin(), group);
  }
  return members;
}

bool has_partners(const Grouping& grouping) {
  for (int group = 0; group < grouping.weights.rows(); ++group) {
    if (group_members(grouping, group, 2).size() > 1) return true;
  }
  return false;
}

std::vector<Membership> groups_holding(const Grouping& grouping, int vector, int count) {
  const Matrix& weights = grouping.weights;
  std::vector<float> shares(weights.rows());
  for (int group = 0; group < weights.rows(); ++group) {
    if (weights(group, vector) == 0) continue;
    const float leader = std::abs(weights(group, group_members(grouping, group, 1).front()));
    shares[group] = leader > 0 ? weights(group, vector) / leader : 0;
  }
  std::vector<Membership> holding;
  for (const int group : strongest(shares, count)) {
    const std::vector<int> members = group_members(grouping, group, weights.cols());
    const auto rank = static_cast<int>(std::ranges::find(members, vector) - members.begin());
    holding.push_back({.group = group, .rank = rank, .weight = shares[group]});
  }
  return holding;
}

}  // namespace patchscope
