#include "core/data/patch_shape.h"

#include <cmath>

namespace patchscope {

PatchShape PatchShape::holding(int size) {
  for (const int channels : {1, 3}) {
    const int side = std::lround(std::sqrt(size / channels));
    if (side > 1 && side * side * channels == size) return {side, side, channels};
  }
  return {1, size, 1};
}

}  // namespace patchscope
