#pragma once

#include "core/models/field/parameters.h"
#include "core/models/image_model.h"

namespace patchscope::field {

/// A field's inner loop, for `bench`: Langevin steps on grey tori of 64 × 64, with 48 mean filters,
/// 16 covariance filters and 8 pools of 11 × 11, by the code that training runs.
class LangevinLoop {
 public:
  /// The products with W, C and P, forward and back, for one pixel.
  static constexpr double kFlopsPerStep = 4.0 * (64 * 11 * 11 + 8 * 16);

  LangevinLoop();

  /// Ten steps of one chain for each thread. Returns the pixel steps taken.
  std::int64_t run();

 private:
  Parameters parameters_;
  std::vector<ImageChain> chains_;
};

}  // namespace patchscope::field
