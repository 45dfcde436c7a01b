#pragma once

#include <span>
#include <vector>

#include "core/analysis/features/feature_options.h"
#include "core/numeric/matrix.h"

namespace patchscope {

/// What the pooling `magnitude` does first, even where nothing is pooled.
void take_magnitudes(std::span<float> codes);

/// Gathers the codes of one image's grid of patches into its features.
class PooledGrid {
 public:
  PooledGrid(const FeatureOptions& options, int rows, int columns);

  /// Takes the codes of the next patches, which come row by row. Throws InputError if the features
  /// would not fit in memory.
  void add(Matrix codes);
  /// A row for each cell, or for each patch if nothing is pooled.
  const Matrix& cells() const { return cells_; }

 private:
  void pool(std::span<const float> code);

  int cells_a_side_;
  int rows_;
  int columns_;
  bool largest_;
  bool magnitudes_;
  /// (patches along a side, cells along it): each patch's weight in each cell.
  Matrix down_, across_;
  int added_ = 0;
  Matrix cells_;
};

}  // namespace patchscope
