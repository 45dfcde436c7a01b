#pragma once

#include <cstdint>
#include <vector>

#include "core/models/undirected/batch_tile.h"

namespace patchscope {

/// The mcRBM's inner loop, for `bench`: leapfrog steps of a batch of 128 with 100 inputs, 256
/// factors, 256 covariance units, 100 mean units and a dense P, by the code that training runs.
class McrbmLeapfrogLoop {
 public:
  /// The products with C, P and W, forward and back, for one particle.
  static constexpr double kFlopsPerStep = 4.0 * (100 * 256 + 256 * 256 + 100 * 100);

  McrbmLeapfrogLoop();

  /// One HMC transition of 20 leapfrog steps, on all threads. Returns the particle steps taken.
  std::int64_t run();

 private:
  Parameters parameters_;
  std::vector<BatchTile> tiles_;
  std::int64_t iteration_ = 0;
};

}  // namespace patchscope
