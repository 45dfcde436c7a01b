#include "core/analysis/features/features.h"

#include <algorithm>
#include <charconv>

#include "core/analysis/features/image_encoder.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/data/formats/readers.h"
#include "core/data/npy_writer.h"
#include "core/data/reading.h"
#include "core/data/size_limits.h"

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

}  // namespace

WrittenFeatures write_features(const FeatureMap& map, const Paths& paths,
                               const std::filesystem::path& out, const Progress& progress) {
  const Sources sources = find_sources(paths, progress);
  WrittenFeatures written;
  std::vector<std::string> labels;
  const std::filesystem::path labels_file = npy_labels_path(out);
  write_npy_in_chunks(out, [&](const AppendValues& append) {
    require_writable(labels_file);
    require_own_labels(labels_file);
    const auto write = [&](const Matrix& rows, const std::vector<std::string>& names) {
      append(rows.values());
      written.rows += rows.rows();
      written.columns = rows.cols();
      std::ranges::copy_if(names, std::back_inserter(labels), std::not_fn(&std::string::empty));
    };
    ImageEncoder encoder(map, write, progress);
    written.notes = stream_conforming(
        sources, DataOptions(map.settings), *map.preprocess,
        [&](const StreamedImage& item) { encoder.add(item); }, progress);
    encoder.finish();
    // Before the new rows appear, so that not even a kill leaves old labels beside them.
    std::filesystem::remove(labels_file);
    return std::vector{written.columns};
  });
  if (std::ssize(labels) == written.rows) {
    written.classes = sorted_classes(labels);
    written.labels_file = labels_file;
    write_npy(written.labels_file, label_numbers(labels, written.classes));
  }
  return written;
}

ImageList list_images(const FeatureMap& map, Sources sources, const Progress& progress) {
  ImageList list{.sources = std::move(sources)};
  list.notes = stream_conforming(
      list.sources, DataOptions(map.settings), *map.preprocess,
      [&](const StreamedImage& item) { list.labels.push_back(item.label); }, progress);
  return list;
}

void visit_images(const FeatureMap& map, const ImageList& list, std::span<const int> chosen,
                  const std::function<void(const StreamedImage&)>& visit,
                  const Progress& progress) {
  std::size_t visited = 0;
  int place = 0;
  const auto pick = [&](const StreamedImage& item) {
    if (visited == chosen.size() || chosen[visited] != place++) return;
    visit(item);
    progress.report(1.0 * ++visited / chosen.size());
  };
  stream_conforming(list.sources, DataOptions(map.settings), *map.preprocess, pick,
                    {progress.stop});
  if (visited < chosen.size()) throw InputError("The files changed while they were being read.");
}

Matrix features_of(const FeatureMap& map, const ImageList& list, std::span<const int> chosen,
                   const Progress& progress) {
  if (map.options.per_patch) throw InputError("This needs one row of features for each image.");
  Matrix features;
  int filled = 0;
  const auto keep = [&](const Matrix& rows, const std::vector<std::string>& /*labels*/) {
    if (features.empty()) {
      check_memory(1.0 * sizeof(float) * chosen.size() * rows.cols(),
                   "Without more pooling or a longer stride, the features");
      features = Matrix(chosen.size(), rows.cols());
    }
    features.set_block(filled, 0, rows);
    filled += rows.rows();
  };
  ImageEncoder encoder(map, keep, progress);
  visit_images(
      map, list, chosen, [&](const StreamedImage& item) { encoder.add(item); }, progress);
  encoder.finish();
  return features;
}

TrainedStack train_stack_on(const FeatureMap& map, const Paths& paths, int most_images,
                            const StackTraining& training, const Progress& progress) {
  check_stack_training(training, map.depth);
  const ImageList list =
      list_images(map, find_split_sources(paths, {}).train, progress.part(0, 0.02));
  const std::int64_t count = std::ssize(list.labels);
  std::vector<int> chosen(most_images > 0 ? std::min<std::int64_t>(most_images, count) : count);
  for (int i = 0; i < std::ssize(chosen); ++i) chosen[i] = i * count / std::ssize(chosen);
  RbmStack stack = train_stack(features_of(map, list, chosen, progress.part(0.02, 0.2)), training,
                               progress.part(0.2, 1));
  if (map.depth > 0) stack = map.stack->under(std::move(stack), map.depth);
  return {std::move(stack), static_cast<int>(chosen.size()), list.notes};
}

}  // namespace patchscope
