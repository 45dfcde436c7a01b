#pragma once

#include <cstdint>
#include <vector>

#include "core/data/formats/array.h"

// Neighbouring pixels are alike, and neighbouring items are not. These measure that on a fixed
// sample of an array's numbers, so the result is always the same and takes a millisecond or so.

namespace patchscope {

/// One of an array's axes, or a factor of one.
struct Axis {
  std::int64_t size = 1;
  std::size_t step = 1;  ///< In numbers.

  std::int64_t place_of(std::size_t number) const { return number / step % size; }
};

/// In the order of the array's shape.
std::vector<Axis> axes_of(const Array& array);

/// The mean absolute difference between numbers that lie `lag` places apart on an axis.
double difference(const Array& array, Axis axis, std::int64_t lag = 1);

/// The difference between neighbours over that between any two places on the axis. It is about 1
/// across unrelated items, and mostly under 0.6 within a picture.
double roughness(const Array& array, Axis axis);

/// The difference between the last number on an axis and the one that would follow it.
double difference_past_end(const Array& array, Axis axis);

/// The correlation between the fine detail, along `detail`, of neighbouring places on `axis`. It is
/// near 1 across the colours of one picture, and near 0 across different pictures.
double shared_detail(const Array& array, Axis axis, Axis detail);

}  // namespace patchscope
