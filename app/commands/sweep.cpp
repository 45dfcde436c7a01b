#include <fmt/format.h>

#include <condition_variable>

#include "app/pooled_report.h"
#include "app/settings_options.h"
#include "app/signals.h"
#include "core/analysis/classifiers/classifier.h"
#include "core/experiment/shared_preprocessing.h"
#include "core/experiment/study/results.h"
#include "core/experiment/study/slurm.h"
#include "core/experiment/study/worker.h"
#include "core/storage/run_writer.h"

namespace patchscope {
namespace {

using TrialState = TrialStatus::State;

// A cluster's controller serves many users, so it is asked less and less often.
constexpr std::chrono::milliseconds kFirstSlurmPause{1000};
constexpr std::chrono::milliseconds kLongestSlurmPause{30'000};

class Sweep : public Command {
 public:
  void declare(Options& options) override {
    const std::vector<Option> design = declare_design(options);
    Option resume = options.add("--resume", &resume_, "Go on with the study in this folder")
                        .value_name("FOLDER");
    for (const Option& option : design) resume.excludes(option);
    const Option only =
        options.add("--only", &only_, "Work on this one run, named as its file").value_name("RUN");
    const Option slurm = options.add("--slurm", &slurm_, "Submit the runs as a Slurm job array");
    options.add("--status", &status_, "Train nothing, and report the results so far")
        .excludes(slurm)
        .excludes(only);
    options
        .add("--sbatch", &slurm_options_.sbatch,
             "For sbatch, as in --sbatch=--time=60; may be repeated")
        .value_name("OPTION");
    options.add("--at-once", &slurm_options_.at_once, "The most Slurm tasks that run together")
        .value_name("N")
        .range(1, kMostStudyRuns);
    options.add("--no-wait", &no_wait_, "Return as soon as the Slurm job is submitted");
    options.add("--autosave", &autosave_seconds_, "Seconds between saves")
        .value_name("S")
        .range(0.01, 1e8)
        .show_default();
    contrasts_.declare(options);
  }

  Report run(Console& console) override {
    if (!slurm_ && (!slurm_options_.sbatch.empty() || slurm_options_.at_once > 0 || no_wait_)) {
      throw InputError("--sbatch, --at-once and --no-wait go with --slurm.");
    }
    if (slurm_ && !only_.empty()) throw InputError("--only does not go with --slurm.");
    const Study study = resume_.empty() ? create() : open_study(resume_);
    if (slurm_) {
      run_on_slurm(study, console);
    } else if (!status_) {
      run_here(study, console);
    }
    return report(study, console);
  }

 private:
  std::vector<Option> declare_design(Options& options) {
    std::vector<std::string> classifiers;
    for (const ClassifierKind& kind : classifier_kinds()) classifiers.push_back(kind.name);
    const Option seconds = options.add("--seconds", &protocol_.seconds, "Train each run this long")
                               .value_name("S")
                               .range(0.001, 1e8);
    const Option own = options.add("--own-preprocessing", &protocol_.own_preprocessing,
                                   "Whiten each data set by itself, and not as the first");
    std::vector<Option> design{
        seconds,
        own,
        settings_.declare_preprocess_from(options).excludes(own),
        options.add("--iterations", &protocol_.iterations, "Train each run for this many steps")
            .value_name("N")
            .range(1, 1e12)
            .excludes(seconds),
        options.add("--data", &paths_.train,
                    "Files and folders (default: the bundled photographs)"),
        options.add("--test-data", &paths_.test, "Held-out data (default: a part of the data)"),
        options.add("--vary", &varied_, "A setting, or `data`, and its values; may be repeated")
            .value_name("KEY=A,B,C"),
        options.add("--seeds", &seeds_, "How many runs each condition has")
            .value_name("N")
            .range(1, kMostStudyRuns)
            .show_default(),
        options.add("--seed", &first_seed_, "The first seed").value_name("N").range(0, 4294967295),
        options.add_output("--out", &out_, "The study's folder").value_name("FOLDER"),
        options.add("--overwrite", &overwrite_, "Delete the runs of a study that is there"),
        options.add("--name", &name_, "The condition's name, if nothing varies"),
        options.add("--curve", &protocol_.curve, "Estimate the likelihood during training"),
        options.add("--effort", &protocol_.effort, "Anneal at this length (default: until settled)")
            .range(0.1, 1e4),
        options.add("--classify", &protocol_.classifier, "Measure accuracy with this classifier")
            .choices(classifiers),
        options.add("--labels", &protocol_.labels, "The most labelled examples for it")
            .value_name("N")
            .range(1, 1e9)};
    std::ranges::copy(settings_.declare(options), std::back_inserter(design));
    return design;
  }

  Study create() {
    if (out_.empty() || status_) {
      throw InputError("Name a new study's folder with --out FOLDER, or --resume one.");
    }
    if (protocol_.labels > 0 && protocol_.classifier.empty()) {
      throw InputError("--labels goes with --classify.");
    }
    const std::vector<Factor> factors = parse_factors(varied_);
    for (const Factor& factor : factors) {
      if (factor.key == kDataFactor && !paths_.train.empty()) {
        throw InputError("Give the data either with --data or with --vary data=A,B.");
      }
      if (settings_.preprocess_from.empty() || !is_preprocessing_key(factor.key)) continue;
      throw InputError(
          fmt::format("{} cannot vary, since --preprocess-from fixes it.", factor.key));
    }
    std::vector<Layer> layers = settings_.layers();
    if (first_seed_ >= 0) layers.push_back({"", Settings().set("train.seed", first_seed_)});
    Study study = design_study(layers, paths_, factors, seeds_, name_);
    study.folder = out_;
    study.protocol = protocol_;
    if (!settings_.preprocess_from.empty()) {
      study.protocol.preprocess_from = absolute(settings_.preprocess_from).lexically_normal();
    }
    try {
      create_study(study, overwrite_ ? Existing::overwrite : Existing::refuse);
    } catch (const FileExists& error) {
      throw InputError(
          fmt::format("{} Choose another folder, or add --overwrite to replace it.", error.what()));
    }
    return study;
  }

  void run_here(const Study& study, Console& console) const {
    save_before_stopping();
    try {
      work_on_study(study, {.only = only_,
                            .autosave_seconds = autosave_seconds_,
                            .stage =
                                [&](const std::string& activity) {
                                  return console.progress(printable(activity));
                                },
                            .note = [&](const std::string& message) { console.note(message); }});
    } catch (const Cancelled&) {
      // The report says how to go on.
    }
  }

  void run_on_slurm(const Study& study, Console& console) {
    job_ = queued_slurm_job(study);
    if (job_) {
      console.note(fmt::format("Slurm job {} is at work on this study already.", *job_));
    } else {
      std::vector<Trial> open;
      for (const TrialStatus& status : read_trials(study)) {
        if (status.state != TrialState::finished) open.push_back(status.trial);
      }
      if (open.empty()) return;
      slurm_options_.autosave_seconds = autosave_seconds_;
      job_ = submit_to_slurm(study, open, slurm_options_);
      console.note(
          fmt::format("Submitted {} runs as Slurm job {}. It goes on if this command is "
                      "stopped; `scancel {}` ends it.",
                      open.size(), *job_, *job_));
    }
    if (!no_wait_) wait_for_slurm(study, console);
  }

  static void wait_for_slurm(const Study& study, Console& console) {
    const Progress progress = console.progress("Waiting for Slurm");
    std::vector<TrialStatus> statuses;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    for (auto pause = kFirstSlurmPause;; pause = std::min(pause * 5 / 4, kLongestSlurmPause)) {
      std::condition_variable_any().wait_for(lock, progress.stop, pause, [] { return false; });
      progress.check();
      try {
        if (!queued_slurm_job(study)) return collect_results(study);
      } catch (const InputError& error) {
        console.note(error.what());  // A busy controller fails to answer now and then.
      }
      statuses = read_trials(study, std::move(statuses));
      const double finished =
          std::ranges::count(statuses, TrialState::finished, &TrialStatus::state);
      console.show(finished / std::ssize(statuses), tally(statuses));
    }
  }

  Report report(const Study& study, Console& console) const {
    const std::vector<TrialStatus> statuses = read_trials(study);
    std::vector<Condition> conditions = study_conditions(study, statuses);
    for (Condition& condition : conditions) {
      std::erase_if(condition.runs,
                    [&](const Run& run) { return !is_finished(run, study.protocol); });
    }
    Report report = pooled_report(conditions, 0);
    std::string failures;
    bool complete = true;
    bool own_work_failed = false;
    for (const TrialStatus& status : statuses) {
      Json& condition = report.json["conditions"][status.trial.condition];
      condition["runs"].push_back(study.run_file(status.trial).string());
      condition["states"].push_back(state_name(status.state));
      condition["failures"].push_back(status.failure.empty() ? Json() : Json(status.failure));
      if (status.state == TrialState::failed) {
        failures += fmt::format("{} failed. {}\n", status.trial.id, status.failure);
      }
      complete = complete && status.state == TrialState::finished;
      const bool own = only_.empty() || only_ == status.trial.id;
      own_work_failed = own_work_failed || (own && status.state != TrialState::finished);
    }
    report.json.update({{"out", study.folder.string()},
                        {"complete", complete},
                        {"slurm_job", job_ ? Json(*job_) : Json()}});
    if (!console.stop().stop_requested()) {
      contrasts_.add_to(report, conditions, 0, {.effort = study.protocol.effort}, console);
    }
    if (job_ && !no_wait_ && !complete) {
      failures += fmt::format("Slurm job {} has ended. Its logs are in {}.\n", *job_,
                              study.slurm_folder().string());
    }
    report.text += fmt::format("\n{}{}.", failures, tally(statuses));
    report.text += complete
                       ? fmt::format(" The runs and tables are in {}.\n", study.folder.string())
                       : fmt::format(" `patchscope sweep --resume {}{}` goes on with the rest.\n",
                                     study.folder.string(), slurm_ ? " --slurm" : "");
    if (own_work_failed && !status_ && !no_wait_) report.exit_status = 1;
    return report;
  }

  DataPaths paths_;
  SettingsOptions settings_;
  std::vector<std::string> varied_;
  int seeds_ = 3;
  std::int64_t first_seed_ = -1;
  std::string name_;
  Protocol protocol_;
  std::filesystem::path out_;
  bool overwrite_ = false;

  std::filesystem::path resume_;
  std::string only_;
  bool status_ = false;
  double autosave_seconds_ = 60;
  bool slurm_ = false;
  bool no_wait_ = false;
  SlurmOptions slurm_options_;
  ContrastOptions contrasts_;
  std::optional<std::string> job_;
};

const bool kSweepEnrolled =
    enrol<Sweep>("sweep", "Train every combination of some settings with several seeds");

}  // namespace
}  // namespace patchscope
