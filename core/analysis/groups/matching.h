#pragma once

#include <vector>

#include "core/base/progress.h"
#include "core/data/preprocess.h"
#include "core/models/description.h"

// Two runs number their filters and groups differently. This pairs each with its counterpart.

namespace patchscope {

/// Has an entry for each filter or group of the first run.
struct Matching {
  std::vector<int> partner;       ///< −1 for those left over when the second run has fewer.
  std::vector<float> similarity;  ///< From 0 to 1.

  /// Over those that have a partner.
  double mean() const;
};

/// The one-to-one pairing of rows with columns that has the largest total similarity.
Matching best_matching(const Matrix& similarities);

/// The bank's vectors, which are in the whitened space `own`, as unit vectors in `space`. Cosines
/// are taken there, where every frequency counts alike. Both have patches of one shape.
Matrix unit_vectors_in(const Preprocess& space, const FilterBank& bank, const Preprocess& own);

/// By the magnitude of the cosines, since a filter's sign is arbitrary.
Matching match_filters(const Matrix& cosines);

struct GroupMatching : Matching {
  /// A group that beats this many shuffles does so by chance one time in 20.
  static constexpr int kShuffles = 19;

  /// (shuffles, groups): the similarities after the second run's filters are dealt out at random
  /// among its groups. A group that is little more than its leader does well even then.
  Matrix by_chance;
  double chance_mean = 0;
};

/// A group stands for the matrix Σ |wᵢ| uᵢ uᵢᵀ over its strongest members' unit vectors u, and two
/// groups are as similar as the cosine between those matrices. So they match if they cover the same
/// subspace, even when no single filters do.
GroupMatching match_groups(const Grouping& a, const Matrix& a_units, const Grouping& b,
                           const Matrix& b_units, const Progress& progress = {});

}  // namespace patchscope
