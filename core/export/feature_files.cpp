#include "core/export/feature_files.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "core/analysis/features/image_encoder.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/data/formats/readers.h"
#include "core/data/npy_writer.h"
#include "core/data/reading.h"
#include "core/export/table.h"

namespace patchscope {
namespace {

std::vector<std::int32_t> label_numbers(const std::vector<std::string>& labels,
                                        const std::vector<std::string>& classes) {
  std::vector<std::int32_t> numbers = class_indices(labels, classes);
  std::vector<std::int32_t> named(classes.size());
  for (std::size_t i = 0; i < classes.size(); ++i) {
    std::from_chars(classes[i].data(), classes[i].data() + classes[i].size(), named[i]);
    if (std::to_string(named[i]) != classes[i]) return numbers;
  }
  for (std::int32_t& number : numbers) number = named[number];
  return numbers;
}

/// The user named only the rows' file, so the one beside it may be replaced only if it is ours.
void require_own_labels(const std::filesystem::path& file) {
  std::error_code missing;
  if (!exists(file, missing) || is_own_integer_npy(file)) return;
  throw InputError(file.string() +
                   " would be taken for the labels of the new rows, and Patchscope did not write "
                   "it. Move it, or choose another name for the output.");
}

void require_own_sources(const std::filesystem::path& file) {
  std::string heading;
  if (!std::getline(std::ifstream(file), heading) ||
      heading.find("row,file,index,label") != std::string::npos)
    return;
  throw InputError(
      file.string() +
      " is where the sources of the new rows go, and Patchscope did not write it. Move "
      "it, or choose another name for the output.");
}

}  // namespace

WrittenFeatures write_features(const FeatureMap& map, const Paths& paths,
                               const std::filesystem::path& out, const Progress& progress) {
  const Sources sources = find_sources(paths, progress);
  WrittenFeatures written;
  std::vector<std::string> labels;
  const std::filesystem::path labels_file = npy_labels_path(out);
  written.sources_file = std::filesystem::path(out).replace_extension(".sources.csv");
  Table origins{{"row", "file", "index", "label"}};
  if (map.options.per_patch) origins.headings.emplace_back("rows");
  write_npy_in_chunks(out, [&](const AppendValues& append) {
    require_writable(labels_file);
    require_own_labels(labels_file);
    require_writable(written.sources_file);
    require_own_sources(written.sources_file);
    const auto write = [&](const Matrix& rows, const std::vector<std::string>& names) {
      append(rows.values());
      written.rows += rows.rows();
      written.columns = rows.cols();
      std::ranges::copy_if(names, std::back_inserter(labels), std::not_fn(&std::string::empty));
    };
    ImageEncoder encoder(map, write, progress);
    double next_row = 0;
    const auto encode = [&](const StreamedImage& item) {
      const double rows = encoder.add(item);
      origins.rows.push_back({next_row, item.file.string(), 1.0 * item.index, item.label});
      if (map.options.per_patch) origins.rows.back().emplace_back(rows);
      next_row += rows;
    };
    written.notes =
        stream_conforming(sources, DataOptions(map.settings), *map.preprocess, encode, progress);
    encoder.finish();
    // Before the new rows appear, so that not even a kill leaves old labels beside them.
    std::filesystem::remove(labels_file);
    std::filesystem::remove(written.sources_file);
    return std::vector{written.columns};
  });
  write_table(written.sources_file, origins);
  if (std::ssize(labels) == written.rows) {
    written.classes = sorted_classes(labels);
    written.labels_file = labels_file;
    write_npy(written.labels_file, label_numbers(labels, written.classes));
  }
  return written;
}

}  // namespace patchscope
