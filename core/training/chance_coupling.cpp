#include "core/training/chance_coupling.h"

#include <algorithm>

#include "core/analysis/groups/coherence.h"
#include "core/models/capabilities.h"
#include "core/training/trainer.h"

namespace patchscope {
namespace {

/// Fewer patches than the run's can only raise the chance level.
constexpr int kMostChancePatches = 100000;
/// Learning forgets its past within about this many visits to patches, so the level rises little
/// in a longer run.
constexpr std::int64_t kMostChanceVisits = 2048000;

}  // namespace

bool has_chance_coupling(const Run& run, int grouping) {
  return run.latest->iteration > 0 && run.patches->training_count > 0 &&
         run.model().as<Groups>().uncoupled(grouping) != nullptr;
}

ChanceCoupling chance_coupling(const Run& run, int grouping, const Progress& progress) {
  const ModelPtr source = run.model().as<Groups>().uncoupled(grouping);
  ChanceCoupling result{.patches = std::min(run.patches->training_count, kMostChancePatches)};
  const auto patches =
      std::make_shared<Matrix>(source->sample(result.patches, 0, progress.part(0, 0.02)));
  const std::unique_ptr<Learner> learner = start_learner(run.settings(), {run, patches}, source);

  const int visits_per_step = learner->step({.progress = 1}, progress.stop);
  result.steps =
      std::clamp<std::int64_t>(kMostChanceVisits / visits_per_step, 1, run.latest->iteration);
  const Plan plan = Plan{.end = result.steps, .progress = 1}.stretched(0, result.steps);
  for (int step = 1; step < result.steps; ++step) {
    learner->step(plan.step(step), progress.stop);
    progress.part(0.02, 1).report((step + 1.0) / result.steps);
  }
  result.weight = partner_weight(learner->model()->groupings().at(grouping));
  return result;
}

}  // namespace patchscope
