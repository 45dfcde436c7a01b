#pragma once

#include <string>
#include <vector>

#include "core/data/dataset.h"

namespace patchscope {

/// One way to read a file of arrays, for the user to recognise.
struct ReadingPreview {
  Settings settings;     ///< The `data.*` keys that choose it.
  std::string contents;  ///< "600 of 16 × 16, grey"
  Image picture;         ///< A square, from 0 to 1, with the first few images.
  bool current = false;  ///< The settings give this reading already.
};

/// For the first ambiguous file under the paths, or else the first array. Readings that give the
/// same images come once. Throws InputError or Cancelled.
std::vector<ReadingPreview> preview_readings(const Paths& paths, const Settings& settings, int side,
                                             const Progress& progress = {});

}  // namespace patchscope
