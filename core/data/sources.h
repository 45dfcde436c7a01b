#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/data/image_file.h"
#include "core/data/report.h"

// From the paths that a user gives to a stream of images. These throw InputError or Cancelled.

namespace patchscope {

struct Source {
  std::filesystem::path file;
  std::string label;  ///< From the folders that it lies in; may be empty.
};
using Sources = std::vector<Source>;

/// Each file once, however many links lead to it, in the order of the paths and then of the names.
/// Within folders it passes over hidden files and those that are not named like images. A file's
/// label is the first folder below its path, or the path itself if that is one of several folders.
Sources find_sources(const std::vector<std::filesystem::path>& paths,
                     const Progress& progress = {});

struct SplitSources {
  Sources train;
  Sources test;
};

/// No file is on both sides. With no `test_paths`, the test files that come with MNIST and CIFAR-10
/// are the test side. If `only` lists any files, it takes just those, in that order.
SplitSources find_split_sources(const std::vector<std::filesystem::path>& paths,
                                const std::vector<std::filesystem::path>& test_paths,
                                const Progress& progress = {},
                                const std::vector<std::filesystem::path>& only = {});

struct StreamedImage {
  Image image;  ///< In its file's own units.
  std::string label;
  std::filesystem::path file;
  int index = 0;  ///< Within its file.
  int count = 1;  ///< Of its file.
};

/// Hands over one image at a time, and reports on each file. One that cannot be read whole is
/// skipped, and it is an error if all are.
std::vector<FileReport> stream_images(const Sources& sources, const ReadOptions& options,
                                      const std::function<void(StreamedImage)>& visit,
                                      const Progress& progress = {});

/// The distinct names in order: by value if all are whole numbers, and otherwise by their letters.
std::vector<std::string> sorted_classes(const std::vector<std::string>& names);
/// Each name's place in `classes`.
std::vector<int> class_indices(const std::vector<std::string>& names,
                               const std::vector<std::string>& classes);

}  // namespace patchscope
