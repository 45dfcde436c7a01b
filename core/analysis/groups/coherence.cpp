#include "core/analysis/groups/coherence.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/analysis/groups/members.h"
#include "core/numeric/random.h"

namespace patchscope {
namespace {

using Pairs = std::vector<std::pair<int, int>>;
using Difference = float (*)(const GaborFit&, const GaborFit&);

float pixels_apart(const GaborFit& a, const GaborFit& b) {
  return std::hypot(a.position_x - b.position_x, a.position_y - b.position_y);
}

float centres_apart(const GaborFit& a, const GaborFit& b) {
  return std::hypot(a.x - b.x, a.y - b.y);
}

float degrees_apart(const GaborFit& a, const GaborFit& b) {
  const float degrees = (a.orientation - b.orientation) * 180 / std::numbers::pi_v<float>;
  return std::abs(std::remainder(degrees, 180.0F));
}

float octaves_apart(const GaborFit& a, const GaborFit& b) {
  return std::abs(std::log2(a.frequency / b.frequency));
}

float collinearity(const GaborFit& leader, const GaborFit& other) {
  // Filters at the same place do not form a line, so a distance counts from about one pixel.
  constexpr float kSamePlace = 1;
  const float right = other.position_x - leader.position_x;
  const float down = other.position_y - leader.position_y;
  const float along = right * std::cos(leader.orientation) - down * std::sin(leader.orientation);
  const float parallel = std::cos(other.orientation - leader.orientation);
  return parallel * parallel * along * along /
         (right * right + down * down + kSamePlace * kSamePlace);
}

Spread measure_spread(const Pairs& pairs, const std::vector<GaborFit>& fits,
                      Difference difference) {
  Spread spread;
  if (pairs.empty()) return spread;
  const auto append = [&](const std::vector<int>& dealt, std::vector<float>& differences) {
    double sum = 0;
    for (const auto& [leader, other] : pairs) {
      sum += differences.emplace_back(difference(fits[dealt[leader]], fits[dealt[other]]));
    }
    return sum / static_cast<double>(pairs.size());
  };
  std::vector<int> in_place(fits.size());
  std::iota(in_place.begin(), in_place.end(), 0);
  spread.mean = append(in_place, spread.differences);

  double mean_square = 0;
  for (int shuffle = 0; shuffle < GroupCoherence::kShuffles; ++shuffle) {
    Random random(0, "shuffled groups", shuffle);
    const double mean =
        append(random.permutation(static_cast<int>(fits.size())), spread.shuffled_differences);
    spread.shuffled_mean += mean / GroupCoherence::kShuffles;
    mean_square += mean * mean / GroupCoherence::kShuffles;
  }
  spread.shuffled_deviation =
      std::sqrt(std::max(0.0, mean_square - spread.shuffled_mean * spread.shuffled_mean));
  return spread;
}

}  // namespace

double partner_weight(const Grouping& grouping) {
  const Matrix& weights = grouping.weights;
  double sum = 0;
  for (int group = 0; group < weights.rows(); ++group) {
    const std::vector<int> members = group_members(grouping, group, 1 + GroupCoherence::kRunnersUp);
    if (members.empty() || weights(group, members.front()) == 0) continue;
    for (const int other : std::span(members).subspan(1)) {
      sum += std::abs(weights(group, other) / weights(group, members.front()));
    }
  }
  return sum / (GroupCoherence::kRunnersUp * std::max(1, weights.rows()));
}

GroupCoherence group_coherence(const Grouping& grouping, std::span<const GaborFit> fits) {
  std::vector<GaborFit> good;
  std::vector<int> place;
  for (const GaborFit& fit : fits) {
    place.push_back(static_cast<int>(good.size()));
    if (fit.good()) good.push_back(fit);
  }

  GroupCoherence result;
  Pairs pairs;
  const Matrix& weights = grouping.weights;
  for (int group = 0; group < weights.rows(); ++group) {
    const std::vector<int> members = group_members(grouping, group, 1 + GroupCoherence::kRunnersUp);
    if (members.empty() || weights(group, members.front()) == 0) continue;
    const int leader = members.front();
    for (const int other : std::span(members).subspan(1)) {
      if (fits[leader].good() && fits[other].good())
        pairs.emplace_back(place[leader], place[other]);
    }
  }
  result.weight_share = partner_weight(grouping);
  result.pairs = static_cast<int>(pairs.size());
  result.position = measure_spread(pairs, good, pixels_apart);
  result.centre = measure_spread(pairs, good, centres_apart);
  result.orientation = measure_spread(pairs, good, degrees_apart);
  result.scale = measure_spread(pairs, good, octaves_apart);
  return result;
}

std::vector<GroupScore> group_scores(const Grouping& grouping, std::span<const GaborFit> fits) {
  const GroupCoherence all = fits.empty() ? GroupCoherence{} : group_coherence(grouping, fits);
  const auto coherence = [&](const GaborFit& a, const GaborFit& b) {
    const auto relative = [](float difference, const Spread& spread) {
      return spread.shuffled_mean > 0 ? difference / spread.shuffled_mean : 1;
    };
    return 1 - (relative(pixels_apart(a, b), all.position) +
                relative(degrees_apart(a, b), all.orientation) +
                relative(octaves_apart(a, b), all.scale)) /
                   3;
  };
  std::vector<GroupScore> scores(grouping.weights.rows());
  for (int group = 0; group < std::ssize(scores); ++group) {
    GroupScore& score = scores[group];
    const std::vector<int> members = group_members(grouping, group, 1 + GroupCoherence::kRunnersUp);
    bool fitted = false;
    for (int rank = 1; rank < std::ssize(members) && grouping.weights(group, members[0]) != 0;
         ++rank) {
      const float weight =
          std::abs(grouping.weights(group, members[rank]) / grouping.weights(group, members[0]));
      score.strength += weight / GroupCoherence::kRunnersUp;
      if (fits.empty() || !fits[members[0]].good() || !fits[members[rank]].good()) continue;
      fitted = true;
      score.coherence += weight * coherence(fits[members[0]], fits[members[rank]]);
      score.collinearity += weight * collinearity(fits[members[0]], fits[members[rank]]);
    }
    const float total = score.strength * GroupCoherence::kRunnersUp;
    score.coherence = fitted ? score.coherence / total : NAN;
    score.collinearity = fitted ? score.collinearity / total : NAN;
  }
  return scores;
}

}  // namespace patchscope
