#include "core/data/cut_patches.h"

namespace patchscope {

void CutPatches::set(int index, PatchOrigin origin, std::span<const float> values) {
  if (index == count()) origins.emplace_back();
  origins[index] = std::move(origin);
  pixels.set(index, values);
}

void CutPatches::drain(const Visit& visit) {
  std::vector<float> values(pixels.size());
  for (int i = 0; i < count(); ++i) {
    pixels.get(i, values);
    visit(std::move(origins[i]), values);
    if ((i + 1) % PixelRows::kBlockRows == 0) pixels.release(i / PixelRows::kBlockRows);
  }
  *this = {};
}

}  // namespace patchscope
