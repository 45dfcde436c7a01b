#include "core/models/family.h"
#include "core/models/mixture/mixture_learner.h"

namespace patchscope {
namespace {

constexpr MixtureVariant kGaussian{"gaussian", "Gaussian", false, false};
constexpr MixtureVariant kGsm{"gsm", "Gaussian scale mixture", true, false};
constexpr MixtureVariant kMogsm{"mogsm", "Mixture of Gaussian scale mixtures", true, true};

template <const MixtureVariant& kVariant>
Family mixture_family() {
  std::vector<Setting> settings;
  if (kVariant.has_components) {
    settings.push_back({.key = "model.size",
                        .label = "Components",
                        .symbol = "K",
                        .initial = 8,
                        .low = 1,
                        .high = 256,
                        .logarithmic = true,
                        .help = "The number of scale mixtures, each with its own covariance."});
  }
  if (kVariant.has_scales) {
    settings.push_back({.key = "model.scales",
                        .label = "Scales",
                        .symbol = "S",
                        .initial = 24,
                        .low = 1,
                        .high = 128,
                        .help = "The number of scales, or contrasts, for each covariance."});
  }
  return {kVariant.kind, kVariant.title, std::move(settings),
          [](const Record& record) -> ModelPtr { return MixtureModel::load(kVariant, record); },
          [](const LearnerStart& start) { return start_mixture_learner(kVariant, start); }};
}

}  // namespace

std::vector<Family> mixture_families() {
  return {mixture_family<kGaussian>(), mixture_family<kGsm>(), mixture_family<kMogsm>()};
}

}  // namespace patchscope
