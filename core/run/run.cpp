#include "core/run/run.h"

#include <algorithm>

namespace patchscope {

Settings Run::initial_settings() const {
  Settings initial = settings();
  std::for_each(changes.rbegin(), changes.rend(),
                [&](const Change& change) { initial.set(change.key, change.from); });
  return initial;
}

const Evaluation* Run::current_evaluation() const {
  if (!evaluation || evaluation->iteration != latest->iteration) return nullptr;
  // A change made while paused alters the model without a step.
  if (evaluation->changes != std::ssize(changes)) return nullptr;
  return &evaluation->evaluation;
}

std::shared_ptr<const StoredEvaluation> Run::stamped(Evaluation result) const {
  return std::make_shared<StoredEvaluation>(
      StoredEvaluation{latest->iteration, std::move(result), std::ssize(changes)});
}

}  // namespace patchscope
