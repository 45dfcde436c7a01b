#include <fmt/format.h>

#include "app/command.h"
#include "app/feature_options.h"
#include "app/run_output.h"
#include "core/analysis/features/features.h"

namespace patchscope {
namespace {

class Stack : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&run_);
    options.add("--data", &data_, "Images; their labels are not used")
        .value_name("PATH")
        .required();
    options.add("--layers", &training_.sizes, "The hidden units of each layer")
        .value_name("N")
        .required();
    options.add("--epochs", &training_.epochs, "For each layer").range(1, 10000).show_default();
    options.add("--rate", &rate_, "The learning rate").range(1e-6, 1).show_default();
    options.add("--images", &images_, "Use at most this many images").range(1, 1e9);
    options.add("--seed", &training_.seed, "Picks the first weights and the batches");
    out_.declare(options, "Save here, and leave the run file as it is");
    features_.declare(options, FeatureArguments::Use::stack);
  }

  Report run(Console& console) override {
    Run run = out_.load(run_, RunPart::model);
    training_.rate = rate_;
    const FeatureMap map = features_.map(run);
    const TrainedStack trained =
        train_stack_on(map, data_, images_, training_, console.progress("Training the stack"));
    for (const std::string& note : trained.notes) console.note(note);
    run.extras[kStackExtra] = stack_extra(run, trained.stack, map.options);
    out_.writer()->save(run);

    Report report{.json = {{"out", out_.path().string()}, {"images", trained.images}}};
    for (int i = map.depth; i < std::ssize(trained.stack.layers); ++i) {
      const Matrix& weights = trained.stack.layers[i].weights;
      const std::span<const float> errors = trained.stack.errors.row(i).first(training_.epochs);
      report.json["layers"].push_back({{"inputs", weights.rows()},
                                       {"units", weights.cols()},
                                       {"errors", std::vector(errors.begin(), errors.end())}});
      report.text +=
          fmt::format("Layer {}: {} to {} units; reconstruction error {:.4f}, from {:.4f}.\n",
                      i + 1, weights.rows(), weights.cols(), errors.back(), errors.front());
    }
    report.text += fmt::format("Saved in {}.\n", out_.path().string());
    return report;
  }

 private:
  std::filesystem::path run_;
  Paths data_;
  StackTraining training_;
  double rate_ = 0.05;
  int images_ = 0;
  RunOutput out_{"stack"};
  FeatureArguments features_;
};

const bool kStackEnrolled =
    enrol<Stack>("stack", "Train binary RBMs on a model's features, and save them with it");

}  // namespace
}  // namespace patchscope
