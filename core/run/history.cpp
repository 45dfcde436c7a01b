#include "core/run/history.h"

#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

std::size_t parameter_bytes(const Model& model) {
  const Record record = model.record();
  std::size_t count = 1;
  for (const auto& [name, matrix] : record.matrices) count += matrix.size();
  for (const auto& [name, vector] : record.vectors) count += vector.size();
  return count * sizeof(float);
}

/// The inner entry whose neighbours lie closest together. On a root scale, early entries count for
/// more than late ones.
template <typename IterationOf>
std::size_t least_needed(std::size_t count, IterationOf iteration_of) {
  const auto gap = [&](std::size_t i) {
    return std::sqrt(iteration_of(i + 1)) - std::sqrt(iteration_of(i - 1));
  };
  std::size_t least = 1;
  for (std::size_t i = 2; i + 1 < count; ++i) {
    if (gap(i) < gap(least)) least = i;
  }
  return least;
}

}  // namespace

bool history_is_due(const Run& run, std::int64_t iteration) {
  if (run.history.empty()) return true;
  const std::int64_t changed = run.changes.empty() ? 0 : run.changes.back().iteration;
  return iteration - run.history.back()->iteration > (iteration - changed) / 10;
}

void remember(std::vector<SnapshotPtr>& history, SnapshotPtr snapshot) {
  const std::size_t room = std::clamp<std::size_t>(
      kMostHistoryBytes / parameter_bytes(*snapshot->model), 2, kMostSnapshots);
  history.push_back(std::move(snapshot));
  while (history.size() > room) {
    const auto iteration_of = [&](std::size_t i) { return history[i]->iteration; };
    history.erase(history.begin() + least_needed(history.size(), iteration_of));
  }
}

bool curves_are_due(const Run& run, std::int64_t iteration) {
  double last = 0;
  for (const Curve& curve : run.curves) {
    if (!curve.iterations.empty()) last = std::max(last, curve.iterations.back());
  }
  return iteration - last > last / 250;
}

void extend_curves(std::vector<Curve>& curves, const std::vector<Measure>& measures,
                   std::int64_t iteration, double seconds) {
  for (const Measure& measure : measures) {
    auto curve = std::ranges::find(curves, measure.id, &Curve::id);
    if (curve == curves.end()) curve = curves.insert(curve, {measure.id, measure.title});
    curve->iterations.push_back(iteration);
    curve->seconds.push_back(seconds);
    curve->values.push_back(measure.value);
    if (curve->values.size() <= kMostCurvePoints) continue;
    const std::size_t dropped =
        least_needed(curve->values.size(), [&](std::size_t i) { return curve->iterations[i]; });
    for (auto* column : {&curve->iterations, &curve->seconds, &curve->values}) {
      column->erase(column->begin() + dropped);
    }
  }
}

void extend_curve(std::vector<LikelihoodPoint>& curve, const LikelihoodPoint& point) {
  if (!curve.empty() && curve.back().iteration == point.iteration) curve.pop_back();
  curve.push_back(point);
  if (curve.size() <= kMostCurvePoints) return;
  const auto iteration_of = [&](std::size_t i) { return curve[i].iteration; };
  curve.erase(curve.begin() + least_needed(curve.size(), iteration_of));
}

void forget_after(Run& run, std::int64_t iteration) {
  std::erase_if(run.history, [&](const SnapshotPtr& past) { return past->iteration > iteration; });
  std::erase_if(run.likelihood, [&](const auto& point) { return point.iteration > iteration; });
  for (Curve& curve : run.curves) {
    const auto kept = std::ranges::upper_bound(curve.iterations, static_cast<double>(iteration)) -
                      curve.iterations.begin();
    for (auto* column : {&curve.iterations, &curve.seconds, &curve.values}) column->resize(kept);
  }
  if (run.evaluation && run.evaluation->iteration > iteration) run.evaluation = nullptr;
}

Run run_at(Run run, const SnapshotPtr& moment) {
  // A change at the moment's own iteration may have come before it or after it.
  for (Settings settings = run.settings(); !run.changes.empty(); run.changes.pop_back()) {
    const Change& last = run.changes.back();
    if (last.iteration < moment->iteration) break;
    if (last.iteration == moment->iteration && settings == moment->settings) break;
    settings.set(last.key, last.from);
  }
  std::erase_if(run.plans, [&](const Plan& plan) { return plan.iteration > moment->iteration; });
  forget_after(run, moment->iteration);
  run.latest = moment;
  run.checkpoint = nullptr;
  // These are results of a later model.
  std::erase_if(run.extras,
                [](const auto& extra) { return extra.second->attributes.contains("iteration"); });
  return run;
}

}  // namespace patchscope
