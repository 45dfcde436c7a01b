#include "core/experiment/study/results.h"

#include <fmt/format.h>

#include <fstream>
#include <sstream>
#include <thread>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/file_claim.h"
#include "core/experiment/pooling/scores.h"
#include "core/experiment/pooling/tables.h"
#include "core/run/applied.h"

namespace patchscope {
namespace {

constexpr std::chrono::milliseconds kWaitForTable{100};

std::filesystem::file_time_type time_written(const std::filesystem::path& file) {
  std::error_code missing;
  return last_write_time(file, missing);
}

void read_trial(const Study& study, TrialStatus& status) {
  using enum TrialStatus::State;
  std::error_code missing;
  try {
    if (exists(study.run_file(status.trial), missing)) {
      status.run = load_run(study.run_file(status.trial), Reading::latest);
      if (status.run->initial_settings() != study.settings_of(status.trial)) {
        status.run.reset();
        throw InputError(fmt::format("{} holds another run than the study's. Move it away.",
                                     study.run_file(status.trial).string()));
      }
      status.state = is_finished(*status.run, study.protocol) ? finished : unfinished;
    }
  } catch (const InputError& error) {
    status.state = failed;
    status.failure = error.what();
  }
  const std::ifstream reason(study.failure_file(status.trial));
  if (!reason || status.state == finished || status.state == failed) return;
  status.state = failed;
  status.failure = (std::ostringstream() << reason.rdbuf()).str();
  if (status.failure.ends_with('\n')) status.failure.pop_back();
}

/// A large study would otherwise hold the same patches a thousand times.
void share_patches(Run& run, const std::vector<TrialStatus>& others) {
  for (const TrialStatus& other : others) {
    if (!other.run || other.run->patches->hash != run.patches->hash) continue;
    if (other.run->data != run.data || *other.run->preprocess != *run.preprocess) continue;
    run.patches = other.run->patches;
    run.preprocess = other.run->preprocess;
    return;
  }
}

}  // namespace

std::string_view state_name(TrialStatus::State state) {
  constexpr std::string_view kNames[] = {"waiting", "unfinished", "finished", "failed"};
  return kNames[static_cast<int>(state)];
}

bool is_finished(const Run& run, const Protocol& protocol) {
  return !wants_evaluation(run) && has_coherence(run) &&
         (protocol.classifier.empty() || current_extra(run, kClassificationExtra));
}

bool needs_training(const Run& run) {
  if (run.plans.empty()) return run.latest->iteration == 0;
  return run.latest->iteration < run.plans.back().end;
}

std::vector<TrialStatus> read_trials(const Study& study, std::vector<TrialStatus> earlier,
                                     const Progress& progress) {
  const std::vector<Trial> trials = study.trials();
  std::vector<TrialStatus> statuses;
  for (const Trial& trial : trials) {
    progress.report(1.0 * std::ssize(statuses) / std::ssize(trials));
    TrialStatus status{
        .trial = trial,
        .written = {time_written(study.run_file(trial)), time_written(study.failure_file(trial))}};
    const std::size_t i = statuses.size();
    if (i < earlier.size() && earlier[i].trial.id == trial.id &&
        earlier[i].written == status.written) {
      status = std::move(earlier[i]);
    } else {
      read_trial(study, status);
      if (status.run) share_patches(*status.run, statuses);
    }
    statuses.push_back(std::move(status));
  }
  return statuses;
}

std::string tally(const std::vector<TrialStatus>& statuses) {
  const auto count = [&](TrialStatus::State state) {
    return std::ranges::count(statuses, state, &TrialStatus::state);
  };
  std::string text =
      fmt::format("{} of {} runs finished", count(TrialStatus::State::finished), statuses.size());
  if (const auto failed = count(TrialStatus::State::failed); failed > 0) {
    text += fmt::format(", {} failed", failed);
  }
  return text;
}

std::vector<Condition> study_conditions(const Study& study,
                                        const std::vector<TrialStatus>& statuses) {
  std::vector<Condition> conditions;
  conditions.reserve(study.conditions.size());
  for (const StudyCondition& planned : study.conditions) {
    conditions.push_back({planned.name, planned.varied});
  }
  for (const TrialStatus& status : statuses) {
    if (status.run) conditions[status.trial.condition].runs.push_back(*status.run);
  }
  return conditions;
}

void collect_results(const Study& study) {
  // The runs are read under the claim, so that whoever writes last has seen the most.
  std::optional<FileClaim> claim;
  while (!claim) {
    try {
      claim.emplace(study.conditions_table());
    } catch (const FileHeld&) {
      std::this_thread::sleep_for(kWaitForTable);
    }
  }
  const std::vector<Condition> conditions = study_conditions(study, read_trials(study));
  write_file(study.runs_table(), to_csv(run_numbers(conditions)));
  const Draft draft(*claim);
  draft.write(to_csv(condition_numbers(conditions, standings(conditions))));
  draft.commit();
}

}  // namespace patchscope
