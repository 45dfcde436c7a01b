#pragma once

#include <QTemporaryDir>
#include <filesystem>
#include <functional>
#include <string>

#include "core/data/image.h"

namespace patchscope::test {

/// A folder that goes away with the test.
class Folder {
 public:
  std::filesystem::path path() const { return directory_.path().toStdString(); }
  /// Makes the folders above the file.
  std::filesystem::path operator/(const std::string& name) const;

 private:
  QTemporaryDir directory_;
};

/// Grey, from 0 to 1 in steps of 1/255: overlapping discs of many sizes, and a little noise.
Image dead_leaves(int height, int width, int seed);

/// What the InputError said, or nothing if there was none.
QString refusal(const std::function<void()>& action);

}  // namespace patchscope::test
