#include "core/data/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace patchscope {

void PixelCounts::add(const Image& image) {
  const float white = image.full_scale > 0 ? image.full_scale : NAN;
  PixelCounts own{.total = std::ssize(image.pixels)};
  for (const float value : image.pixels) {
    if (!std::isfinite(value)) {
      ++(std::isnan(value) ? own.nan : own.infinite);
      continue;
    }
    own.zero += value == 0 ? 1 : 0;
    own.saturated += value == white ? 1 : 0;
    own.low = std::min(own.low, value);
    own.high = std::max(own.high, value);
  }
  own.flat_images = own.low == own.high ? 1 : 0;
  add(own);
}

void PixelCounts::add(const PixelCounts& other) {
  total += other.total;
  nan += other.nan;
  infinite += other.infinite;
  zero += other.zero;
  saturated += other.saturated;
  flat_images += other.flat_images;
  low = std::min(low, other.low);
  high = std::max(high, other.high);
}

double PixelCounts::peak() const { return std::max({0.0F, high, -low}); }

std::vector<std::string> skipped_files(const std::vector<FileReport>& files) {
  std::vector<std::string> lines;
  for (const FileReport& file : files) {
    if (file.used()) continue;
    lines.push_back(fmt::format("Skipped {}: {}", file.path.string(), file.problem));
  }
  return lines;
}

}  // namespace patchscope
