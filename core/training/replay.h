#pragma once

#include "core/training/trainable.h"

namespace patchscope {

/// Trains the run again from nothing, by its log of changes and plans. On the same build and CPU
/// the result has the very same parameters. Its curves and history are the original's.
Run replay(const Trainable& original, const Progress& progress = {});

}  // namespace patchscope
