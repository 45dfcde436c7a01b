#include "core/data/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace patchscope {
namespace {

bool is_between_255ths(float value) {
  constexpr float kRounding = 1e-3F;
  return std::abs(255 * value - std::rint(255 * value)) > kRounding;
}

std::int64_t common_divisor(const Image& image, std::int64_t divisor) {
  constexpr float kLargestWhole = 1e15F;
  for (std::size_t i = 0; i < image.pixels.size() && divisor != 1; ++i) {
    if (!(std::abs(image.pixels[i]) < kLargestWhole)) continue;
    const auto value = static_cast<std::int64_t>(image.pixels[i]);
    if (divisor == 0 || value % divisor != 0) divisor = std::gcd(divisor, value);
  }
  return divisor;
}

}  // namespace

void PixelCounts::add(const Image& image) {
  const float white = image.full_scale > 0 ? image.full_scale : NAN;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  // At most 2³⁰ values, so the counts fit in vector lanes as wide as the pixels.
  int nan = 0;
  int finite = 0;
  int zero = 0;
  int saturated = 0;
  float least = kInfinity;
  float most = -kInfinity;
  const float* values = image.pixels.data();
  const int count = image.pixels.size();
#pragma omp simd reduction(+ : nan, finite, zero, saturated) reduction(min : least) reduction(max : most)
  for (int i = 0; i < count; ++i) {
    const float value = values[i];
    const bool ordinary = std::abs(value) < kInfinity;
    nan += std::isnan(value) ? 1 : 0;
    finite += ordinary ? 1 : 0;
    zero += value == 0 ? 1 : 0;
    saturated += value == white ? 1 : 0;
    const float for_least = ordinary ? value : kInfinity;
    const float for_most = ordinary ? value : -kInfinity;
    least = for_least < least ? for_least : least;
    most = for_most > most ? for_most : most;
  }
  PixelCounts own{.total = count,
                  .nan = nan - image.transparent,
                  .transparent = image.transparent,
                  .infinite = count - finite - nan,
                  .zero = zero,
                  .saturated = saturated,
                  .low = least,
                  .high = most};
  own.fractions = !fractions && image.full_scale == 0 &&
                  std::ranges::any_of(image.pixels, [](float v) { return v > std::floor(v); });
  own.finer_than_255ths = !finer_than_255ths && (fractions || own.fractions) &&
                          std::ranges::any_of(image.pixels, is_between_255ths);
  const bool narrow = image.full_scale > 0 && image.full_scale <= 255;
  own.divisor = narrow || fractions || own.fractions ? 1 : common_divisor(image, divisor);
  own.flat_images = own.low == own.high ? 1 : 0;
  add(own);
}

void PixelCounts::add(const PixelCounts& other) {
  total += other.total;
  nan += other.nan;
  transparent += other.transparent;
  fractions = fractions || other.fractions;
  finer_than_255ths = finer_than_255ths || other.finer_than_255ths;
  divisor = std::gcd(divisor, other.divisor);
  infinite += other.infinite;
  zero += other.zero;
  saturated += other.saturated;
  flat_images += other.flat_images;
  low = std::min(low, other.low);
  high = std::max(high, other.high);
}

double PixelCounts::peak() const { return std::max({0.0F, high, -low}); }

std::vector<std::string> file_notes(const std::vector<FileReport>& files) {
  constexpr std::size_t kMostNamed = 20;
  std::vector<std::string> lines;
  std::size_t skipped = 0;
  for (const FileReport& file : files) {
    if (!file.remark.empty())
      lines.push_back(fmt::format("{}: {}", file.path.string(), file.remark));
    if (file.images > 1 && file.pixels.flat_images > file.images / 10 + 1) {
      lines.push_back(fmt::format("{}: {} of its {} images are blank. Was it written to its end?",
                                  file.path.string(), file.pixels.flat_images, file.images));
    }
    if (file.used() || file.copy || ++skipped > kMostNamed) continue;
    lines.push_back(fmt::format("Skipped {}: {}", file.path.string(), file.problem));
  }
  if (skipped > kMostNamed) {
    lines.push_back(fmt::format("Skipped {} more files. `patchscope inspect` names them all.",
                                skipped - kMostNamed));
  }
  return lines;
}

}  // namespace patchscope
