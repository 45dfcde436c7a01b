#include "core/data/formats/array_evidence.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace patchscope {
namespace {

constexpr std::size_t kSampledNumbers = 8192;

/// NaN past the array's end.
double number_at(const Array& array, std::size_t index) {
  float value = NAN;
  if (index < value_count(array.shape)) {
    array.type.read(array.bytes.data() + index * array.type.bytes, 1, &value, 1, 1);
  }
  return value;
}

/// The mean of the finite values of `term`, which gets a number's index and some random bits.
double sampled_mean(const Array& array, const auto& term) {
  const auto count = static_cast<std::size_t>(value_count(array.shape));
  std::mt19937_64 bits;
  double sum = 0;
  int terms = 0;
  for (std::size_t i = 0; i < std::min(count, kSampledNumbers); ++i) {
    const std::size_t index = count > kSampledNumbers ? bits() % count : i;
    if (const double value = term(index, bits()); std::isfinite(value)) {
      sum += value;
      ++terms;
    }
  }
  return sum / std::max(terms, 1);
}

/// From the number at `index` to the one `lag` places further along; NaN if there is none.
double change(const Array& array, std::size_t index, Axis axis, std::int64_t lag) {
  if (axis.place_of(index) + lag >= axis.size) return NAN;
  return number_at(array, index + lag * axis.step) - number_at(array, index);
}

}  // namespace

std::vector<Axis> axes_of(const Array& array) {
  std::vector<Axis> axes(array.shape.size());
  std::size_t step = 1;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const std::size_t axis = array.column_major ? i : axes.size() - 1 - i;
    axes[axis] = {array.shape[axis], step};
    step *= array.shape[axis];
  }
  return axes;
}

double difference(const Array& array, Axis axis, std::int64_t lag) {
  return sampled_mean(array, [&](std::size_t index, std::uint64_t /*bits*/) {
    return std::abs(change(array, index, axis, lag));
  });
}

double roughness(const Array& array, Axis axis) {
  if (axis.size < 2) return 1;
  const double anywhere = sampled_mean(array, [&](std::size_t index, std::uint64_t bits) {
    const std::int64_t here = axis.place_of(index);
    const std::int64_t other = (here + 1 + bits % (axis.size - 1)) % axis.size;
    return std::abs(change(array, index, axis, other - here));
  });
  return anywhere > 0 ? difference(array, axis) / anywhere : 0;
}

double difference_past_end(const Array& array, Axis axis) {
  return sampled_mean(array, [&](std::size_t index, std::uint64_t /*bits*/) {
    const std::size_t last = index + (axis.size - 1 - axis.place_of(index)) * axis.step;
    return std::abs(number_at(array, last + axis.step) - number_at(array, last));
  });
}

double shared_detail(const Array& array, Axis axis, Axis detail) {
  const auto moment = [&](int first, int second) {
    return sampled_mean(array, [&](std::size_t index, std::uint64_t /*bits*/) -> double {
      if (axis.place_of(index) + 1 == axis.size) return NAN;
      return change(array, index + first * axis.step, detail, 1) *
             change(array, index + second * axis.step, detail, 1);
    });
  };
  const double product = moment(0, 0) * moment(1, 1);
  return product > 0 ? moment(0, 1) / std::sqrt(product) : 0;
}

}  // namespace patchscope
