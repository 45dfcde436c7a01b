#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/analysis/features/feature_map.h"
#include "core/data/sources.h"

namespace patchscope {

struct WrittenFeatures {
  std::int64_t rows = 0;
  int columns = 0;
  /// A table of the file, and the image within it, that each row came from.
  std::filesystem::path sources_file;
  /// Empty unless every image has a label. Then each row's is in `labels_file`: the label itself
  /// if all are whole numbers, and otherwise its place in `classes`.
  std::vector<std::string> classes;
  std::filesystem::path labels_file;
  std::vector<std::string> notes;
};

/// Writes (N, F) float32 a chunk at a time, and the sources and labels beside it. Throws InputError
/// or Cancelled.
WrittenFeatures write_features(const FeatureMap& map, const Paths& paths,
                               const std::filesystem::path& out, const Progress& progress = {});

}  // namespace patchscope
