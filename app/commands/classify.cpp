#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/command.h"
#include "app/feature_options.h"
#include "core/base/error.h"
#include "core/base/quantities.h"
#include "core/storage/run_writer.h"

namespace patchscope {
namespace {

Json or_null(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

Json classification_json(const Classification& result) {
  Json mistakes = Json::array();
  for (const Mistake& mistake : result.mistakes) {
    mistakes.push_back({{"file", mistake.file.string()},
                        {"index", mistake.index},
                        {"truth", mistake.truth},
                        {"predicted", mistake.predicted}});
  }
  return {{"accuracy", result.accuracy},
          {"standard_error", result.standard_error()},
          {"training_accuracy", result.training_accuracy},
          {"validation_accuracy", or_null(result.validation_accuracy)},
          {"pixel_accuracy", or_null(result.pixel_accuracy)},
          {"c", result.chosen.c},
          {"gamma", result.chosen.gamma > 0 ? Json(result.chosen.gamma) : Json()},
          {"labels", result.labels},
          {"tested", result.tested},
          {"features", result.features},
          {"classes", result.classes},
          {"confusion", result.confusion},
          {"mistakes", mistakes}};
}

std::string classification_text(const Classification& result, const ClassifierKind& kind) {
  std::string text =
      fmt::format("Accuracy {:.2f}% ± {:.2f} on {} test images; {:.2f}% on the {} labelled ones.\n",
                  100 * result.accuracy, 100 * result.standard_error(), count_text(result.tested),
                  100 * result.training_accuracy, count_text(result.labels));
  text += fmt::format("{} on {} features, C = {:.3g}", kind.title, count_text(result.features),
                      result.chosen.c);
  if (result.chosen.gamma > 0) text += fmt::format(", γ = {:.3g}", result.chosen.gamma);
  text += result.validation_accuracy ? ", chosen on a validation split.\n" : ".\n";
  if (result.pixel_accuracy)
    text += fmt::format("Raw pixels give {:.2f}%.\n", 100 * *result.pixel_accuracy);

  constexpr std::size_t kWidestTable = 20;
  if (result.classes.size() > kWidestTable) return text;
  text += "\nA row for each true class, and a column for each predicted one:\n";
  for (std::size_t i = 0; i < result.classes.size(); ++i) {
    text += fmt::format("{:5}  {}\n", fmt::join(result.confusion[i], " "), result.classes[i]);
  }
  return text;
}

class Classify : public Command {
 public:
  void declare(Options& options) override {
    std::vector<std::string> names;
    for (const ClassifierKind& kind : classifier_kinds()) names.push_back(kind.name);
    options.add_run_file(&run_);
    options.add("--data", &task_.train, "Labelled images; by default, the run's own data")
        .value_name("PATH");
    options.add("--test-data", &task_.test, "By default, part of the data is held out")
        .value_name("PATH");
    options.add("--classifier", &task_.classifier, "Logistic regression, or an SVM's kernel")
        .choices(names)
        .show_default();
    options.add("--labels", &task_.labels, "Use at most this many labelled examples").range(1, 1e9);
    options.add("--test-images", &task_.tested, "Test on at most this many").range(1, 1e9);
    options.add("--c", &task_.fixed.c, "Fix C, and do not choose it by validation")
        .range(1e-6, 1e6);
    options.add("--gamma", &task_.fixed.gamma, "The same for the RBF kernel's γ").range(1e-6, 1e3);
    options.add("--baseline", &task_.baseline, "Classify the raw pixels too");
    options.add("--seed", &task_.seed, "Picks the labelled examples");
    options.add("--save", &save_, "Keep the accuracy in the run file, for the Apply page");
    features_.declare(options, FeatureArguments::Use::classify);
  }

  Report run(Console& console) override {
    RunWriter file(run_);
    Run run = save_ ? file.load_to_change(RunPart::accuracy, "classify")
                    : load_run(run_, Reading::latest);
    if (task_.train.empty()) {
      task_.train = run.data.train;
      if (task_.test.empty()) task_.test = run.data.test;
    }
    if (task_.train.empty())
      throw InputError("This run has no labelled data of its own. Give some with --data.");
    const Classification result =
        classify(features_.map(run), task_, console.progress("Classifying"));
    for (const std::string& note : result.notes) console.note(note);
    if (save_) {
      run.extras[kClassificationExtra] =
          classification_extra(run, task_, result, console.progress("Scoring"));
      file.save(run);
    }
    return {classification_json(result),
            classification_text(result, classifier_kind(task_.classifier))};
  }

 private:
  std::filesystem::path run_;
  ClassificationTask task_;
  bool save_ = false;
  FeatureArguments features_;
};

const bool kClassifyEnrolled =
    enrol<Classify>("classify", "Train and test a classifier on a model's features");

}  // namespace
}  // namespace patchscope
