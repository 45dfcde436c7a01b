#include "core/models/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"

namespace patchscope {
namespace {

bool fits(std::size_t actual, int expected) {
  return expected == Record::kAny || actual == static_cast<std::size_t>(expected);
}

std::string extent(int size) { return size == Record::kAny ? "any" : std::to_string(size); }

void require_finite(const std::string& name, std::span<const float> values) {
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw InputError(fmt::format("{} holds NaN or infinite values.", name));
  }
}

}  // namespace

const Matrix& Record::matrix(const std::string& name, int rows, int cols) const {
  const auto found = matrices.find(name);
  if (found == matrices.end()) throw InputError(fmt::format("The matrix {} is missing.", name));
  const Matrix& m = found->second;
  if (!fits(m.rows(), rows) || !fits(m.cols(), cols)) {
    throw InputError(fmt::format("{} has the shape ({}, {}), but should have ({}, {}).", name,
                                 m.rows(), m.cols(), extent(rows), extent(cols)));
  }
  require_finite(name, m.values());
  return m;
}

const std::vector<float>& Record::vector(const std::string& name, int size) const {
  const auto found = vectors.find(name);
  if (found == vectors.end()) throw InputError(fmt::format("The vector {} is missing.", name));
  if (!fits(found->second.size(), size)) {
    throw InputError(
        fmt::format("{} has {} entries, but should have {}.", name, found->second.size(), size));
  }
  require_finite(name, found->second);
  return found->second;
}

float Record::number(const std::string& name, double low, double high) const {
  const double value = attributes.number(name);
  if (value >= low && value <= high) return static_cast<float>(value);
  throw InputError(
      fmt::format("The model's {} should be from {} to {}, not {}.", name, low, high, value));
}

}  // namespace patchscope
