#include "core/models/bilinear/priors/prior.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {

// One line registers a prior: the function in its file that returns its PriorType.
#define PATCHSCOPE_PRIORS(REGISTER) \
  REGISTER(learned_contrast_type)   \
  REGISTER(mixture_lognormal_type)  \
  REGISTER(correlated_type)         \
  REGISTER(lognormal_type)          \
  REGISTER(exponential_type)        \
  REGISTER(laplace_type)

#define PATCHSCOPE_DECLARE_PRIOR(function) PriorType function();
PATCHSCOPE_PRIORS(PATCHSCOPE_DECLARE_PRIOR)

const std::vector<PriorType>& prior_types() {
#define PATCHSCOPE_LIST_PRIOR(function) function(),
  static const std::vector<PriorType> all = {PATCHSCOPE_PRIORS(PATCHSCOPE_LIST_PRIOR)};
  return all;
}

const PriorType& prior_type(std::string_view name) {
  std::vector<std::string> names;
  for (const PriorType& type : prior_types()) {
    if (type.name == name) return type;
    names.push_back(type.name);
  }
  throw InputError(
      fmt::format("The prior should be one of {}, not \"{}\".", fmt::join(names, ", "), name));
}

bool prior_has_setting(const Settings& settings, std::string_view key) {
  const std::vector<Setting>& own = prior_type(settings.text("model.prior")).settings;
  return std::ranges::find(own, key, &Setting::key) != own.end();
}

Matrix Prior::plotted_values(Matrix d) const {
  if (traits().logarithmic) log_magnitudes(d.values());
  return d;
}

std::unique_ptr<ScaleCoordinates> Prior::direct_coordinates(int size) const {
  return coordinates(std::vector<float>(size, 1));
}

}  // namespace patchscope::bilinear
