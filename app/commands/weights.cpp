#include "core/export/weights.h"

#include "app/command.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

class WeightsCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&run_);
    options.add_output("--out", &out_, "A .npz or .mat file").required();
  }

  Report run(Console& /*console*/) override {
    const Run run = load_run(run_, Reading::latest);
    write_weights(out_, weights_record(run.model(), *run.preprocess));
    return {.json = {{"out", out_.string()}, {"kind", run.model().kind()}}};
  }

 private:
  std::filesystem::path run_;
  std::filesystem::path out_;
};

const bool kWeightsEnrolled = enrol<WeightsCommand>(
    "weights", "Write a run's parameters and preprocessing for NumPy or MATLAB");

}  // namespace
}  // namespace patchscope
