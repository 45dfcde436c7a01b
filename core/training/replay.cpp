#include "core/training/replay.h"

#include "core/training/trainer.h"

namespace patchscope {

Run replay(const Trainable& original, const Progress& progress) {
  Run run = original.run;
  Settings settings = run.initial_settings();
  const std::unique_ptr<Learner> learner = start_learner(settings, original);
  const std::int64_t steps = run.latest->iteration;
  auto change = run.changes.begin();
  for (std::int64_t at = 0;; ++at) {
    for (; change != run.changes.end() && change->iteration == at; ++change) {
      learner->configure(settings.set(change->key, change->to));
    }
    if (at == steps) break;
    learner->step(plan_at(run.plans, at).step(at), progress.stop);
    progress.report(static_cast<double>(at + 1) / steps);
  }

  Snapshot latest = *run.latest;
  latest.model = learner->model();
  latest.posterior_values = learner->posterior_values();
  run.latest = std::make_shared<Snapshot>(std::move(latest));
  run.checkpoint = std::make_shared<Record>(learner->state());
  run.evaluation = nullptr;
  return run;
}

}  // namespace patchscope
