#include "core/experiment/study/worker.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/atomic_file.h"
#include "core/experiment/blocking_experiment.h"
#include "core/experiment/pooling/scores.h"
#include "core/experiment/shared_preprocessing.h"
#include "core/experiment/study/results.h"
#include "core/run/applied.h"
#include "core/run/contender.h"
#include "core/storage/run_writer.h"

namespace patchscope {
namespace {

constexpr double kCurveCpuFraction = 0.25;

bool same_patches(const StudyCondition& a, const StudyCondition& b) {
  return a.data == b.data && same_data_settings(a.settings, b.settings);
}

class Worker {
 public:
  Worker(const Study& study, const WorkOptions& options) : study_(study), options_(options) {}

  void attempt(const Trial& trial) {
    std::string failure;
    try {
      return complete(trial);
    } catch (const FileHeld&) {
      return options_.note(name_of(trial) + " is left to another program that is at work on it.");
    } catch (const Cancelled&) {
      throw;
    } catch (const std::bad_alloc&) {
      failure = "There is not enough memory for this run.";
    } catch (const std::exception& error) {
      failure = error.what();
    }
    options_.note(fmt::format("{} failed. {}", name_of(trial), failure));
    write_file(study_.failure_file(trial), failure + '\n');
  }

 private:
  std::string name_of(const Trial& trial) const {
    return fmt::format("{}, seed {}", study_.conditions[trial.condition].name, trial.seed);
  }

  Progress stage(std::string_view verb, const Trial& trial) const {
    Progress progress = options_.stage(fmt::format("{} {}", verb, name_of(trial)));
    progress.check();
    return progress;
  }

  void complete(const Trial& trial) {
    const auto writer = std::make_shared<RunWriter>(study_.run_file(trial));
    std::optional<Run> run;
    if (exists(writer->path())) {
      run = writer->load_to_change(RunPart::model, "sweep");
      if (run->initial_settings() != study_.settings_of(trial)) {
        throw InputError(fmt::format("{} holds another run.", writer->path().string()));
      }
      if (is_finished(*run, study_.protocol)) return;
    } else {
      writer->reserve("sweep");
    }
    std::filesystem::remove(study_.failure_file(trial));
    if (!run || needs_training(*run)) run = trained(trial, start_of(trial, std::move(run)), writer);
    measure(trial, *run, *writer);
  }

  Run trained(const Trial& trial, Trainable start, const std::shared_ptr<RunWriter>& writer) {
    const Protocol& protocol = study_.protocol;
    // With no budget, a run finishes the one that it was given.
    const Budget budget =
        start.run.plans.empty() ? Budget{protocol.iterations, protocol.seconds, true} : Budget{};
    const Progress progress = stage("Training", trial);
    BlockingExperiment experiment(std::move(start),
                                  {.snapshot_seconds = 0.25,
                                   .side_share = protocol.curve ? kCurveCpuFraction : 0,
                                   .autosave = writer,
                                   .autosave_seconds = options_.autosave_seconds},
                                  options_.note);
    experiment.train_while(budget, [&] {
      if (progress.listener) progress.listener(experiment.budget_spent());
      return !progress.stop.stop_requested();
    });
    experiment.write(writer);
    progress.check();
    if (experiment.failure()) throw std::runtime_error(*experiment.failure());
    patches_->run.baselines = experiment.run().baselines;
    return experiment.checkpointed();
  }

  /// Each slow result is saved at once, since a time limit may come before the next.
  void measure(const Trial& trial, Run& run, RunWriter& writer) const {
    const Protocol& protocol = study_.protocol;
    if (!has_coherence(run)) {
      run.extras[kCoherenceExtra] = coherence_extra(run, stage("Measuring the groups of", trial));
    }
    if (wants_evaluation(run)) {
      run.evaluation =
          run.stamped(evaluate(run, {.effort = protocol.effort}, stage("Evaluating", trial)));
    }
    writer.save(run);
    if (is_finished(run, protocol)) return;

    const ClassificationTask task{.train = run.data.train,
                                  .test = run.data.test,
                                  .classifier = protocol.classifier,
                                  .labels = protocol.labels};
    const Progress progress = stage("Classifying with", trial);
    const Classification result = classify(feature_map(run), task, progress.part(0, 0.9));
    run.extras[kClassificationExtra] =
        classification_extra(run, task, result, progress.part(0.9, 1));
    writer.save(run);
  }

  Trainable start_of(const Trial& trial, std::optional<Run> saved) {
    const StudyCondition& condition = study_.conditions[trial.condition];
    const bool loaded = patches_ && same_patches(*patches_for_, condition) &&
                        (!saved || (saved->patches->hash == patches_->run.patches->hash &&
                                    *saved->preprocess == *patches_->run.preprocess));
    if (!loaded) {
      patches_.reset();
      const Progress progress = stage("Loading the data of", trial);
      const Trainable found = saved ? reopened_run(*saved, progress) : load(condition, progress);
      for (const std::string& note : found.notes) options_.note(note);
      patches_ = restarted_run(found, condition.settings);
      patches_for_ = &condition;
    }
    if (saved) return {std::move(*saved), patches_->data};
    Trainable start = restarted_run(*patches_, study_.settings_of(trial));
    start.run.name = name_of(trial);
    return start;
  }

  /// Data that would not load for one trial are not read again for the next.
  Trainable load(const StudyCondition& condition, const Progress& progress) {
    if (unloadable_ && same_patches(*unloadable_, condition)) throw InputError(why_unloadable_);
    try {
      return load_afresh(condition, progress);
    } catch (const InputError& error) {
      unloadable_ = &condition;
      why_unloadable_ = error.what();
      throw;
    }
  }

  /// The patches of the runs that came before, if there are any, even if files have been added.
  Trainable load_afresh(const StudyCondition& condition, const Progress& progress) const {
    if (std::optional<Run> earlier = saved_run_on(condition)) {
      return reopened_run(std::move(*earlier), progress);
    }
    const Protocol& protocol = study_.protocol;
    const StudyCondition& first =
        *std::ranges::find_if(study_.conditions, [&](const StudyCondition& other) {
          return same_data_settings(other.settings, condition.settings);
        });
    std::optional<Run> lender;
    if (!protocol.preprocess_from.empty()) {
      lender = load_run(protocol.preprocess_from, Reading::latest);
    } else if (!protocol.own_preprocessing && !same_patches(first, condition)) {
      lender = saved_run_on(first);
      if (!lender) lender = new_run(first.settings, first.data, Progress{progress.stop}).run;
    }
    if (!lender) return new_run(condition.settings, condition.data, progress);
    return new_run_preprocessed_as(*lender->preprocess, condition.settings, condition.data,
                                   progress);
  }

  std::optional<Run> saved_run_on(const StudyCondition& condition) const {
    for (const Trial& trial : study_.trials()) {
      if (!same_patches(study_.conditions[trial.condition], condition)) continue;
      if (!exists(study_.run_file(trial))) continue;
      try {
        Run run = load_run(study_.run_file(trial), Reading::latest);
        if (run.initial_settings() == study_.settings_of(trial)) return run;
      } catch (const InputError&) {
        // That trial reports its own damaged file.
      }
    }
    return std::nullopt;
  }

  const Study& study_;
  const WorkOptions& options_;
  /// The data that are in memory, with the baselines that have been fitted to them.
  std::optional<Trainable> patches_;
  const StudyCondition* patches_for_ = nullptr;
  const StudyCondition* unloadable_ = nullptr;
  std::string why_unloadable_;
};

}  // namespace

void work_on_study(const Study& study, const WorkOptions& options) {
  std::vector<Trial> trials = study.trials();
  if (options.only.empty()) {
    const std::vector<TrialStatus> statuses = read_trials(study);
    trials.clear();
    for (const TrialStatus& status : statuses) {
      if (status.state != TrialStatus::State::finished) trials.push_back(status.trial);
    }
  } else {
    std::erase_if(trials, [&](const Trial& trial) { return trial.id != options.only; });
    if (trials.empty()) throw InputError(fmt::format("The study has no run {}.", options.only));
  }
  // Each set of patches is loaded once, and all its conditions get a first seed before a second.
  std::ranges::stable_sort(trials, {}, [&](const Trial& trial) {
    const auto first = std::ranges::find_if(study.conditions, [&](const StudyCondition& other) {
      return same_patches(other, study.conditions[trial.condition]);
    });
    return std::pair(first - study.conditions.begin(), trial.seed);
  });
  Worker worker(study, options);
  for (const Trial& trial : trials) worker.attempt(trial);
  collect_results(study);
}

}  // namespace patchscope
