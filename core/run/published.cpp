#include "core/run/published.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/data/options.h"

namespace patchscope {
namespace {

struct PublishedFigure {
  const char* model;
  double nats;
};

/// From Uria, Murray and Larochelle (2014), and the table of De Cao, Aziz and Titov (2019).
constexpr std::array<PublishedFigure, 4> kBsds300 = {
    {{"Mixture of 200 Gaussians", 152.8}, {"MAF", 155.7}, {"FFJORD", 157.4}, {"TAN", 159.8}}};
constexpr int kBsds300TestImages = 100;

bool follows_bsds300_protocol(const Run& run) {
  const Preprocess& steps = *run.preprocess;
  const DataOptions options(run.settings());
  return steps.shape == PatchShape{8, 8, 1} && steps.dimension() == 63 && steps.remove_patch_mean &&
         !steps.log && !steps.srgb_to_linear && steps.patch_norm == 0 && options.dequantise &&
         options.keep_flat && options.downscale == 1;
}

bool is_tested_on_bsds300(const Run& run) {
  std::set<int> images;
  for (const PatchFacts& patch : run.patches->facts.patches) images.insert(patch.cluster);
  const auto has = [&](const char* stem) {
    return std::ranges::any_of(run.patches->files, [&](const DataFile& file) {
      return std::filesystem::path(file.path).stem() == stem;
    });
  };
  return images.size() == kBsds300TestImages && has("3096") && has("101085");
}

}  // namespace

std::vector<Baseline> published_lines(const Run& run) {
  if (!follows_bsds300_protocol(run) || !is_tested_on_bsds300(run)) return {};
  // With no tone curve and no dropped component, every patch has the same term.
  const double to_pixels = run.patches->facts.patches.front().pixel_term;
  std::vector<Baseline> lines;
  lines.reserve(kBsds300.size());
  for (const auto& [model, nats] : kBsds300) {
    lines.push_back({"published", fmt::format("{}, published: {:.1f} in pixels", model, nats),
                     nats - to_pixels});
  }
  return lines;
}

}  // namespace patchscope
