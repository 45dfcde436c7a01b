#pragma once

#include <optional>

#include "core/data/duplicates.h"
#include "core/data/options.h"
#include "core/data/patch_sampler.h"

namespace patchscope {

/// How many patches to take.
struct Quota {
  int most = 0;   ///< The user's number. With 0, items of the patch's size are all taken,
  int usual = 0;  ///< and larger images give this many.

  int from_images() const { return most > 0 ? most : usual; }
};

struct Collected {
  CutPatches patches;
  CutPatches held_out;
  std::vector<std::string> notes;
  bool splits_images = false;  ///< Whether any image gave patches to both sides.
};

/// Turns a stream of images into raw patches, in their files' own units, and holds some out if it
/// is given a quota for that. No pixel is on both sides, and neither are two images with the same
/// `content`.
class PatchCollector {
 public:
  /// A `shape` with no height takes its size from the first image. `progress` serves only to stop.
  PatchCollector(DataOptions options, PatchShape shape, Quota quota, std::optional<Quota> held_out,
                 Progress progress);

  void add(StreamedImage item);
  /// Throws InputError, with the cause, if either side has no patch.
  Collected finish();
  const PatchShape& shape() const { return shape_; }
  std::int64_t flat_patches() const;

 private:
  /// Counts images, and gives a repeat the number of its original.
  struct Numbering {
    int number_of(std::uint64_t content);

    int count = 0;
    ContentTable by_content;
  };

  void start_samplers();
  void add_whole(StreamedImage item);
  void add_larger(const StreamedImage& item, const Region& region);
  /// Offers parts of the image to either side, unless it is too small or too blank.
  bool split_image(const StreamedImage& item, int number, Region region);
  void hold_out_whole_items(Collected& result);
  std::vector<std::string> notes(std::int64_t kept) const;

  DataOptions options_;
  PatchShape shape_;
  Quota quota_;
  std::optional<Quota> held_quota_;
  Progress progress_;
  CutPatches whole_;
  std::vector<PatchSampler> samplers_;  ///< For the patches, then for the held-out ones.
  Numbering whole_items_;
  Numbering larger_images_;
  bool splits_images_ = false;
  int whole_not_finite_ = 0;
  int too_small_ = 0;
  std::string first_too_small_;
};

}  // namespace patchscope
