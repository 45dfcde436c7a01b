#pragma once

#include "core/training/runner.h"

namespace patchscope::test {

/// A new bilinear run on a few hundred made patches, whose steps take well under a millisecond.
Trainable small_run(const std::vector<std::string>& assignments = {});
/// The same of a tiny field, on the bundled texture.
Trainable small_field_run();

/// Polls until an event of this kind comes. Throws if a `failed` comes instead, or none at all.
Event await(Runner& runner, Run& run, Event::Kind kind);

/// Trains that many more steps.
void train_for(Runner& runner, Run& run, int iterations);

}  // namespace patchscope::test
