#include "core/analysis/classifiers/kernels.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/parallel.h"
#include "core/numeric/product.h"
#include "core/numeric/tile.h"
#include "core/numeric/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/analysis/classifiers/kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void sum_minima(std::span<const float> row, const Tile& others, Lanes& sums) {
  for (int lane = 0; lane < kLanes; lane += 2 * kWidth) {
    Floats first = splat(0);
    Floats second = splat(0);
    for (int f = 0; f < others.rows(); ++f) {
      const Floats value = splat(row[f]);
      first = first + hn::Min(value, load(lanes(others, f) + lane));
      second = second + hn::Min(value, load(lanes(others, f) + lane + kWidth));
    }
    store(first, &sums[lane]);
    store(second, &sums[lane + kWidth]);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {
namespace {

HWY_EXPORT(sum_minima);

constexpr int kKernelRows = 512;

/// x ↦ Σⱼ weightⱼ min(x, knotⱼ), for one feature.
class BrokenLine {
 public:
  BrokenLine(const Matrix& vectors, int feature, std::span<const float> weights) {
    std::vector<std::pair<float, float>> sorted(vectors.rows());
    for (int j = 0; j < vectors.rows(); ++j) sorted[j] = {vectors(j, feature), weights[j]};
    std::ranges::sort(sorted);
    Piece piece;
    for (const float weight : weights) piece.slope += weight;
    pieces_.push_back(piece);
    for (const auto& [knot, weight] : sorted) {
      knots_.push_back(knot);
      piece.offset += 1.0 * weight * knot;
      piece.slope -= weight;
      pieces_.push_back(piece);
    }
  }

  double operator()(float x) const {
    // A binary search with no branch, since these would be mispredicted half the time.
    std::size_t below = 0;
    for (std::size_t span = knots_.size() + 1; span > 1; span -= span / 2) {
      below += knots_[below + span / 2 - 1] < x ? span / 2 : 0;
    }
    return pieces_[below].offset + pieces_[below].slope * x;
  }

 private:
  struct Piece {
    double offset = 0;
    double slope = 0;
  };

  std::vector<float> knots_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::vector<float> Kernel::expand(const Matrix& x, const Matrix& vectors,
                                  std::span<const float> weights, const Progress& progress) const {
  std::vector<float> sums(x.rows());
  parallel_for((x.rows() + kKernelRows - 1) / kKernelRows, [&](int block, int /*worker*/) {
    progress.check();
    const int first = block * kKernelRows;
    const Matrix values =
        gram(x.row_range(first, std::min(kKernelRows, x.rows() - first)), vectors);
    for (int r = 0; r < values.rows(); ++r) sums[first + r] = dot(values.row(r), weights);
  });
  return sums;
}

Matrix RbfKernel::gram(const Matrix& a, const Matrix& b) const {
  Matrix values = product(a, transpose(b));
  std::vector<float> exponents = row_norms(b);
  for (float& value : exponents) value *= -gamma_ * value;
  for (int r = 0; r < a.rows(); ++r) {
    const float own = -gamma_ * dot(a.row(r), a.row(r));
    const std::span<float> row = values.row(r);
    for (int j = 0; j < b.rows(); ++j) row[j] = 2 * gamma_ * row[j] + exponents[j] + own;
    exponentiate(row);
  }
  return values;
}

Matrix IntersectionKernel::gram(const Matrix& a, const Matrix& b) const {
  Matrix values(a.rows(), b.rows());
  parallel_for(tile_count(b.rows()), [&](int index, int /*worker*/) {
    Tile others = make_tile(b.cols());
    const int count = load_tile(b, index * kLanes, others);
    Lanes sums;
    for (int r = 0; r < a.rows(); ++r) {
      HWY_DYNAMIC_DISPATCH(sum_minima)(a.row(r), others, sums);
      std::copy_n(sums.begin(), count, &values(r, index * kLanes));
    }
  });
  scale(values.values(), 1 / std::sqrt(a.cols()));
  return values;
}

std::vector<float> IntersectionKernel::expand(const Matrix& x, const Matrix& vectors,
                                              std::span<const float> weights,
                                              const Progress& progress) const {
  // A cache line of features at a time, so that their tables stay in cache too.
  constexpr int kFeatures = 16;
  std::vector<double> sums(x.rows());
  for (int first = 0; first < x.cols(); first += kFeatures) {
    progress.check();
    std::vector<BrokenLine> lines;
    for (int f = first; f < std::min(first + kFeatures, x.cols()); ++f)
      lines.emplace_back(vectors, f, weights);
    parallel_for((x.rows() + kKernelRows - 1) / kKernelRows, [&](int block, int /*worker*/) {
      for (int r = block * kKernelRows; r < std::min(x.rows(), (block + 1) * kKernelRows); ++r) {
        for (int f = 0; f < std::ssize(lines); ++f) sums[r] += lines[f](x(r, first + f));
      }
    });
  }
  for (double& sum : sums) sum /= std::sqrt(x.cols());
  return {sums.begin(), sums.end()};
}

}  // namespace patchscope
#endif
