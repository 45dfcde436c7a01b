#include "ui/figures/tiles.h"

#include <algorithm>
#include <cmath>

#include "core/export/pictures.h"
#include "core/run/run.h"

namespace patchscope {
namespace {

Tiles shaped(Matrix pixels, const PatchShape& shape) {
  return {std::move(pixels), shape.height, shape.width, shape.channels};
}

}  // namespace

Tiles Tiles::select(std::span<const int> indices) const {
  return {pixels.select_rows(indices), height, width, channels};
}

void Tiles::append(const Tiles& more) {
  if (count() == 0) {
    *this = more;
    return;
  }
  Matrix joined(count() + more.count(), pixels.cols());
  joined.set_block(0, 0, pixels);
  joined.set_block(count(), 0, more.pixels);
  pixels = std::move(joined);
}

float Tiles::peak(int index) const {
  float peak = 0;
  for (const float value : pixels.row(index)) peak = std::max(peak, std::abs(value));
  return peak;
}

Tiles bank_tiles(const Run& run, const FilterBank& bank, BankRole role) {
  const Preprocess& preprocess = *run.preprocess;
  return shaped(role == BankRole::basis ? preprocess.basis_pixels(bank.vectors)
                                        : preprocess.filter_pixels(bank.vectors),
                bank.shape.value_or(preprocess.shape));
}

Tiles patch_tiles(const Run& run, const Matrix& whitened) {
  return shaped(patch_pictures(*run.preprocess, whitened), run.preprocess->shape);
}

Tiles direction_tiles(const Run& run, const Matrix& whitened) {
  return shaped(run.preprocess->basis_pixels(whitened), run.preprocess->shape);
}

QImage tile_image(const Tiles& tiles, int index, float limit) {
  if (limit == 0) limit = tiles.peak(index);
  const float gain = limit == 0 ? 0 : 127.5F / limit;
  const auto level = [gain](float value) {
    const float grey = 128 + gain * value;
    return std::isnan(grey) ? 128 : static_cast<int>(std::clamp(grey, 0.0F, 255.0F));
  };

  QImage image(tiles.width, tiles.height, QImage::Format_RGB32);
  auto* out = reinterpret_cast<QRgb*>(image.bits());
  const float* in = tiles.pixels.row(index).data();
  for (int i = 0; i < tiles.width * tiles.height; ++i, in += tiles.channels) {
    const int first = level(in[0]);
    out[i] =
        tiles.channels == 3 ? qRgb(first, level(in[1]), level(in[2])) : qRgb(first, first, first);
  }
  return image;
}

}  // namespace patchscope
