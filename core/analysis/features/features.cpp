#include "core/analysis/features/features.h"

#include <algorithm>

#include "core/analysis/features/image_encoder.h"
#include "core/base/error.h"
#include "core/data/reading.h"
#include "core/data/size_limits.h"
#include "core/data/split.h"

namespace patchscope {

ImageList list_images(const FeatureMap& map, Sources sources, const Progress& progress) {
  ImageList list{.sources = std::move(sources)};
  list.notes = stream_conforming(
      list.sources, DataOptions(map.settings), *map.preprocess,
      [&](const StreamedImage& item) {
        list.labels.push_back(item.label);
        list.contents.push_back(item.content);
      },
      progress, true);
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
  const ImageList list = list_images(
      map,
      find_split_sources(paths, {}, read_options(DataOptions(map.settings), *map.preprocess),
                         {progress.stop})
          .train,
      progress.part(0, 0.02));
  const std::int64_t count = std::ssize(list.labels);
  std::vector<int> chosen(most_images > 0 ? std::min<std::int64_t>(most_images, count) : count);
  for (int i = 0; i < std::ssize(chosen); ++i) chosen[i] = i * count / std::ssize(chosen);
  StackTraining plan = training;
  plan.scaled_rows = map.depth == 0 && map.options.scaling != "none";
  RbmStack stack = train_stack(features_of(map, list, chosen, progress.part(0.02, 0.2)), plan,
                               progress.part(0.2, 1));
  if (map.depth > 0) stack = map.stack->under(std::move(stack), map.depth);
  return {std::move(stack), static_cast<int>(chosen.size()), list.notes};
}

}  // namespace patchscope
