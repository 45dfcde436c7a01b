#include "core/sampling/descent.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/numeric/lane_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sampling/descent.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

/// The steepest slope where a coordinate rests on its kink.
void slopes_at_kinks(const Chains& chains, const Kinks& kinks, Tile& slopes) {
  slopes = chains.gradient;
  for (int i = kinks.first * kLanes; i < (kinks.first + kinks.count) * kLanes; i += kWidth) {
    const Floats g = load(slopes.data() + i);
    Floats slope = hn::Min(g + splat(kinks.slope), splat(0));
    if (!kinks.nonnegative) slope = slope + hn::Max(g - splat(kinks.slope), splat(0));
    const auto resting = load(chains.position.data() + i) == splat(0);
    store(hn::IfThenElse(resting, slope, g), slopes.data() + i);
  }
}

/// Stops each coordinate at its kink, unless it rests there and leaves downhill.
void stop_at_kinks(const Tile& from, const Tile& slopes, const Kinks& kinks, Tile& to) {
  for (int i = kinks.first * kLanes; i < (kinks.first + kinks.count) * kLanes; i += kWidth) {
    const Floats x = load(from.data() + i);
    const Floats side = hn::IfThenElse(x == splat(0), hn::Neg(load(slopes.data() + i)), x);
    const Floats moved = load(to.data() + i);
    store(hn::IfThenElseZero(moved * side > splat(0), moved), to.data() + i);
  }
}

/// Zeroes the entries of `change` for coordinates that stayed on their kinks.
void drop_resting(const Tile& move, const Kinks& kinks, Tile& change) {
  for (int i = kinks.first * kLanes; i < (kinks.first + kinks.count) * kLanes; i += kWidth) {
    const auto resting = load(move.data() + i) == splat(0);
    store(hn::IfThenZeroElse(resting, load(change.data() + i)), change.data() + i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(slopes_at_kinks);
HWY_EXPORT(stop_at_kinks);
HWY_EXPORT(drop_resting);

namespace {

void add_multiple(const Tile& a, const Lanes& factor, const Tile& b, Tile& out) {
  add_lane_multiples(a.data(), factor, b.data(), a.rows(), out.data());
}

/// The last few moves, and the changes of gradient that they brought.
class CurvatureMemory {
 public:
  explicit CurvatureMemory(int dimension)
      : pairs_(kPairs, Pair{make_tile(dimension), make_tile(dimension)}) {}

  void remember(const Chains& from, const Chains& to, const Kinks& kinks) {
    std::rotate(pairs_.begin(), pairs_.begin() + 1, pairs_.end());
    Pair& pair = pairs_.back();
    add_multiple(to.position, Lanes(-1), from.position, pair.move);
    add_multiple(to.gradient, Lanes(-1), from.gradient, pair.change);
    HWY_DYNAMIC_DISPATCH(drop_resting)(pair.move, kinks, pair.change);
    const Lanes curvature = lane_dots(pair.move, pair.change);
    const Lanes squares = lane_dots(pair.change, pair.change);
    for (int lane = 0; lane < kLanes; ++lane) {
      const bool convex = curvature[lane] > 1e-20F;
      pair.weight[lane] = convex ? 1 / curvature[lane] : 0;
      if (convex) scale_[lane] = curvature[lane] / squares[lane];
      // Where the energy curves downward, the last convex scale would make the search crawl.
      if (curvature[lane] < 0) scale_[lane] *= 2;
    }
  }

  /// The two-loop recursion: the inverse Hessian times `slopes`.
  void apply(const Tile& slopes, Tile& out) {
    out = slopes;
    for (int newest = kPairs - 1; newest >= 0; --newest) {
      Pair& pair = pairs_[newest];
      pair.share = lane_dots(pair.move, out);
      for (int lane = 0; lane < kLanes; ++lane) pair.share[lane] *= -pair.weight[lane];
      add_multiple(out, pair.share, pair.change, out);
    }
    scale_lanes(out.data(), out.rows(), scale_);
    for (Pair& pair : pairs_) {
      Lanes factor = lane_dots(pair.change, out);
      for (int lane = 0; lane < kLanes; ++lane) {
        factor[lane] = -pair.share[lane] - pair.weight[lane] * factor[lane];
      }
      add_multiple(out, factor, pair.move, out);
    }
  }

 private:
  static constexpr int kPairs = 6;
  struct Pair {
    Tile move;
    Tile change;
    Lanes weight{};  ///< 1 / (move · change), or 0 in a lane that ignores the pair.
    Lanes share{};
  };

  std::vector<Pair> pairs_;
  Lanes scale_{1e-3F};
};

}  // namespace

void descend(Energy& target, Chains& chains, int evaluations, float tolerance, const Kinks& kinks) {
  constexpr float kShortest = 1e-8F;
  CurvatureMemory memory(target.dimension());
  Chains trial(target.dimension());
  Tile slopes = make_tile(target.dimension());
  Tile direction = slopes;
  Lanes length(1);
  for (int i = 0; i < evaluations; ++i) {
    HWY_DYNAMIC_DISPATCH(slopes_at_kinks)(chains, kinks, slopes);
    const Lanes squares = lane_dots(slopes, slopes);
    Lanes factor;
    for (int lane = 0; lane < kLanes; ++lane) {
      const bool active = squares[lane] > tolerance * tolerance && length[lane] > kShortest;
      factor[lane] = active ? -length[lane] : 0;
    }
    if (std::ranges::all_of(factor, [](float f) { return f == 0; })) return;

    memory.apply(slopes, direction);
    add_multiple(chains.position, factor, direction, trial.position);
    HWY_DYNAMIC_DISPATCH(stop_at_kinks)(chains.position, slopes, kinks, trial.position);
    trial.refresh(target);
    Lanes rejected;
    for (int lane = 0; lane < kLanes; ++lane) {
      // Near a minimum the gradient still points the way when the energy shows only rounding.
      const float rounding = 2e-6F * std::abs(chains.energy[lane]);
      const bool lower = trial.energy[lane] <= chains.energy[lane] + rounding;
      rejected[lane] = lower ? 0 : 1;
      if (factor[lane] != 0) length[lane] = lower ? 1 : 0.25F * length[lane];
    }
    put_back(chains, trial, rejected);
    memory.remember(chains, trial, kinks);
    std::swap(chains, trial);
  }
}

}  // namespace patchscope
#endif
