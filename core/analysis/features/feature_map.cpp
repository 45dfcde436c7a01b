#include "core/analysis/features/feature_map.h"

#include <fmt/format.h>

namespace patchscope {

Settings FeatureOptions::attributes() const {
  return Settings()
      .set("posterior_mean", posterior_mean)
      .set("stride", stride)
      .set("pool", pool)
      .set("pooling", pooling)
      .set("per_patch", per_patch);
}

FeatureOptions FeatureOptions::from_attributes(const Settings& attributes) {
  const auto size = [&](const char* key) -> int {
    return std::get<std::int64_t>(
        checked({.key = key, .initial = 0, .high = 4096}, attributes.at(key)));
  };
  return {attributes.flag("posterior_mean"), size("stride"), size("pool"),
          attributes.text("pooling"), attributes.flag("per_patch")};
}

std::string FeatureOptions::text() const {
  std::string words = posterior_mean ? "posterior mean" : "mode";
  if (stride > 0) words += fmt::format(", stride {}", stride);
  if (pool > 0) words += fmt::format(", {0} over {1} × {1} cells", pooling, pool);
  return words;
}

}  // namespace patchscope
