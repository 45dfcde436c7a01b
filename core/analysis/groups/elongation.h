#pragma once

#include "core/analysis/filters/gabor.h"
#include "core/models/description.h"

namespace patchscope {

/// Whether a group's members join into something longer than its leader. A length is the standard
/// deviation, along the stripes, of the part of a Gabor fit's squared envelope inside the patch.
struct Elongation {
  int groups = 0;            ///< Those whose leader and weighted mean both have a good fit.
  double leader_length = 0;  ///< In pixels, averaged over those groups.
  double mean_length = 0;

  double ratio() const { return leader_length > 0 ? mean_length / leader_length : 1; }
};

/// `pictures` and `fits` are those of the grouping's bank.
Elongation group_elongation(const Grouping& grouping, const Matrix& pictures,
                            std::span<const GaborFit> fits, const PatchShape& shape,
                            const Progress& progress = {});

}  // namespace patchscope
