#pragma once

#include <string_view>

#include "core/data/cut_patches.h"
#include "core/data/full_scale.h"
#include "core/data/patch_facts.h"

namespace patchscope {

/// How many grey levels lie between black and `white` in a file, or 0 if its values are continuous.
/// It goes by the values, so 8 bits that were saved as 16, or as floats, still have 255.
double grey_levels(double typed, const PixelCounts& pixels, double white);

/// Makes raw patches (shares of full scale, dequantised if the options say so) from cut ones, a
/// block of rows at a time. They are never all in memory as floats.
class RawBlocks {
 public:
  /// `side` names the stream of noise. `files` are those that the patches' sources index.
  RawBlocks(CutPatches cut, const std::vector<FileReport>& files, const FullScale& scale,
            const DataOptions& options, std::string_view side);

  int count() const { return pixels_.count(); }
  int blocks() const { return pixels_.blocks(); }
  /// The same values at every call.
  Matrix get(int block) const;
  /// For the last time.
  Matrix take(int block);

  /// As PatchFacts::grey_level.
  double grey_level(int patch) const;
  /// For training patches with no detail at all, which noise would pass off as data.
  void drop_noise_if_featureless(int channels);

 private:
  struct Units {
    float white;
    float levels;
  };

  PixelRows pixels_;
  std::vector<Units> units_;
  bool dequantise_;
  std::uint64_t seed_;
  std::string purpose_;
};

/// Facts with only the clusters filled in. They are whole images if these are enough and are new
/// to the model, which they are not if it `splits_images`.
HeldOutFacts clusters_of(const std::vector<PatchOrigin>& origins, bool splits_images);

}  // namespace patchscope
