#pragma once

#include <span>
#include <vector>

#include "core/analysis/filters/gabor.h"
#include "core/models/description.h"

namespace patchscope {

/// How far the runners-up of the groups lie from their leaders in one property.
struct Spread {
  std::vector<float> differences;           ///< One for each pair.
  std::vector<float> shuffled_differences;  ///< The same for every shuffle, end to end.
  double mean = 0;
  double shuffled_mean = 0;
  double shuffled_deviation = 0;  ///< Of the mean, from shuffle to shuffle.

  /// 1 where members agree exactly, and 0 where they agree no better than shuffled ones.
  double coherence() const { return shuffled_mean > 0 ? 1 - mean / shuffled_mean : 0; }
};

/// Compares the leader of each group with its next three members. A shuffle keeps the groups and
/// deals the good fits out afresh among the filters that have one.
struct GroupCoherence {
  static constexpr int kRunnersUp = 3;
  static constexpr int kShuffles = 100;

  double weight_share = 0;  ///< partner_weight()
  int pairs = 0;            ///< Of a leader and a runner-up that both have a good fit.
  Spread position;          ///< Pixels.
  Spread centre;       ///< The same for the fitted centres, which spread wider for long filters.
  Spread orientation;  ///< Degrees, from 0 to 90.
  Spread scale;        ///< Octaves of frequency.
};

/// The runners-up's mean weight relative to their leader's, over all groups. A missing runner-up
/// counts as 0.
double partner_weight(const Grouping& grouping);

/// `fits` are those of the grouping's bank.
GroupCoherence group_coherence(const Grouping& grouping, std::span<const GaborFit> fits);

/// What sets one group apart, judged by its runners-up. The last two are means weighted by their
/// weights, in which a poor fit counts as 0. They are NaN if the leader or all of them fit poorly.
struct GroupScore {
  float strength = 0;  ///< Their mean weight relative to the leader's.
  /// As Spread::coherence(), averaged over position, orientation and scale.
  float coherence = 0;
  /// From 0 to 1: high if they have the leader's orientation and lie further along its stripes.
  float collinearity = 0;
};

/// With no `fits`, only the strengths are known.
std::vector<GroupScore> group_scores(const Grouping& grouping, std::span<const GaborFit> fits);

}  // namespace patchscope
