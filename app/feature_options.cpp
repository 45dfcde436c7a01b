#include "app/feature_options.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/base/error.h"
#include "core/config/schema.h"

namespace patchscope {
namespace {

constexpr std::array kReadingKeys = {"data.layout",   "data.item_order", "data.item_width",
                                     "data.variable", "data.full_scale", "data.downscale"};

}  // namespace

void FeatureArguments::declare(Options& declared, Use use) {
  const std::array shaping = {
      declared.add("--mean", &options.posterior_mean, "Take posterior means in place of modes"),
      declared.add("--stride", &options.stride, "Pixels between patches; half a patch by default")
          .range(1, 4096),
      declared.add("--pool", &options.pool, "Pool each image's grid to this many cells a side")
          .range(1, 64),
      declared.add("--pooling", &options.pooling, "What a cell keeps")
          .choices({"mean", "max", "magnitude"})
          .show_default()};
  declare_reading(declared, &assignments);
  Option from_stack =
      use == Use::stack
          ? declared.add("--keep", &layer, "Build on this many layers of the run's stack")
          : declared.add("--layer", &layer, "Take this layer of the run's stack of RBMs");
  from_stack.range(1, 16);
  for (const Option& option : shaping) from_stack.excludes(option);
  if (use != Use::write) return;
  declared.add("--per-patch", &options.per_patch, "Write a row for each patch, not for each image")
      .excludes(from_stack)
      .excludes(shaping[2]);
}

FeatureMap FeatureArguments::map(const Run& run) const {
  FeatureMap result = feature_map(run, options, layer);
  result.settings = reading_settings(result.settings, assignments, run);
  return result;
}

void declare_reading(Options& options, std::vector<std::string>* assignments) {
  options.add("--set", assignments, fmt::format("One of {}", fmt::join(kReadingKeys, ", ")))
      .value_name("KEY=VALUE");
}

Settings reading_settings(Settings settings, const std::vector<std::string>& assignments,
                          const Run& run, const std::vector<std::string_view>& more_keys) {
  const Layer asked = assignment_layer(assignments);
  for (const auto& [key, value] : asked.values.values) {
    const Value wanted = parsed(declaration(run.model().kind(), key), value);
    if (std::ranges::count(kReadingKeys, key) + std::ranges::count(more_keys, key) > 0) {
      settings.set(key, wanted);
    } else if (!is_data_key(key) || wanted != run.settings().at(key)) {
      throw InputError(
          fmt::format("{} cannot be set here: the run was trained with {}. These can: {}.", key,
                      to_text(run.settings().at(key)), fmt::join(kReadingKeys, ", ")));
    }
  }
  return settings;
}

}  // namespace patchscope
