#pragma once

#include <span>

#include "core/analysis/features/feature_map.h"
#include "core/data/dataset.h"
#include "core/data/image_stream.h"

// The features of whole files and folders. These throw InputError or Cancelled.

namespace patchscope {

/// What a first, quick pass over some files finds.
struct ImageList {
  Sources sources;
  std::vector<std::string> labels;      ///< One for each image, in order; empty where it has none.
  std::vector<std::uint64_t> contents;  ///< The content_key() of each.
  std::vector<std::string> notes;
};
ImageList list_images(const FeatureMap& map, Sources sources, const Progress& progress = {});

/// Visits the images whose places in the list are `chosen`, which is sorted.
void visit_images(const FeatureMap& map, const ImageList& list, std::span<const int> chosen,
                  const std::function<void(const StreamedImage&)>& visit,
                  const Progress& progress = {});

/// One row for each chosen image.
Matrix features_of(const FeatureMap& map, const ImageList& list, std::span<const int> chosen,
                   const Progress& progress = {});

struct TrainedStack {
  RbmStack stack;
  int images = 0;
  std::vector<std::string> notes;
};
/// On the features of at most `most_images` of the images, evenly spread; 0 takes them all. Files
/// named as test data are left out. The layers that the map uses stay, at the bottom.
TrainedStack train_stack_on(const FeatureMap& map, const Paths& paths, int most_images,
                            const StackTraining& training, const Progress& progress = {});

}  // namespace patchscope
