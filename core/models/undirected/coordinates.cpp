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

/// out = (values − offset) · (2 √pool + kFromZero). Returns the sum of `out`.
float scale_as_roots(std::span<const float> pool, std::span<const float> values, float offset,
                     std::span<float> out) {
  constexpr float kFromZero = 0.003F;  // Lets an entry leave 0.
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

/// The learning rate of a filter's log length, relative to that of its direction in radians.
constexpr float kLengthRate = 0.5;

/// Writes the part of `from` that is orthogonal to the filter, times the filter's RMS entry.
void orthogonal_part(std::span<const float> filter, std::span<const float> from,
                     std::span<float> to) {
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
      orthogonal_part(array.row(i), gradient.row(i), pulled.row(i).first(width));
      pulled(i, width) = kLengthRate * along;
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
        orthogonal_part(array.row(i), step.row(i).first(width), change.row(i));
        add_scaled(change.row(i), array.row(i), kLengthRate * step(i, width));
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
