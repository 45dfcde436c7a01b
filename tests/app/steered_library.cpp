// For install_test.py: changes the prior of an endless run through the library, then stops it.
#include <patchscope/patchscope.h>

int main(int /*argc*/, char** argv) {
  patchscope::Training training;
  training.preset = "recovery";
  training.settings = {"data.patches=500"};
  training.iterations = 1'000'000'000'000;
  training.watch = [steered_at =
                        std::int64_t{0}](const patchscope::TrainingStatus& status) mutable {
    if (steered_at > 0) return patchscope::Steering{status.iteration > steered_at + 5, {}};
    if (status.iteration == 0) return patchscope::Steering{};
    steered_at = status.iteration;
    return patchscope::Steering{false, {"model.prior=lognormal"}};
  };
  patchscope::TrainedModel::train(training).save(argv[1]);
}
