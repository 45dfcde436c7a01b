#pragma once

#include <concepts>

#include "core/numeric/random.h"

namespace patchscope {

/// An index i below `count`, with a probability in proportion to weight(i).
int draw_index(int count, const std::invocable<int> auto& weight, Random& random) {
  double total = 0;
  for (int i = 0; i < count; ++i) total += weight(i);
  double left = total * random.uniform();
  for (int i = 0; i + 1 < count; ++i) {
    left -= weight(i);
    if (left < 0) return i;
  }
  return count - 1;
}

}  // namespace patchscope
