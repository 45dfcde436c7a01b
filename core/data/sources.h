#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/data/image_file.h"

// From the paths that a user gives to the files under them. These throw InputError or Cancelled.

namespace patchscope {

struct Source {
  InputFile file;
  /// The folder or archive that it was found in, if that is one of several; otherwise empty.
  std::string root;
  std::vector<std::string> folders;  ///< Those between the path that was given and the file.
  Part part = Part::unnamed;         ///< As its name or its folder's says.
  std::string problem;               ///< Why it will be skipped, if that is known already.

  /// The first folder, or else the root. It may be empty.
  const std::string& label() const { return folders.empty() ? root : folders.front(); }
};
using Sources = std::vector<Source>;

/// Each file once, however many links lead to it, in the order of the paths and then of the names.
/// Within folders it passes over hidden files and notes. Archives are left closed.
Sources walk_paths(const Paths& paths, const Progress& progress = {});

/// Replaces each archive by its files, marks packed copies of other files, and takes the folders of
/// a split, such as "train" and "test", for parts and not for labels.
Sources open_up(Sources sources, const Progress& progress = {});

/// Both of the above.
Sources find_sources(const Paths& paths, const Progress& progress = {});

/// With links followed, where that is possible.
std::filesystem::path resolved_path(const std::filesystem::path& path);

/// The distinct names in order: by value if all are whole numbers, and otherwise by their letters.
std::vector<std::string> sorted_classes(const std::vector<std::string>& names);
/// Each name's place in `classes`.
std::vector<int> class_indices(const std::vector<std::string>& names,
                               const std::vector<std::string>& classes);

}  // namespace patchscope
