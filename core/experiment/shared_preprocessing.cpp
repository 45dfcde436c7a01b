#include "core/experiment/shared_preprocessing.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/data/bundled.h"
#include "core/data/dataset.h"

namespace patchscope {
namespace {

/// The other `data.*` keys say how files are read and where patches are cut, which may differ.
constexpr std::array kPreprocessingKeys = {
    "data.patch_size", "data.colour",    "data.srgb_to_linear",
    "data.log",        "data.log_floor", "data.remove_patch_mean",
    "data.normalise",  "data.centre",    "data.whitening",
    "data.components", "data.variance"};

}  // namespace

bool is_preprocessing_key(std::string_view key) {
  return std::ranges::count(kPreprocessingKeys, key) > 0;
}

Layer preprocessing_layer(const Run& lender, const std::vector<Layer>& own) {
  if (lender.preprocess->as_is || lender.truth || lender.patches->training_count == 0) {
    throw InputError(
        fmt::format("{} was not trained on images here, so it has no preprocessing.", lender.name));
  }
  Layer layer{"the preprocessing of " + lender.name};
  for (const char* key : kPreprocessingKeys) {
    const Value& lent = lender.settings().at(key);
    layer.values.set(key, lent);
    for (const Layer& asked : own) {
      if (!asked.values.contains(key)) continue;
      if (parsed(declaration(lender.model().kind(), key), asked.values.at(key)) == lent) continue;
      throw InputError(
          fmt::format("{} cannot be set: it is {} in {}.", key, to_text(lent), layer.origin));
    }
  }
  return layer;
}

Trainable new_run_preprocessed_as(const Preprocess& lender, const Settings& settings,
                                  const DataPaths& paths, const Progress& progress) {
  if (settings.text("data.source") != "files") {
    throw InputError("Only patches from files can take another run's preprocessing.");
  }
  const Paths train = or_bundled(paths.train, settings);
  return new_run(settings, paths,
                 load_dataset_whitened_as(lender, train, paths.test, settings, progress));
}

}  // namespace patchscope
