#include "core/analysis/features/pooled_grid.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/data/size_limits.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Cells overlap by a patch where the grid does not divide evenly, so that they lie symmetrically
/// and none is empty.
float box_weight(std::int64_t patch, int patches, std::int64_t cell, int cells) {
  return patch >= cell * patches / cells && patch * cells < (cell + 1) * patches ? 1 : 0;
}

/// Falls from the cell's centre to 0 at its neighbours' centres, or one patch away if that is
/// further.
float tent_weight(int patch, int patches, int cell, int cells) {
  const double width = 1.0 * patches / cells;
  return std::max(0.0, 1 - std::abs(patch + 0.5 - (cell + 0.5) * width) / std::max(1.0, width));
}

/// (patches, cells), with columns that sum to 1.
Matrix cell_weights(int patches, int cells, bool smooth) {
  Matrix weights(patches, cells);
  for (int cell = 0; cell < cells; ++cell) {
    float total = 0;
    for (int patch = 0; patch < patches; ++patch) {
      total += weights(patch, cell) = smooth ? tent_weight(patch, patches, cell, cells)
                                             : box_weight(patch, patches, cell, cells);
    }
    for (int patch = 0; patch < patches; ++patch) weights(patch, cell) /= total;
  }
  return weights;
}

}  // namespace

void take_magnitudes(std::span<float> codes) {
  for (float& value : codes) value = std::abs(value);
}

PooledGrid::PooledGrid(const FeatureOptions& options, int rows, int columns)
    : cells_a_side_(options.pool),
      rows_(rows),
      columns_(columns),
      largest_(options.pooling == "max"),
      magnitudes_(options.pooling == "magnitude"),
      down_(cell_weights(rows, options.pool, options.pooling == "smooth")),
      across_(cell_weights(columns, options.pool, options.pooling == "smooth")) {}

void PooledGrid::add(Matrix codes) {
  if (added_ == 0) {
    const double count =
        cells_a_side_ > 0 ? 1.0 * cells_a_side_ * cells_a_side_ : 1.0 * rows_ * columns_;
    check_memory(8 * sizeof(float) * count * codes.cols(),
                 "One image's features, with their copies,");
    cells_ = Matrix(count, codes.cols(), largest_ ? std::numeric_limits<float>::lowest() : 0);
  }
  if (magnitudes_) take_magnitudes(codes.values());
  for (int r = 0; r < codes.rows(); ++r, ++added_) {
    if (cells_a_side_ > 0) {
      pool(codes.row(r));
    } else {
      std::ranges::copy(codes.row(r), cells_.row(added_).begin());
    }
  }
}

void PooledGrid::pool(std::span<const float> code) {
  const std::span<const float> down = down_.row(added_ / columns_);
  const std::span<const float> across = across_.row(added_ % columns_);
  for (int y = 0; y < cells_a_side_; ++y) {
    for (int x = 0; down[y] > 0 && x < cells_a_side_; ++x) {
      if (across[x] == 0) continue;
      const std::span<float> cell = cells_.row(y * cells_a_side_ + x);
      if (largest_) {
        std::ranges::transform(cell, code, cell.begin(), std::ranges::max);
      } else {
        add_scaled(cell, code, down[y] * across[x]);
      }
    }
  }
}

}  // namespace patchscope
