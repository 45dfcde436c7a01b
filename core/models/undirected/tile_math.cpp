#include "core/models/undirected/tile_math.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/undirected/tile_math.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void combine_kernel(const float* a, const Lanes& a_factor, const float* b, const Lanes& b_factor,
                    std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += kWidth) {
    const Floats first = load(a + i) * load(&a_factor[i % kLanes]);
    store(hn::MulAdd(load(b + i), load(&b_factor[i % kLanes]), first), &out[i]);
  }
}

void lane_sums_kernel(const Tile& tile, float scale, std::span<float> totals) {
  for (int i = 0; i < tile.rows(); ++i) {
    Floats sum = splat(0);
    for (int lane = 0; lane < kLanes; lane += kWidth) sum = sum + load(lanes(tile, i) + lane);
    totals[i] += scale * hn::GetLane(hn::SumOfLanes(kFloats, sum));
  }
}

void reorder_kernel(const LaneOrder& order, std::span<float> values) {
  Lanes before;
  for (std::size_t first = 0; first < values.size(); first += kLanes) {
    std::copy_n(&values[first], kLanes, before.begin());
    for (int lane = 0; lane < kLanes; lane += kWidth) {
      store(hn::GatherIndex(kFloats, before.data(), hn::LoadU(kInts, &order[lane])),
            &values[first + lane]);
    }
  }
}

void clip_kernel(std::span<float> values, float floor) {
  for (std::size_t i = 0; i < values.size(); i += kWidth) {
    store_at(hn::Max(load_at(values, i), splat(floor)), values, i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(combine_kernel);
HWY_EXPORT(lane_sums_kernel);
HWY_EXPORT(reorder_kernel);
HWY_EXPORT(clip_kernel);

void combine_lanes(const Tile& a, const Lanes& a_factor, const Tile& b, const Lanes& b_factor,
                   Tile& out) {
  HWY_DYNAMIC_DISPATCH(combine_kernel)(a.data(), a_factor, b.data(), b_factor, out.values());
}

void add_lane_sums(const Tile& tile, float scale, std::span<float> totals) {
  HWY_DYNAMIC_DISPATCH(lane_sums_kernel)(tile, scale, totals);
}

void reorder_lanes(const LaneOrder& order, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(reorder_kernel)(order, values);
}

void remove_axes(const Matrix& axes, Tile& tile, Tile& coordinates) {
  if (axes.empty()) return;
  if (coordinates.rows() != axes.rows()) coordinates = make_tile(axes.rows());
  multiply_tile(axes, lanes(tile), lanes(coordinates));
  scale(coordinates.values(), -1);
  multiply_add_tile(transpose(axes), lanes(coordinates), lanes(tile));
  scale(coordinates.values(), -1);
}

void set_lane(Tile& tile, int lane, std::span<const float> patch) {
  for (int i = 0; i < tile.rows(); ++i) tile(i, lane) = patch[i];
}

void clip_below(std::span<float> values, float floor) {
  HWY_DYNAMIC_DISPATCH(clip_kernel)(values, floor);
}

void limit_lengths(Matrix& rows, float limit) {
  for (int i = 0; i < rows.rows(); ++i) {
    const double length = norm(rows.row(i));
    if (length > limit) scale(rows.row(i), static_cast<float>(limit / length));
  }
}

double log_sum_exp(std::span<const double> values) {
  const double largest = std::ranges::max(values);
  double total = 0;
  for (const double value : values) total += std::exp(value - largest);
  return largest + std::log(total);
}

}  // namespace patchscope
#endif
