#include "tests/core/training/small_run.h"

#include "core/config/schema.h"

namespace patchscope::test {

Trainable small_run(const std::vector<std::string>& assignments) {
  const Layer small = assignment_layer(
      {"model.kind=bilinear", "data.patches=256", "data.held_out=16", "train.batch_size=64"});
  return new_run(resolve({preset_layer("recovery"), small, assignment_layer(assignments)}), {});
}

Trainable small_field_run() {
  const Layer small =
      assignment_layer({"data.patch_size=8", "data.patches=32", "data.held_out=4",
                        "model.filter_size=3", "model.mean_units=4", "model.size=2"});
  return new_run(resolve({preset_layer("texture"), small}), {});
}

Event await(Runner& runner, Run& run, Event::Kind kind) {
  for (int tries = 0; tries < 1200; ++tries) {
    runner.wait(std::chrono::milliseconds(100));
    for (const Event& event : runner.poll(run).events) {
      if (event.kind == kind) return event;
      if (event.kind == Event::Kind::failed) throw std::runtime_error(event.message);
    }
  }
  throw std::runtime_error("The event did not come.");
}

void train_for(Runner& runner, Run& run, int iterations) {
  runner.train({.iterations = iterations});
  await(runner, run, Event::Kind::finished);
}

}  // namespace patchscope::test
