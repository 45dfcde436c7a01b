#include "core/experiment/study/slurm.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <sstream>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/base/process.h"

namespace patchscope {
namespace {

/// A task is warned this long before its time limit. Slurm may be up to a minute earlier.
constexpr int kSecondsToSave = 60;

// The shell runs a trap only between commands, so it waits for the program in the background.
constexpr std::string_view kBatchScript = R"sh(#!/bin/bash
# Written by patchscope sweep --slurm. Each task of the array works on one run of the study.
program={program}
study={study}
runs=({runs})
run=${{runs[SLURM_ARRAY_TASK_ID]}}
task=${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID
export OMP_NUM_THREADS=${{OMP_NUM_THREADS:-${{SLURM_CPUS_PER_TASK:-$SLURM_CPUS_ON_NODE}}}}
last_save() {{ stat --format=%i-%y -- "$study/$run.h5" 2>/dev/null; }}

echo "$(date): $run on $(hostname)"
save_before=$(last_save)
out_of_time=
trap 'out_of_time=yes; kill -TERM "$worker"' USR1
trap 'kill -TERM "$worker"' TERM
"$program" sweep --resume "$study" --only "$run" --autosave {autosave} &
worker=$!
while wait "$worker"; status=$?; kill -0 "$worker" 2>/dev/null; do :; done
if ((status == 128 + $(kill -l USR1))); then wait "$worker"; status=$?; fi

fail() {{ echo "$1" | tee -- "$study/$run.failed"; exit 1; }}
if ((status == 128 + $(kill -l TERM))); then
  [[ $out_of_time ]] || exit "$status"
  [[ $(last_save) != "$save_before" ]] ||
    fail "The time limit left no time for progress. Ask for more, with --sbatch=--time=..."
  echo "The time limit is near, so this task goes back into the queue."
  scontrol requeue "$task"
elif ((status != 0)); then
  [[ -e $study/$run.failed ]] ||
    fail "It ended with status $status (137 means too little memory). See slurm/$task.log."
  exit "$status"
fi
)sh";

std::string shell_word(std::string_view text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word + "'";
}

std::string shell_words(const std::vector<std::string>& texts) {
  std::string words;
  for (const std::string& text : texts) words += (words.empty() ? "" : " ") + shell_word(text);
  return words;
}

/// sbatch replaces %j and the like in the name of a log.
std::string without_patterns(std::string_view path) {
  std::string plain;
  for (const char letter : path) plain.append(letter == '%' ? 2 : 1, letter);
  return plain;
}

/// The lines that the command prints. Throws InputError with them if it fails.
std::vector<std::string> lines_from(const std::vector<std::string>& command) {
  std::FILE* pipe = popen((shell_words(command) + " 2>&1").c_str(), "re");
  if (pipe == nullptr) throw InputError(fmt::format("Cannot start {}.", command.front()));
  std::stringstream output;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) output.put(static_cast<char>(letter));
  const bool failed = pclose(pipe) != 0;
  std::vector<std::string> lines;
  for (std::string line; std::getline(output, line);) lines.push_back(line);
  if (!failed) return lines;
  throw InputError(fmt::format("Slurm's {} failed.\n{}", command.front(), fmt::join(lines, "\n")));
}

}  // namespace

std::string submit_to_slurm(const Study& study, const std::vector<Trial>& trials,
                            const SlurmOptions& options) {
  for (const std::string& option : options.sbatch) {
    if (option.starts_with("--array") || option.starts_with("-a") || option.starts_with("--wrap")) {
      throw InputError(
          fmt::format("sbatch cannot be given {}: the study makes the array.", option));
    }
  }
  std::vector<std::string> ids;
  ids.reserve(trials.size());
  for (const Trial& trial : trials) ids.push_back(trial.id);
  const std::filesystem::path folder = study.slurm_folder();
  create_directories(folder);
  write_file(folder / "job.sh",
             fmt::format(kBatchScript, fmt::arg("program", shell_word(program_path().string())),
                         fmt::arg("study", shell_word(folder.parent_path().string())),
                         fmt::arg("runs", shell_words(ids)),
                         fmt::arg("autosave", options.autosave_seconds)));

  std::vector<std::string> command{
      "sbatch",
      "--parsable",
      "--job-name=patchscope",
      fmt::format("--array=0-{}{}", trials.size() - 1,
                  options.at_once > 0 ? fmt::format("%{}", options.at_once) : ""),
      "--requeue",
      fmt::format("--signal=B:USR1@{}", kSecondsToSave),
      "--open-mode=append",
      fmt::format("--output={}/%A_%a.log", without_patterns(folder.string()))};
  command.insert(command.end(), options.sbatch.begin(), options.sbatch.end());
  command.push_back(folder / "job.sh");
  // A site's warnings may come before the line "ID" or "ID;CLUSTER".
  const std::vector<std::string> said = lines_from(command);
  std::string id = said.empty() ? "" : said.back().substr(0, said.back().find(';'));
  if (id.empty() || id.find_first_not_of("0123456789") != std::string::npos) {
    throw InputError(fmt::format("sbatch submitted no job.\n{}", fmt::join(said, "\n")));
  }
  write_file(folder / "job-id", id + '\n');
  for (const Trial& trial : trials) remove(study.failure_file(trial));
  return id;
}

std::optional<std::string> queued_slurm_job(const Study& study) {
  std::string id;
  if (!(std::ifstream(study.slurm_folder() / "job-id") >> id)) return std::nullopt;
  // Asking for the job by its id would be an error once Slurm has forgotten it.
  const std::vector<std::string> queued = lines_from(
      {"squeue", "--noheader", "--all", "--format=%F", fmt::format("--user={}", getuid())});
  return std::ranges::count(queued, id) > 0 ? std::optional(id) : std::nullopt;
}

}  // namespace patchscope
