#include "core/training/journal.h"

#include <utility>

#include "core/run/history.h"

namespace patchscope {

Journal::Journal(Run run, bool scored) : run_(std::move(run)), wants_scores_(scored) {
  run_.checkpoint = nullptr;
  if (!run_.likelihood.empty() && run_.likelihood.back().iteration == run_.latest->iteration) {
    scored_ = run_.latest;
  }
}

void Journal::publish(const Run& trained, double budget_spent) {
  const std::lock_guard lock(mutex_);
  take(trained, budget_spent);
}

void Journal::publish_restart(const Run& trained, double budget_spent) {
  const std::lock_guard lock(mutex_);
  ++lineage_;
  forget_after(run_, trained.latest->iteration);
  if (trained.latest->iteration == 0) {
    run_.evaluation = nullptr;
    run_.extras = trained.extras;
  }
  take(trained, budget_spent);
}

void Journal::take(const Run& trained, double budget_spent) {
  update_.budget_spent = budget_spent;
  run_.plans = trained.plans;
  if (run_.latest == trained.latest) return;
  run_.latest = trained.latest;
  run_.history = trained.history;
  run_.curves = trained.curves;
  run_.changes = trained.changes;
  update_.changed = true;
  ++edition_;
  news_.notify_all();
}

void Journal::set_training(bool training) {
  const std::lock_guard lock(mutex_);
  update_.training = training;
}

bool Journal::training() const {
  const std::lock_guard lock(mutex_);
  return update_.training;
}

void Journal::edit(const std::function<void(Run&)>& change) {
  const std::lock_guard lock(mutex_);
  change(run_);
  update_.changed = true;
  ++edition_;
}

void Journal::send(Event event) {
  const std::lock_guard lock(mutex_);
  update_.events.push_back(std::move(event));
  news_.notify_all();
}

Run Journal::run() const {
  const std::lock_guard lock(mutex_);
  return run_;
}

std::uint64_t Journal::edition() const {
  const std::lock_guard lock(mutex_);
  return edition_;
}

Update Journal::poll(Run& run) {
  const std::lock_guard lock(mutex_);
  Update update = update_;
  update_.events.clear();
  update.scoring = fitting_baselines_ || needs_scoring();
  update.changed = run_.latest->model && std::exchange(update_.changed, false);
  if (update.changed) run = run_;
  return update;
}

void Journal::wait_for_event(std::chrono::milliseconds limit) {
  std::unique_lock lock(mutex_);
  news_.wait_for(lock, limit, [&] { return !update_.events.empty(); });
}

// A model that has not taken a step is noise, and would only stretch the curve's axis.
bool Journal::needs_scoring() const {
  return wants_scores_ && run_.latest != scored_ && run_.latest->iteration > 0;
}

Journal::Subject Journal::unscored(const std::stop_token& stop, bool wait) {
  std::unique_lock lock(mutex_);
  if (wait) news_.wait(lock, stop, [&] { return needs_scoring(); });
  return {needs_scoring() ? run_.latest : nullptr, lineage_};
}

void Journal::scored(const Subject& subject, const std::optional<LikelihoodPoint>& point) {
  const std::lock_guard lock(mutex_);
  scored_ = subject.snapshot;
  if (!point || subject.lineage != lineage_) return;
  extend_curve(run_.likelihood, *point);
  update_.changed = true;
}

void Journal::set_fitting_baselines(bool fitting) {
  const std::lock_guard lock(mutex_);
  fitting_baselines_ = fitting;
}

}  // namespace patchscope
