#pragma once

#include <cstddef>
#include <vector>

#include "core/run/run.h"

// What a run remembers of its past. All of it is bounded, however long the run goes on.

namespace patchscope {

inline constexpr std::size_t kMostSnapshots = 100;
/// Of parameters. The first and the last snapshot stay, whatever their size.
inline constexpr std::size_t kMostHistoryBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMostCurvePoints = 4000;

/// Snapshots lie closest together at the start and after a live change, where most happens.
bool history_is_due(const Run& run, std::int64_t iteration);
/// Adds a snapshot, and thins the history to its limits.
void remember(std::vector<SnapshotPtr>& history, SnapshotPtr snapshot);

bool curves_are_due(const Run& run, std::int64_t iteration);
void extend_curves(std::vector<Curve>& curves, const std::vector<Measure>& measures,
                   std::int64_t iteration, double seconds);
void extend_curve(std::vector<LikelihoodPoint>& curve, const LikelihoodPoint& point);

/// Drops the snapshots and the points that came after `iteration`.
void forget_after(Run& run, std::int64_t iteration);

/// The run as it stood at one of its earlier moments. A snapshot holds no particles, so training
/// goes on from there with new ones.
Run run_at(Run run, const SnapshotPtr& moment);

}  // namespace patchscope
