#include <fmt/format.h>

#include "app/command.h"
#include "app/run_output.h"
#include "app/settings_options.h"
#include "app/signals.h"
#include "core/config/schema.h"
#include "core/data/bundled.h"
#include "core/experiment/blocking_experiment.h"
#include "core/experiment/shared_preprocessing.h"
#include "core/models/image_model.h"
#include "core/storage/data_files.h"

namespace patchscope {
namespace {

class Train : public Command {
 public:
  void declare(Options& options) override {
    options.add("--data", &paths_.train, "Files and folders (default: the bundled photographs)");
    options.add("--test-data", &paths_.test, "Held-out data (default: a part of --data)");
    settings_.declare(options);
    settings_.declare_preprocess_from(options);
    const Option seconds =
        options.add("--seconds", &seconds_, "Train for this long, loading included")
            .value_name("S")
            .range(0.001, 1e8);
    options.add("--iterations", &iterations_, "Train for this many steps")
        .value_name("N")
        .range(0, 1e12)
        .excludes(seconds);
    options.add("--seed", &seed_, "The learner's seed; data.seed picks the patches")
        .value_name("N")
        .range(0, 4294967295);
    out_.declare(options, "The run file to write");
    options.add("--resume", &resume_, "Go on with this run, and save it in place")
        .value_name("RUN.h5");
    options.add("--name", &name_, "The run's name in tables (default: its file's)");
    options.add("--curve", &curve_, "Give a quarter of the CPU to the held-out likelihood curve");
    options.add("--autosave", &autosave_seconds_, "Seconds between saves")
        .value_name("S")
        .range(0.01, 1e8)
        .show_default();
  }

  Report run(Console& console) override {
    started_ = std::chrono::steady_clock::now();
    if (out_.path().empty() && resume_.empty())
      throw InputError("Name the run file with --out RUN.h5, or --resume one.");

    Trainable start = resume_.empty() ? begin(console) : reopen(console);
    for (const std::string& note : start.notes) console.note(note);
    if (!name_.empty()) start.run.name = name_;
    BlockingExperiment experiment(std::move(start),
                                  {.snapshot_seconds = 0.25,
                                   .side_share = curve_ ? 0.25 : 0,
                                   .autosave = out_.writer(),
                                   .autosave_seconds = autosave_seconds_},
                                  [&](const std::string& message) { console.note(message); });
    for (const auto& [key, value] : live_changes_.values) experiment.steer(key, value);
    experiment.catch_up();
    if (experiment.failure()) throw InputError(*experiment.failure());

    // With nothing learned yet, the file had better stay as it is.
    if (console.stop().stop_requested()) throw Cancelled();
    save_before_stopping();
    console.progress("Training");
    const bool finished = iterations_ == 0 || experiment.train_while(budget(), [&] {
      console.show(experiment.budget_spent(), status(experiment.run()));
      return !console.stop().stop_requested();
    });
    experiment.write(out_.writer());
    if (experiment.failure()) throw std::runtime_error(*experiment.failure());
    return report(experiment.run(), !finished);
  }

 private:
  Trainable begin(Console& console) {
    Settings settings = settings_.resolved();
    if (seed_ >= 0) settings.set("train.seed", seed_);
    const auto photographs =
        paths_.train.empty() ? protect_inputs(or_bundled({}, settings)) : nullptr;
    out_.reserve();
    const Progress progress = console.progress("Loading");
    if (settings_.preprocess_from.empty()) return new_run(settings, paths_, progress);
    const Run lender = load_run(settings_.preprocess_from, Reading::latest);
    return new_run_preprocessed_as(*lender.preprocess, settings, paths_, progress);
  }

  Trainable reopen(Console& console) {
    if (!settings_.preset.empty() || !settings_.config.empty() ||
        !settings_.preprocess_from.empty() || seed_ >= 0) {
      throw InputError("A resumed run keeps its settings. Only --set can change the live ones.");
    }
    Run run = out_.load(resume_, RunPart::model);
    if (run.name == resume_.stem()) run.name.clear();
    const Layer assigned = assignment_layer(settings_.assignments);
    for (const auto& [key, text] : assigned.values.values) {
      const Value value = parsed(declaration(run.model().kind(), key), text);
      if (value != run.settings().at(key)) live_changes_.set(key, value);
    }
    if (!paths_.train.empty()) run.data.train = paths_.train;
    if (!paths_.test.empty()) run.data.test = paths_.test;
    try {
      return reopened_run(std::move(run), console.progress("Loading"));
    } catch (const DataMoved& error) {
      throw InputError(fmt::format(
          "{}\nIf the data have moved, say where with --data and --test-data.", error.what()));
    }
  }

  Budget budget() const {
    if (seconds_ == 0) return {std::max<std::int64_t>(iterations_, 0), 0, iterations_ < 0};
    const std::chrono::duration<double> gone = std::chrono::steady_clock::now() - started_;
    const double for_saving = std::min(0.02 * seconds_, 0.5);
    return {.seconds = std::max(seconds_ - gone.count() - for_saving, 1e-6)};
  }

  std::string status(const Run& run) const {
    std::string text = fmt::format("iteration {}, {:.0f} patches/s", run.latest->iteration,
                                   run.latest->patches_per_second);
    if (const auto distance = std::ranges::find(run.curves, kSampleDistance, &Curve::id);
        distance != run.curves.end() && !distance->values.empty()) {
      text += fmt::format(", samples {:.3f} from the data", distance->values.back());
    }
    if (curve_ && !run.likelihood.empty()) {
      text += fmt::format(", about {:.1f} nats", run.likelihood.back().mean);
    }
    return text;
  }

  Report report(const Run& run, bool interrupted) const {
    const Snapshot& latest = *run.latest;
    Report report{.json = {{"out", out_.path().string()},
                           {"kind", run.model().kind()},
                           {"iterations", latest.iteration},
                           {"seconds", latest.seconds},
                           {"patches", run.patches->training_count},
                           {"patches_per_second", latest.patches_per_second},
                           {"interrupted", interrupted}},
                  .text = fmt::format("{}: {} iterations in {:.1f} s on {} patches. Saved as {}.\n",
                                      run.model().summary().title, latest.iteration, latest.seconds,
                                      run.patches->training_count, out_.path().string())};
    if (interrupted) report.text += "Stopped early; --resume finishes the budget.\n";
    return report;
  }

  DataPaths paths_;
  SettingsOptions settings_;
  double seconds_ = 0;
  std::int64_t iterations_ = -1;
  std::int64_t seed_ = -1;
  RunOutput out_{"train"};
  std::filesystem::path resume_;
  std::string name_;
  bool curve_ = false;
  double autosave_seconds_ = 60;

  std::chrono::steady_clock::time_point started_;
  Settings live_changes_;
};

const bool kTrainEnrolled = enrol<Train>("train", "Fit a model to images, or go on with a run");

}  // namespace
}  // namespace patchscope
