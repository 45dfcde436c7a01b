#pragma once

#include <optional>

#include "core/experiment/pooling/conditions.h"
#include "core/experiment/study/study.h"

// What a study's folder holds so far. Other processes may be at work in it.

namespace patchscope {

struct TrialStatus {
  enum class State { waiting, unfinished, finished, failed };

  Trial trial;
  State state = State::waiting;
  std::optional<Run> run;  ///< Read with Reading::latest.
  std::string failure;
  /// Of the run's file and of the failure's, when they were read.
  std::pair<std::filesystem::file_time_type, std::filesystem::file_time_type> written;
};

std::string_view state_name(TrialStatus::State state);

/// Whether the run has been trained and measured as the protocol asks.
bool is_finished(const Run& run, const Protocol& protocol);
/// Whether the run has yet to spend a budget.
bool needs_training(const Run& run);

/// One for each of study.trials(). It reads only the files that have changed since `earlier`.
std::vector<TrialStatus> read_trials(const Study& study, std::vector<TrialStatus> earlier = {},
                                     const Progress& progress = {});

/// "4 of 6 runs finished, 1 failed"
std::string tally(const std::vector<TrialStatus>& statuses);

/// Every condition of the study, with those of its runs that have a file.
std::vector<Condition> study_conditions(const Study& study,
                                        const std::vector<TrialStatus>& statuses);

/// Writes the study's two tables from its run files. Several processes may call it at once.
void collect_results(const Study& study);

}  // namespace patchscope
