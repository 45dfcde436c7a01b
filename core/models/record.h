#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/settings.h"
#include "core/numeric/matrix.h"

namespace patchscope {

/// Named arrays and attributes: a model's parameters or a learner's state, as one group of the
/// run file holds them.
struct Record {
  Settings attributes;
  std::map<std::string, Matrix> matrices;
  std::map<std::string, std::vector<float>> vectors;
  /// The axes of those matrices that stand for an array of three or more. Such a matrix has a row
  /// for each index of the first axis.
  std::map<std::string, std::vector<int>> shapes;

  static constexpr int kAny = -1;

  /// Records come from users' files, so these throw InputError if the array is missing, has
  /// another shape or holds a value that is not finite.
  const Matrix& matrix(const std::string& name, int rows = kAny, int cols = kAny) const;
  const std::vector<float>& vector(const std::string& name, int size = kAny) const;

  /// An attribute that must lie in [low, high].
  float number(const std::string& name, double low, double high) const;

  bool operator==(const Record&) const = default;
};

}  // namespace patchscope
