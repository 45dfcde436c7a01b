#include "core/training/likelihood_curve.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

Matrix curve_patches(const Matrix& held_out) {
  constexpr int kCurvePatches = 128;
  const std::vector<float> contrast = row_norms(held_out);
  std::vector<int> order(held_out.rows());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return contrast[i]; });
  std::vector<int> chosen(std::min(kCurvePatches, held_out.rows()));
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = order[(2 * i + 1) * order.size() / (2 * chosen.size())];
  }
  return held_out.select_rows(chosen);
}

std::optional<LikelihoodPoint> curve_point(const Snapshot& snapshot, const Matrix& patches,
                                           const Progress& progress) {
  if (patches.empty() || !snapshot.model->offers<Scorer>()) return std::nullopt;
  std::vector<double> values;
  try {
    values = snapshot.model->as<Scorer>().log_likelihood(patches, {}, progress).per_item;
  } catch (const Diverged&) {
    return std::nullopt;
  }
  // With one patch from each stratum, the variance comes from neighbours' differences.
  double squares = 0;
  for (std::size_t i = 1; i < values.size(); ++i) squares += std::pow(values[i] - values[i - 1], 2);
  const double count = values.size();
  const LikelihoodPoint point{
      .iteration = snapshot.iteration,
      .seconds = snapshot.seconds,
      .mean = std::accumulate(values.begin(), values.end(), 0.0) / count,
      .standard_error = std::sqrt(squares / (2 * count * std::max(count - 1, 1.0)))};
  if (!std::isfinite(point.mean + point.standard_error)) return std::nullopt;
  return point;
}

std::vector<LikelihoodPoint> curve_from_history(const Run& run, int count,
                                                const Progress& progress) {
  std::vector<SnapshotPtr> chosen;
  for (int i = 1; i < count; ++i) {
    const double wanted = run.latest->iteration * std::pow(static_cast<double>(i) / count, 2);
    const auto found = std::ranges::find_if(
        run.history, [&](const SnapshotPtr& past) { return past->iteration >= wanted; });
    if (found == run.history.end() || (*found)->iteration >= run.latest->iteration) break;
    if (chosen.empty() || chosen.back() != *found) chosen.push_back(*found);
  }
  chosen.push_back(run.latest);

  const Matrix patches = curve_patches(run.patches->held_out);
  const double share = 1.0 / chosen.size();
  std::vector<LikelihoodPoint> curve;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Progress part = progress.part(i * share, (i + 1) * share);
    if (const auto point = curve_point(*chosen[i], patches, part)) curve.push_back(*point);
  }
  return curve;
}

std::vector<std::string> missing_baselines(const Run& run) {
  // A model of whole images has no likelihood to hold against them.
  if (run.preprocess->pixelwise) return {};
  std::vector<std::string> kinds{"gaussian", "gsm", "mogsm"};
  for (const Baseline& baseline : run.baselines) std::erase(kinds, baseline.kind);
  return kinds;
}

}  // namespace patchscope
