#pragma once

#include "core/numeric/tile.h"

namespace patchscope {

/// −log p(position), up to a constant, for a tile of particles. An energy owns scratch space, so
/// each thread needs its own.
class Energy {
 public:
  virtual ~Energy() = default;

  virtual int dimension() const = 0;

  /// `position` and `gradient` are (dimension, kLanes). `energy` is null inside a trajectory,
  /// where a gradient of about three digits is enough.
  virtual void evaluate(const Tile& position, Tile& gradient, Lanes* energy) = 0;
};

}  // namespace patchscope
