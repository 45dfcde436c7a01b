#pragma once

#include <cstdint>
#include <vector>

#include "core/numeric/tile.h"

namespace patchscope {

/// With `rough`, a product may round its factors to bfloat16, which has about three digits. That
/// serves inside a Hamiltonian trajectory, whose Metropolis test keeps the samples exact.
enum class Precision { full, rough };

/// For Energy::evaluate(), which is given no `energy` inside a trajectory.
inline Precision precision_for(const Lanes* energy) {
  return energy ? Precision::full : Precision::rough;
}

/// A matrix that multiplies many tiles. Where the CPU multiplies bfloat16 faster than float32, it
/// also keeps a copy in that type. Any thread may use it.
class TileWeights {
 public:
  TileWeights() = default;
  explicit TileWeights(Matrix values);

  const Matrix& values() const { return values_; }

  /// As multiply_tile() and multiply_add_tile().
  void multiply(const float* in, float* out, Precision precision) const;
  void multiply_add(const float* in, float* out, Precision precision) const;

 private:
  Matrix values_;
  /// Neighbours in a row, two to a word. Empty if rough products would be no faster.
  std::vector<std::uint32_t> pairs_;
};

}  // namespace patchscope
