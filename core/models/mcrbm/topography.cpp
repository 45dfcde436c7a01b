#include "core/models/mcrbm/topography.h"

#include <algorithm>
#include <cmath>

#include "core/models/undirected/tile_math.h"
#include "core/numeric/vector_math.h"

namespace patchscope {

Matrix identity_pools(int factors, int units) {
  Matrix pools(units, factors);
  const int most = std::max(factors, units);
  for (int i = 0; i < most; ++i) pools(i * units / most, i * factors / most) = 1;
  normalise_pools(pools, pools);
  return pools;
}

Matrix topographic_pools(int rows, int columns, int window, int stride) {
  const int across = (columns + stride - 1) / stride;
  const int down = (rows + stride - 1) / stride;
  Matrix pools(down * across, rows * columns);
  for (int unit = 0; unit < pools.rows(); ++unit) {
    for (int i = 0; i < window * window; ++i) {
      const int row = (unit / across * stride + i / window) % rows;
      const int column = (unit % across * stride + i % window) % columns;
      pools(unit, row * columns + column) = 1;
    }
  }
  normalise_pools(pools, pools);
  return pools;
}

int squarest_sheet(int factors) {
  int columns = static_cast<int>(std::ceil(std::sqrt(factors)));
  while (factors % columns != 0) ++columns;
  return columns;
}

void normalise_pools(Matrix& pools, const Matrix& fallback) {
  const std::vector<float> ones(pools.cols(), 1);
  for (int unit = 0; unit < pools.rows(); ++unit) {
    const std::span<float> pool = pools.row(unit);
    clip_below(pool, 0);
    const double total = dot(pool, ones);
    if (total > 1e-20) {
      scale(pool, static_cast<float>(1 / total));
    } else {
      std::ranges::copy(fallback.row(unit), pool.begin());
    }
  }
}

}  // namespace patchscope
