#pragma once

#include <string>
#include <vector>

#include "core/data/sources.h"

namespace patchscope {

struct SplitSources {
  Sources train;
  Sources test;
  std::vector<std::string> notes;  ///< On what is on neither side.
};

/// No file is on both sides, unless it has arrays for both. With no `test_paths`, the test side is
/// what the names mark as test data, or else as validation data. If `only` lists any files, it
/// takes just those, in that order. It reports the progress of unpacking archives, and throws
/// InputError or Cancelled.
SplitSources find_split_sources(const Paths& paths, const Paths& test_paths,
                                const ReadOptions& options, const Progress& progress = {},
                                const Paths& only = {});

}  // namespace patchscope
