#include "core/data/duplicates.h"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "core/base/quantities.h"
#include "core/data/full_scale.h"

namespace patchscope {
namespace {

/// Whole numbers that change less often than this, from one pixel to the next, can coincide.
constexpr int kFewestChanges = 16;

bool could_coincide(const std::vector<float>& grey, bool fractions) {
  int changes = 0;
  const int needed = fractions ? 1 : kFewestChanges;
  for (std::size_t i = 1; i < grey.size() && changes < needed; ++i) {
    changes += grey[i] != grey[i - 1] ? 1 : 0;
  }
  return changes < needed;
}

}  // namespace

std::uint64_t content_key(const Image& image) {
  float white = image.full_scale;
  PixelCounts counts;
  if (white == 0) {
    counts.add(image);
    const bool dark_bytes = !counts.fractions && counts.peak() > 1;
    white = std::max(likely_full_scale(counts.peak()), dark_bytes ? 255.0 : 1.0);
  }

  Image converted;
  if (image.channels == 3) converted = with_channels(image, 1);
  const std::vector<float>& grey = image.channels == 3 ? converted.pixels : image.pixels;
  if (could_coincide(grey, counts.fractions)) return 0;
  std::array<float, 1024> shares{};
  std::uint64_t key = image.width;
  for (std::size_t first = 0; first < grey.size(); first += shares.size()) {
    const int count = std::min(shares.size(), grey.size() - first);
    const float* values = &grey[first];
    // Adding 0 turns −0 into 0.
#pragma omp simd
    for (int i = 0; i < count; ++i) shares[i] = values[i] / white + 0.0F;
    key = XXH3_64bits_withSeed(shares.data(), sizeof(float) * count, key);
  }
  return key;
}

void CopyFilter::reserve_for_testing(const Image& image) {
  if (const std::uint64_t key = content_key(image); key != 0)
    first_source_.entries[key] = kTestData;
}

bool CopyFilter::admit(StreamedImage& item) {
  item.content = content_key(item.image);
  if (item.content == 0) return true;
  const int original = first_source_.entries.try_emplace(item.content, item.source).first->second;
  if (original == item.source) return true;
  Copies& copies = copies_[item.source];
  ++(original == kTestData ? copies.of_test_data : copies.of_earlier);
  copies.original = original;
  return false;
}

void CopyFilter::account(std::vector<FileReport>& files, std::vector<std::string>& notes) const {
  for (const auto& [source, copies] : copies_) {
    FileReport& file = files[source];
    file.copy = copies.of_test_data + copies.of_earlier == file.images;
    if (!file.copy) continue;
    file.images = 0;
    file.problem = fmt::format("It is a copy of {}.", copies.original == kTestData
                                                          ? "test data"
                                                          : files[copies.original].path.string());
  }
  if (std::ranges::none_of(files, &FileReport::used)) {
    throw InputError(
        "Every training image is a copy of one in the test data, so none is left to train on.");
  }
  const auto note = [&](int Copies::*kind, const char* what) {
    std::int64_t total = 0;
    std::string example;
    for (const auto& [source, copies] : copies_) {
      if (total == 0 && copies.*kind > 0) example = files[source].path;
      total += copies.*kind;
    }
    if (total > 0)
      notes.push_back(
          fmt::format("Left out {}: {}, the first in {}.", what, count_text(total), example));
  };
  note(&Copies::of_test_data, "training images that are copies of test images");
  note(&Copies::of_earlier, "images that are copies of those in other files");
}

}  // namespace patchscope
