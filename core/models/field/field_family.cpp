#include <algorithm>

#include "core/data/dataset.h"
#include "core/data/pixelwise.h"
#include "core/models/field/field_learner.h"
#include "core/models/field/field_model.h"

namespace patchscope {
namespace {

/// The common settings whose defaults or meanings do not suit a model of whole images.
std::vector<Setting> crop_settings() {
  std::vector<Setting> settings;
  const auto replace = [&](const char* key, Value initial, const char* help) -> Setting& {
    Setting& setting =
        settings.emplace_back(*std::ranges::find(data_settings(), key, &Setting::key));
    setting.initial = std::move(initial);
    setting.help = help;
    return setting;
  };
  replace("data.patch_size", 48,
          "The side of the crops that the field learns from. A picture must have room for two, "
          "since one part of it is held out.")
      .high = kLongestCropSide;
  replace("data.patches", 2000, "The most training crops.");
  replace("data.held_out", 64, "The most held-out crops, which are shown beside the samples.");
  Setting& whitening = replace("data.whitening", kPixelwise,
                               "Each pixel is standardised alone, which suits any size of image.");
  whitening.choices = {kPixelwise};
  whitening.advanced = true;
  return settings;
}

Setting freeze_setting(const std::string& key, const std::string& symbol) {
  return {.key = "train.freeze_" + key,
          .label = "Freeze " + symbol,
          .initial = false,
          .help = "Hold " + symbol + " as it is while the rest learns.",
          .section = Section::learning,
          .live = true};
}

std::vector<Setting> field_settings() {
  std::vector<Setting> settings{
      {.key = "model.mean_units",
       .label = "Mean filters",
       .initial = 48,
       .low = 1,
       .high = 512,
       .logarithmic = true,
       .help = "The number of mean units at each pixel."},
      {.key = "model.size",
       .label = "Covariance filters",
       .initial = 16,
       .low = 1,
       .high = 512,
       .logarithmic = true,
       .help = "Their number. There are half as many covariance units at each pixel."},
      {.key = "model.filter_size",
       .label = "Filter size",
       .initial = 11,
       .low = 3,
       .high = 21,
       .help = "The side of a filter in pixels. It should span one element of the texture; if that "
               "is larger, see data.downscale."},
      {.key = "train.rate",
       .label = "Learning rate",
       .symbol = "η",
       .initial = 1.0,
       .low = 0.01,
       .high = 10,
       .logarithmic = true,
       .help = "Multiplies all the learning rates.",
       .section = Section::learning,
       .live = true},
      {.key = "train.langevin_steps",
       .label = "Langevin steps",
       .initial = 8,
       .low = 1,
       .high = 200,
       .logarithmic = true,
       .help = "The steps that a chain takes between two updates.",
       .section = Section::learning,
       .live = true},
      {.key = "train.chain_life",
       .label = "Life of a chain",
       .initial = 300,
       .low = 1,
       .high = 1e6,
       .logarithmic = true,
       .help = "After this many steps a chain starts again from Gaussian noise.",
       .section = Section::learning,
       .live = true,
       .advanced = true},
      {.key = "train.chains",
       .label = "Chains in a step",
       .initial = 2,
       .low = 1,
       .high = 64,
       .help = "How many chains each update averages over. Each takes one thread.",
       .section = Section::learning,
       .advanced = true},
      freeze_setting("w", "W"),
      freeze_setting("c", "C"),
      freeze_setting("p", "P")};
  std::ranges::move(crop_settings(), std::back_inserter(settings));
  return settings;
}

}  // namespace

std::vector<Family> field_families() {
  return {{field::kKind, field::kTitle, field_settings(),
           [](const Record& record) { return field::make_model(field::Parameters::from(record)); },
           field::start_learner}};
}

}  // namespace patchscope
