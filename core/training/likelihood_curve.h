#pragma once

#include <optional>
#include <vector>

#include "core/run/run.h"

namespace patchscope {

/// The fixed subset that the curve is scored on: 128 held-out patches, spread evenly from the
/// lowest contrast to the highest. Contrast decides most of a patch's likelihood, so their mean
/// lies far closer to that of all the held-out patches than a random subset's would.
Matrix curve_patches(const Matrix& held_out);

/// A quick look at `patches`, from curve_patches(). The error is that of the subset's mean against
/// the mean of all the held-out patches. Nothing if the result is not finite.
std::optional<LikelihoodPoint> curve_point(const Snapshot& snapshot, const Matrix& patches,
                                           const Progress& progress = {});

/// A curve for a run that trained without one, from up to `count` of its snapshots. Each takes
/// about a second.
std::vector<LikelihoodPoint> curve_from_history(const Run& run, int count = 10,
                                                const Progress& progress = {});

/// The kinds of baseline that the run has yet to fit: the quickest and weakest first.
std::vector<std::string> missing_baselines(const Run& run);

}  // namespace patchscope
