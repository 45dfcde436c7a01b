#include "core/analysis/features/feature_options.h"

namespace patchscope {
namespace {

constexpr std::string_view kFeaturePrefix = "features.";

}  // namespace

bool is_variational(const Settings& values) {
  return values.text("features.encoding") == "variational";
}
bool is_rectified(const Settings& values) {
  return values.text("features.encoding") == "rectified";
}
bool is_pooled(const Settings& values) { return values.integer("features.pool") > 0; }

std::vector<Setting> feature_settings() {
  std::vector<Setting> all = {
      {.key = "features.encoding",
       .label = "Code of a patch",
       .initial = "mean",
       .choices = {"mean", "mode", "variational", "rectified"},
       .help = "The posterior mean or mode of the latents; a variational estimate of a bilinear "
               "or linear model's coefficients and scales; or the filters' responses above a "
               "threshold, which are far quicker and suit a dense grid."},
      {.key = "features.sigma",
       .label = "Assumed noise",
       .initial = 0.0,
       .high = 10,
       .help = "The σ under which the variational code is inferred. A larger one gives codes that "
               "vary more smoothly, and 0 takes the model's own.",
       .applies = is_variational},
      {.key = "features.threshold",
       .label = "Threshold",
       .initial = 1.0,
       .high = 10,
       .help = "What is taken from each rectified response, whose deviation is about 1.",
       .applies = is_rectified},
      {.key = "features.stride",
       .label = "Stride",
       .initial = 0,
       .high = 4096,
       .help = "Pixels between the patches of an image. 0 is half a patch."},
      {.key = "features.pool",
       .label = "Pool to",
       .initial = 0,
       .high = 64,
       .help = "Pool each image's grid of patches to this many cells a side. 0 pools nothing, and "
               "needs images of one size."},
      {.key = "features.pooling",
       .label = "Pool by",
       .initial = "mean",
       .choices = {"mean", "smooth", "max", "magnitude"},
       .help = "What a cell keeps. smooth is a mean whose weights fade into the next cells. "
               "magnitude, the mean absolute value, suits codes whose signs would cancel.",
       .applies = is_pooled},
      {.key = "features.scaling",
       .label = "Scaling",
       .initial = "none",
       .choices = {"none", "unit", "root"},
       .help = "unit gives each row of features a norm of 1. root first takes square roots, "
               "keeping the signs."}};
  for (Setting& setting : all) setting.section = Section::data;
  return all;
}

bool is_feature_key(std::string_view key) { return key.starts_with(kFeaturePrefix); }

FeatureOptions::FeatureOptions(const Settings& settings) {
  Settings values;
  for (const Setting& setting : feature_settings()) {
    const bool given = settings.contains(setting.key);
    values.set(setting.key, given ? checked(setting, settings.at(setting.key)) : setting.initial);
  }
  encoding = values.text("features.encoding");
  sigma = values.number("features.sigma");
  threshold = values.number("features.threshold");
  stride = values.integer("features.stride");
  pool = values.integer("features.pool");
  pooling = values.text("features.pooling");
  scaling = values.text("features.scaling");
}

Settings FeatureOptions::attributes() const {
  return Settings()
      .set("encoding", encoding)
      .set("sigma", sigma)
      .set("threshold", threshold)
      .set("stride", stride)
      .set("pool", pool)
      .set("pooling", pooling)
      .set("scaling", scaling);
}

FeatureOptions FeatureOptions::from_attributes(const Settings& attributes) {
  Settings values;
  // A stack of version 0.1 has a flag in place of the encoding.
  if (!attributes.contains("encoding"))
    values.set("features.encoding", attributes.flag("posterior_mean") ? "mean" : "mode");
  for (const auto& [name, value] : attributes.values)
    values.set(std::string(kFeaturePrefix) + name, value);
  return FeatureOptions(values);
}

}  // namespace patchscope
