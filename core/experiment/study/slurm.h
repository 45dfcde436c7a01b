#pragma once

#include <optional>

#include "core/experiment/study/study.h"

// A study as a Slurm job array, with one task for each run. The nodes have to see the study's
// folder, the data and this program under the same paths.

namespace patchscope {

struct SlurmOptions {
  std::vector<std::string> sbatch;  ///< The user's own options, which override ours.
  int at_once = 0;                  ///< The most tasks that run together. 0 leaves it to Slurm.
  double autosave_seconds = 60;
};

/// Submits these trials, and returns the job's id. A task that nears its time limit saves its run
/// and queues itself again. Throws InputError with what sbatch said.
std::string submit_to_slurm(const Study& study, const std::vector<Trial>& trials,
                            const SlurmOptions& options);

/// The id of the study's last job, while any of its tasks is pending or running. Throws InputError
/// if Slurm does not answer.
std::optional<std::string> queued_slurm_job(const Study& study);

}  // namespace patchscope
