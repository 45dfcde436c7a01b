#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace patchscope {

/// What scoring needs to know of one patch, besides its whitened values.
struct PatchFacts {
  std::int64_t checksum = 0;  ///< Of its raw pixels, and so the same under any whitening.
  int cluster = 0;            ///< Patches that share this number are not independent.
  double pixel_term = 0;      ///< log p(pixels) − log p(whitened patch), as PixelTerms gives it.
  double grey_level = 1;      ///< As a share of full scale; 1 for pixels that are not quantised.

  bool operator==(const PatchFacts&) const = default;
};

struct HeldOutFacts {
  /// One for each held-out patch, or none if the run does not record them.
  std::vector<PatchFacts> patches;
  std::string clusters = "patches";  ///< What the clusters are: "images", "regions" or "patches".

  bool operator==(const HeldOutFacts&) const = default;
};

}  // namespace patchscope
