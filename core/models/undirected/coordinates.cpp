#include "core/models/undirected/coordinates.h"

#include <algorithm>
#include <cmath>

#include "core/numeric/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/undirected/coordinates.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

/// out = (values − offset) · (2 √pool + a little), whose sum it returns.
float scale_as_roots(std::span<const float> pool, std::span<const float> values, float offset,
                     std::span<float> out) {
  constexpr float kFromZero = 0.003F;
  Floats sum = splat(0);
  for (std::size_t i = 0; i < pool.size(); i += kWidth) {
    const Floats slope = hn::MulAdd(splat(2), hn::Sqrt(load_at(pool, i)), splat(kFromZero));
    store_at((load_at(values, i) - splat(offset)) * slope, out, i);
    sum = sum + load_at(out, i);
  }
  return hn::GetLane(hn::SumOfLanes(kFloats, sum));
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(scale_as_roots);

namespace {

/// A step moves a filter's log length this far, for each radian that it may turn it.
constexpr float kStretch = 0.5;

/// Writes the part of `from` that lies across the filter, scaled to the size of its entries.
void turning_part(std::span<const float> filter, std::span<const float> from, std::span<float> to) {
  const double square = std::max(dot(filter, filter), 1e-8);
  const double size = std::sqrt(square / filter.size());
  std::ranges::copy(from, to.begin());
  add_scaled(to, filter, -size * dot(from, filter) / square, size);
}

}  // namespace

void pull_gradient(Coordinates coordinates, const Matrix& array, const Matrix& gradient,
                   Matrix& pulled) {
  const int width = array.cols();
  const int columns = coordinates == Coordinates::filters ? width + 1 : width;
  if (pulled.rows() != array.rows() || pulled.cols() != columns) {
    pulled = Matrix(array.rows(), columns);
  }
  if (coordinates == Coordinates::plain || coordinates == Coordinates::positive) {
    return push_step(coordinates, array, gradient, pulled);
  }
  for (int i = 0; i < array.rows(); ++i) {
    const auto along = static_cast<float>(dot(gradient.row(i), array.row(i)));
    if (coordinates == Coordinates::filters) {
      turning_part(array.row(i), gradient.row(i), pulled.row(i).first(width));
      pulled(i, width) = kStretch * along;
    } else {
      HWY_DYNAMIC_DISPATCH(scale_as_roots)(array.row(i), gradient.row(i), along, pulled.row(i));
    }
  }
}

void push_step(Coordinates coordinates, const Matrix& array, const Matrix& step, Matrix& change) {
  const int width = array.cols();
  switch (coordinates) {
    case Coordinates::plain:
      change = step;
      break;
    case Coordinates::positive:
      std::ranges::transform(step.values(), array.values(), change.data(), std::multiplies{});
      break;
    case Coordinates::filters:
      for (int i = 0; i < array.rows(); ++i) {
        turning_part(array.row(i), step.row(i).first(width), change.row(i));
        add_scaled(change.row(i), array.row(i), kStretch * step(i, width));
      }
      break;
    case Coordinates::pools:
      for (int i = 0; i < array.rows(); ++i) {
        const float added =
            HWY_DYNAMIC_DISPATCH(scale_as_roots)(array.row(i), step.row(i), 0, change.row(i));
        add_scaled(change.row(i), array.row(i), -added);
      }
      break;
  }
}

}  // namespace patchscope
#endif
