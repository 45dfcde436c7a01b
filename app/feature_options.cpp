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

std::vector<std::string> choices_of(const std::string& key) {
  const std::vector<Setting> settings = feature_settings();
  return std::ranges::find(settings, key, &Setting::key)->choices;
}

}  // namespace

void FeatureArguments::declare(Options& declared, Use use) {
  Option mean = declared.add("--mean", &mean_,
                             "Take posterior means: the default, unless the run's settings differ");
  Option mode = declared.add("--mode", &mode_, "Take posterior modes").excludes(mean);
  Option variational =
      declared.add("--variational", &variational_, "Take a variational estimate of a and d");
  variational.excludes(mean).excludes(mode);
  const Option pool =
      declared.add("--pool", &pool_, "Pool each image's grid to this many cells a side, or 0")
          .range(0, 64);
  const std::array shaping = {
      mean,
      mode,
      variational,
      pool,
      declared.add("--rectified", &rectified_, "Take the filters' responses above a threshold")
          .excludes(mean)
          .excludes(mode)
          .excludes(variational),
      declared.add("--sigma", &sigma_, "The noise that the variational code assumes").range(0, 10),
      declared.add("--threshold", &threshold_, "For rectified responses").range(0, 10),
      declared.add("--stride", &stride_, "Pixels between patches").range(1, 4096),
      declared.add("--pooling", &pooling_, "What a cell keeps")
          .choices(choices_of("features.pooling")),
      declared.add("--scaling", &scaling_, "Give each row a norm of 1, perhaps after square roots")
          .choices(choices_of("features.scaling"))};
  declare_reading(declared, &assignments_);
  Option from_stack =
      use == Use::stack
          ? declared.add("--keep", &layer_, "Build on this many layers of the run's stack")
          : declared.add("--layer", &layer_, "Take this layer of the run's stack of RBMs");
  from_stack.range(1, 16);
  for (const Option& option : shaping) from_stack.excludes(option);
  if (use != Use::write) return;
  declared.add("--per-patch", &per_patch_, "Write a row for each patch, not for each image")
      .excludes(from_stack)
      .excludes(pool);
}

FeatureMap FeatureArguments::map(const Run& run) const {
  FeatureOptions options(run.settings());
  if (mean_) options.encoding = "mean";
  if (mode_) options.encoding = "mode";
  if (variational_) options.encoding = "variational";
  if (rectified_) options.encoding = "rectified";
  if (sigma_ >= 0) {
    if (options.encoding != "variational") throw InputError("--sigma needs --variational.");
    options.sigma = sigma_;
  }
  if (threshold_ >= 0) {
    if (options.encoding != "rectified") throw InputError("--threshold needs --rectified.");
    options.threshold = threshold_;
  }
  if (stride_ >= 0) options.stride = stride_;
  if (pool_ >= 0) options.pool = pool_;
  if (!pooling_.empty()) options.pooling = pooling_;
  if (!scaling_.empty()) options.scaling = scaling_;
  options.per_patch = per_patch_;
  FeatureMap result = feature_map(run, options, layer_);
  result.settings = reading_settings(result.settings, assignments_, run);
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
