#pragma once

#include <optional>

#include "core/run/run.h"

namespace patchscope {

/// How strong a coupling learning finds where there is none. Features that look alike get coupled
/// by chance too, so shuffling cannot tell.
struct ChanceCoupling {
  double weight = 0;  ///< As partner_weight() measures it.
  int patches = 0;
  int steps = 0;

  /// Whether a coupling of this weight is clearly more than chance.
  bool is_exceeded_by(double found) const { return found > 2 * weight; }
};

/// Whether the grouping has an uncoupled model, and the run was trained here.
bool has_chance_coupling(const Run& run, int grouping);

/// Draws as many patches as the run trains on from its model with the coupling removed, and learns
/// from them with the run's settings. It takes about as long as 2,000 steps of training.
ChanceCoupling chance_coupling(const Run& run, int grouping, const Progress& progress = {});

}  // namespace patchscope
