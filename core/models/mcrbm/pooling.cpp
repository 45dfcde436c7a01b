#include "core/models/mcrbm/pooling.h"

#include <algorithm>
#include <numeric>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/mcrbm/pooling.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void sparse_product(const Pooling::SparseRows& weights, const Tile& in, Tile& out) {
  constexpr int kVectors = kWidth >= 8 ? kLanes / kWidth : 8;
  for (int lane = 0; lane < kLanes; lane += kVectors * kWidth) {
    for (int row = 0; row < out.rows(); ++row) {
      Floats sums[kVectors];
#pragma GCC unroll 8
      for (Floats& sum : sums) sum = splat(0);
      for (int entry = weights.starts[row]; entry < weights.starts[row + 1]; ++entry) {
        const Floats weight = splat(weights.values[entry]);
        const float* from = lanes(in, weights.columns[entry]) + lane;
#pragma GCC unroll 8
        for (int i = 0; i < kVectors; ++i) {
          sums[i] = hn::MulAdd(weight, load(from + i * kWidth), sums[i]);
        }
      }
#pragma GCC unroll 8
      for (int i = 0; i < kVectors; ++i) store(sums[i], lanes(out, row) + lane + i * kWidth);
    }
  }
}

/// Lists the entries of `dense` that are not 0. Gives up, with false, once there are over `limit`.
bool compress_rows(const Matrix& dense, std::size_t limit, Pooling::SparseRows& sparse) {
  // CompressStore writes a whole vector, and a whole row may follow the last check.
  sparse.columns.resize(limit + dense.cols() + kWidth);
  sparse.values.resize(sparse.columns.size());
  sparse.starts.assign(1, 0);
  std::size_t count = 0;
  for (int row = 0; row < dense.rows(); ++row) {
    for (int column = 0; column < dense.cols(); column += kWidth) {
      const Floats values = load_at(dense.row(row), column);
      const auto kept = values != splat(0);
      if (hn::AllFalse(kFloats, kept)) continue;
      hn::CompressStore(hn::Iota(kInts, column), hn::RebindMask(kInts, kept), kInts,
                        &sparse.columns[count]);
      count += hn::CompressStore(values, kept, kFloats, &sparse.values[count]);
    }
    if (count > limit) return false;
    sparse.starts.push_back(static_cast<int>(count));
  }
  return true;
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(sparse_product);
HWY_EXPORT(compress_rows);

namespace {

void transpose_rows(const Pooling::SparseRows& from, int columns, Pooling::SparseRows& to) {
  const int entries = from.starts.back();
  to.starts.assign(columns + 1, 0);
  to.columns.resize(from.columns.size());
  to.values.resize(from.values.size());
  for (int entry = 0; entry < entries; ++entry) ++to.starts[from.columns[entry]];
  // Each start begins at its row's end, and moves back as the row fills.
  std::partial_sum(to.starts.begin(), to.starts.end(), to.starts.begin());
  for (int row = static_cast<int>(from.starts.size()) - 2; row >= 0; --row) {
    for (int entry = from.starts[row]; entry < from.starts[row + 1]; ++entry) {
      const int place = --to.starts[from.columns[entry]];
      to.columns[place] = row;
      to.values[place] = from.values[entry];
    }
  }
}

}  // namespace

void Pooling::bind(const Matrix& pools) {
  dense_.bind(pools);
  // The sparse product is this many times slower for each entry than the dense one.
  constexpr std::size_t kSparseCost = 4;
  sparse_ = HWY_DYNAMIC_DISPATCH(compress_rows)(pools, pools.size() / kSparseCost, by_unit_);
  if (sparse_) transpose_rows(by_unit_, pools.cols(), by_factor_);
}

void Pooling::pool(const Tile& factors, Tile& units, Precision precision) {
  if (sparse_) return HWY_DYNAMIC_DISPATCH(sparse_product)(by_unit_, factors, units);
  dense_.multiply(lanes(factors), lanes(units), precision);
}

void Pooling::spread(const Tile& units, Tile& factors, Precision precision) {
  if (sparse_) return HWY_DYNAMIC_DISPATCH(sparse_product)(by_factor_, units, factors);
  dense_.multiply_transposed(lanes(units), lanes(factors), precision);
}

}  // namespace patchscope
#endif
