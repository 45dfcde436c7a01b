#include "core/training/replay.h"

#include <fmt/format.h>

#include "app/command.h"
#include "app/run_output.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

class Replay : public Command {
 public:
  void declare(Options& options) override {
    options.add_run_file(&run_);
    options.add("--data", &paths_.train, "Where the data are, if they have moved");
    options.add("--test-data", &paths_.test, "The same for the held-out data");
    out_.declare(options, "Save the result");
  }

  Report run(Console& console) override {
    const bool saves = !out_.path().empty();
    Run original = load_run(run_, saves ? Reading::everything : Reading::for_viewing);
    original.checkpoint = nullptr;
    if (saves) out_.reserve();
    if (!paths_.train.empty()) original.data.train = paths_.train;
    if (!paths_.test.empty()) original.data.test = paths_.test;
    const Trainable start = reopened_run(original, console.progress("Loading"));
    for (const std::string& note : start.notes) console.note(note);
    const Run again = replay(start, console.progress("Replaying"));
    if (saves) out_.writer()->save(again);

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
  RunOutput out_{"replay"};
};

const bool kReplayEnrolled = enrol<Replay>("replay", "Train a run again by its log of changes");

}  // namespace
}  // namespace patchscope
