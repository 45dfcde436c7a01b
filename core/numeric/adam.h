#pragma once

#include <cstdint>
#include <span>

#include "core/numeric/matrix.h"

namespace patchscope {

/// Adam's running moments (Kingma and Ba 2015) for one array. All of its state is `moments`, so
/// a checkpoint stores that matrix and nothing else.
struct Adam {
  /// (2, size + 1): the mean and the mean square, each followed by its bias correction.
  Matrix moments;

  /// Replaces `gradient` by the step along it, whose entries are about `rate` in size.
  void to_step(std::span<float> gradient, float rate, float momentum = 0.9F);
};

}  // namespace patchscope
