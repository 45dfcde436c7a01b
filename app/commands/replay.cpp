#include "core/run/replay.h"

#include <fmt/format.h>

#include "app/command.h"
#include "app/feature_options.h"
#include "core/base/atomic_file.h"
#include "core/run/run_file.h"

namespace patchscope {
namespace {

class Replay : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&run_);
    options.add("--data", &paths_.train, "Where the data are, if they have moved");
    options.add("--test-data", &paths_.test, "The same for the held-out data");
    options.add("--out", &out_, "Save the result").value_name("RUN.h5");
  }

  Report run(Console& console) override {
    if (!out_.empty()) require_writable(out_);
    Run original = load_run(run_, Reading::for_viewing);
    if (!paths_.train.empty()) original.data.train = paths_.train;
    if (!paths_.test.empty()) original.data.test = paths_.test;
    refuse_to_overwrite(out_, original.data.train);
    refuse_to_overwrite(out_, original.data.test);
    const Trainable start = reopened_run(original, console.progress("Loading"));
    const Run again = replay(start, console.progress("Replaying"));
    if (!out_.empty()) save_run(out_, again);

    const bool identical = again.model().record() == original.model().record();
    return {.json = {{"iterations", again.latest->iteration},
                     {"changes", again.changes.size()},
                     {"identical", identical}},
            .text = fmt::format(
                "Replayed {} iterations and {} live changes. {}\n", again.latest->iteration,
                again.changes.size(),
                identical ? "The parameters are identical."
                          : "The parameters differ, as they do on another build or CPU.")};
  }

 private:
  std::filesystem::path run_;
  DataPaths paths_;
  std::filesystem::path out_;
};

const bool kReplayEnrolled = enrol<Replay>("replay", "Train a run again by its log of changes");

}  // namespace
}  // namespace patchscope
