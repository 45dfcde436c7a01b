#pragma once

#include <vector>

#include "core/numeric/borrowed_weights.h"

namespace patchscope {

/// Products of a tile with the pooling matrix P. They skip the zeros when P is mostly zeros, as a
/// masked P always is.
class Pooling {
 public:
  /// `pools` is Pᵀ, (N, F), and must outlive its use here. Call this again when it changes.
  void bind(const Matrix& pools);

  /// units = Pᵀ factors.
  void pool(const Tile& factors, Tile& units, Precision precision);
  /// factors = P units.
  void spread(const Tile& units, Tile& factors, Precision precision);

  /// Compressed rows: row i holds the entries from starts[i] up to starts[i + 1].
  struct SparseRows {
    std::vector<int> starts;
    std::vector<int> columns;
    std::vector<float> values;
  };

 private:
  BorrowedWeights dense_;
  bool sparse_ = false;
  SparseRows by_unit_;
  SparseRows by_factor_;
};

}  // namespace patchscope
