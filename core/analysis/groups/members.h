#pragma once

#include <vector>

#include "core/models/description.h"

namespace patchscope {

/// Up to `count` vectors of one group, by the magnitude of their weights, less those of weight 0.
/// In a coupling the group's own vector leads.
std::vector<int> group_members(const Grouping& grouping, int group, int count);

/// Whether any group has a second member. A new model may have none.
bool has_partners(const Grouping& grouping);

struct Membership {
  int group = 0;
  int rank = 0;      ///< 0 for the leader.
  float weight = 0;  ///< As a share of the leader's, signed.
};

/// Up to `count` groups in which `vector` has any weight, those where it counts most first.
std::vector<Membership> groups_holding(const Grouping& grouping, int vector, int count);

}  // namespace patchscope
