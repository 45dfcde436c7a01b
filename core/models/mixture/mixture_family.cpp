#include "core/models/mixture/mixture_family.h"

#include "core/models/mixture/mixture_learner.h"
#include "core/models/mixture/mixture_model.h"

namespace patchscope {
namespace {

Setting scales_setting() {
  return {.key = "model.scales",
          .label = "Scales",
          .symbol = "S",
          .initial = 24,
          .low = 1,
          .high = 128,
          .help = "How many contrasts each covariance is mixed over."};
}

Setting components_setting() {
  return {.key = "model.size",
          .label = "Components",
          .symbol = "K",
          .initial = 8,
          .low = 1,
          .high = 256,
          .logarithmic = true,
          .help = "How many scale mixtures are mixed, each with a covariance of its own."};
}

constexpr char kGaussian[] = "gaussian";
constexpr char kGsm[] = "gsm";
constexpr char kMogsm[] = "mogsm";

template <const char* kKind>
Family mixture_family(std::string title, std::vector<Setting> settings) {
  return {kKind, std::move(title), std::move(settings),
          [](const Record& record) -> ModelPtr { return MixtureModel::load(kKind, record); },
          [](const LearnerStart& start) { return start_mixture_learner(kKind, start); }};
}

}  // namespace

Family gaussian_family() { return mixture_family<kGaussian>("Gaussian", {}); }

Family gsm_family() { return mixture_family<kGsm>("Gaussian scale mixture", {scales_setting()}); }

Family mogsm_family() {
  return mixture_family<kMogsm>("Mixture of Gaussian scale mixtures",
                                {components_setting(), scales_setting()});
}

}  // namespace patchscope
