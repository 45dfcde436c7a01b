#include "core/training/trainer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/config/schema.h"
#include "core/models/family.h"
#include "core/run/history.h"

namespace patchscope {
namespace {

constexpr int kMostDivergences = 6;

/// "model.sigma is back at 0.1", for each setting that differs.
std::vector<std::string> reversals(const Settings& abandoned, const Settings& restored) {
  std::vector<std::string> phrases;
  for (const auto& [key, value] : restored.values) {
    if (value == abandoned.at(key)) continue;
    phrases.push_back(fmt::format("{} is back at {}", key, to_text(value)));
  }
  return phrases;
}

}  // namespace

std::unique_ptr<Learner> start_learner(const Settings& settings, const Trainable& on,
                                       ModelPtr model) {
  const auto seed = static_cast<std::uint64_t>(settings.integer("train.seed"));
  return family(settings.text("model.kind"))
      .start({settings, on.data, seed, std::move(model), on.run.preprocess});
}

Trainer::Trainer(const Trainable& start, StartLearner start_with)
    : run_(start.run),
      settings_(run_.settings()),
      data_(start.data),
      start_with_(start_with),
      learner_(start_with(settings_, start, run_.checkpoint ? nullptr : run_.latest->model)),
      now_{run_.latest->iteration, run_.latest->seconds},
      planner_(run_.plans, now_),
      stale_(!run_.latest->model),
      fit_(*data_) {
  try {
    if (run_.checkpoint) learner_->restore(*std::exchange(run_.checkpoint, nullptr));
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("The run's /checkpoint does not fit its learner. {}", error.what()));
  }
  if (run_.history.empty()) remember(run_.history, run().latest);
}

void Trainer::aim(const Budget& budget) {
  if (!learner_->finished()) planner_.aim(now_, budget, learner_->settling_steps());
  start_clock();
}

std::optional<Divergence> Trainer::step(const std::stop_token& stop) {
  if (!good_) good_ = restore_point();
  try {
    if (!std::exchange(stepped_, true)) fit_.check(*learner_->model(), stop);
    const int patches = learner_->step(planner_.step(now_.iteration), stop);
    ++now_.iteration;
    stale_ = true;
    count_time(patches);
    planner_.keep_time(now_);
    if (restore_point_is_due() || done()) fit_.check(*learner_->model(), stop);
    record_step();
  } catch (const Diverged& error) {
    count_time(0);
    return go_back(error.what());
  }
  if (done()) {
    // Several finished runs may stay open, and these are most of a run's memory.
    good_.reset();
    on_trial_.reset();
  }
  return std::nullopt;
}

void Trainer::change(const std::string& key, const Value& value) {
  if (settings_.at(key) == value) return;
  if (!good_) good_ = restore_point();
  Settings changed = settings_;
  learner_->configure(changed.set(key, value));
  run_.changes.push_back({now_.iteration, now_.seconds, key, settings_.at(key), value});
  settings_ = std::move(changed);
  if (declaration(settings_.text("model.kind"), key).section != Section::learning) fit_.forget();
  planner_.warm(now_, learner_->settling_steps());
  stale_ = true;
}

const Run& Trainer::run() {
  run_.plans = planner_.plans();
  if (!stale_) return run_;
  run_.latest = std::make_shared<Snapshot>(
      Snapshot{.iteration = now_.iteration,
               .seconds = now_.seconds,
               .patches_per_second = recent_seconds_ > 0 ? recent_patches_ / recent_seconds_ : 0,
               .settings = settings_,
               .model = learner_->model(),
               .posterior_values = learner_->posterior_values()});
  stale_ = false;
  return run_;
}

std::shared_ptr<const Record> Trainer::checkpoint() const {
  return std::make_shared<Record>(learner_->state());
}

void Trainer::count_time(int patches) {
  const Clock::time_point before = std::exchange(clock_, Clock::now());
  const double seconds = std::chrono::duration<double>(clock_ - before).count();
  now_.seconds += seconds;
  const double kept = std::exp(-seconds / 2);
  recent_patches_ = kept * recent_patches_ + patches;
  recent_seconds_ = kept * recent_seconds_ + seconds;
}

void Trainer::record_step() {
  if (curves_are_due(run_, now_.iteration)) {
    extend_curves(run_.curves, learner_->measures(), now_.iteration, now_.seconds);
  }
  if (history_is_due(run_, now_.iteration)) remember(run_.history, run().latest);

  if (!restore_point_is_due()) return;
  if (on_trial_) {
    good_ = std::move(on_trial_);
    divergences_ = 0;
  }
  on_trial_ = restore_point();
}

bool Trainer::restore_point_is_due() const {
  // By iteration and not by the clock, so that even a run that diverges can be repeated.
  return now_.iteration % std::clamp<std::int64_t>(learner_->settling_steps() / 8, 10, 1000) == 0;
}

Trainer::RestorePoint Trainer::restore_point() const {
  return {now_.iteration, run_.changes.size(), settings_, learner_->state()};
}

Divergence Trainer::go_back(const std::string& cause) {
  const RestorePoint& good = good_.value();
  const std::vector<std::string> undone = reversals(settings_, good.settings);
  const std::int64_t reached = std::exchange(now_.iteration, good.iteration);
  settings_ = good.settings;
  on_trial_.reset();
  // A learner restores only under the settings that its state was taken with.
  learner_ = start_with_(settings_, {run_, data_}, nullptr);
  learner_->restore(good.state);
  run_.changes.resize(good.changes);
  forget_after(run_, good.iteration);
  stale_ = true;

  const bool hopeless = undone.empty() && ++divergences_ >= kMostDivergences;
  planner_.go_back(now_, undone.empty() && !hopeless ? 0.5 : 1);
  std::string remedy = "the learning rates are halved.";
  if (!undone.empty()) remedy = fmt::format("{}.", fmt::join(undone, ", and "));
  if (hopeless) remedy = "lower rates have not helped. Try other settings.";
  return {fmt::format("Training diverged at iteration {}. {}{} The run went back to iteration {}, "
                      "and {}",
                      reached, cause, cause.ends_with('.') ? "" : ".", good.iteration, remedy),
          hopeless};
}

}  // namespace patchscope
