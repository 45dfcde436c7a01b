#include "core/data/raw_blocks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/data/regions.h"
#include "core/numeric/random.h"

namespace patchscope {
namespace {

constexpr int kLevelsOf8Bits = 255;
/// The factor by which 8 bits are widened to 16.
constexpr int kWidening = 257;
/// Beyond this, float32 has no room for noise between the levels.
constexpr double kMostLevels = 1 << 20;
/// A standard error over fewer images is itself too uncertain to use.
constexpr int kFewestImageClusters = 10;

/// Level q becomes (q + u) / (levels + 1), which fills [0, 1). Rounding gives grey that was mixed
/// from colour the levels of a grey file.
void dequantise(std::span<float> shares, std::span<const float> noise, float levels) {
  // With few levels, one more would visibly change the scale.
  const float range = levels < kLevelsOf8Bits ? levels : levels + 1;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    shares[i] = (std::rint(shares[i] * levels) + noise[i]) / range;
  }
}

}  // namespace

double grey_levels(double typed, const PixelCounts& pixels, double white) {
  const bool whole = typed > 0 || (!pixels.fractions && std::max(white, pixels.peak()) > 1);
  if (!whole) return pixels.finer_than_255ths ? 0 : kLevelsOf8Bits * white;
  // A drawing in black and white has a large divisor too, but is no coarser than 8 bits.
  const std::int64_t divisor = std::max<std::int64_t>(pixels.divisor, 1);
  if (white / divisor >= kLevelsOf8Bits) return white / divisor;
  return divisor % kWidening == 0 ? white / kWidening : white;
}

RawBlocks::RawBlocks(CutPatches cut, const std::vector<FileReport>& files, const FullScale& scale,
                     const DataOptions& options, std::string_view side)
    : pixels_(std::move(cut.pixels)),
      dequantise_(options.dequantise),
      seed_(options.seed),
      purpose_("dequantise " + std::string(side)) {
  units_.reserve(cut.origins.size());
  for (const PatchOrigin& origin : cut.origins) {
    const PixelCounts& pixels = files[origin.source].pixels;
    const double white = scale.white(origin.full_scale, pixels);
    // The mean of a block of pixels has finer levels.
    const double levels =
        grey_levels(origin.full_scale, pixels, white) * options.downscale * options.downscale;
    units_.push_back({static_cast<float>(white), levels > kMostLevels ? 0 : float(levels)});
  }
}

Matrix RawBlocks::get(int block) const {
  const int first = block * PixelRows::kBlockRows;
  Matrix rows(std::min(PixelRows::kBlockRows, count() - first), pixels_.size());
  Random random(seed_, purpose_, block);
  std::vector<float> noise(rows.cols());
  for (int r = 0; r < rows.rows(); ++r) {
    const Units& units = units_[first + r];
    pixels_.get(first + r, rows.row(r));
    for (float& value : rows.row(r)) value /= units.white;
    if (!dequantise_ || units.levels == 0) continue;
    random.fill_uniform(noise);
    dequantise(rows.row(r), noise, units.levels);
  }
  return rows;
}

Matrix RawBlocks::take(int block) {
  Matrix rows = get(block);
  pixels_.release(block);
  return rows;
}

double RawBlocks::grey_level(int patch) const {
  const double levels = units_[patch].levels;
  if (levels == 0) return 1;
  return 1 / (dequantise_ && levels >= kLevelsOf8Bits ? levels + 1 : levels);
}

void RawBlocks::drop_noise_if_featureless(int channels) {
  std::vector<float> first(pixels_.size());
  std::vector<float> other(pixels_.size());
  pixels_.get(0, first);
  for (int i = 1; i < count(); ++i) {
    pixels_.get(i, other);
    if (other != first && !(is_flat(first, channels) && is_flat(other, channels))) return;
  }
  dequantise_ = false;
}

HeldOutFacts clusters_of(const std::vector<PatchOrigin>& origins, bool splits_images) {
  std::set<int> images;
  for (const PatchOrigin& origin : origins) {
    if (origin.cell >= 0) images.insert(origin.number);
  }
  const bool by_image = !splits_images && std::ssize(images) >= kFewestImageClusters;
  HeldOutFacts facts{.clusters = by_image ? "images" : images.empty() ? "patches" : "regions"};
  std::map<std::pair<int, int>, int> numbers;
  for (const PatchOrigin& origin : origins) {
    const std::pair key(origin.number, by_image ? std::min(origin.cell, 0) : origin.cell);
    facts.patches.push_back({.cluster = numbers.try_emplace(key, numbers.size()).first->second});
  }
  return facts;
}

}  // namespace patchscope
