#include <fmt/format.h>

#include "core/base/error.h"
#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/learners.h"

namespace patchscope::bilinear {
namespace {

ModelPtr load_bilinear(const Record& record) { return make_bilinear_model(from_record(record)); }

ModelPtr load_linear(const Record& record) {
  const Matrix& phi = record.matrix("Phi");
  if (phi.empty() || phi.cols() > kLargestSize) {
    throw InputError(fmt::format("Phi should have from 1 to {} columns.", kLargestSize));
  }
  return make_linear_model(linear_parameters(phi, read_sigma(record)));
}

Parameters first_parameters(const LearnerStart& start, const Options& options) {
  if (!start.model) return initial_parameters(options, *start.data, start.seed);
  Parameters parameters = dynamic_cast<const DirectedModel&>(*start.model).parameters();
  if (parameters.prior.omega.empty()) {
    parameters.prior.omega = Matrix::identity(parameters.d_size(), parameters.d_size());
  }
  apply_options({.sigma = options.sigma}, options, parameters);
  return parameters;
}

std::unique_ptr<Learner> start_bilinear(const LearnerStart& start) {
  const Options options = Options::bilinear(start.settings);
  Parameters parameters = first_parameters(start, options);
  // The adapted coordinates need ΘΘᵀ to have an inverse.
  if (options.paper || parameters.c_size() < parameters.features()) {
    return make_paper_learner(start, std::move(parameters));
  }
  return make_fast_learner(start, {Options::bilinear, make_bilinear_model}, std::move(parameters));
}

std::unique_ptr<Learner> start_linear(const LearnerStart& start) {
  return make_fast_learner(start, {Options::linear, make_linear_model},
                           first_parameters(start, Options::linear(start.settings)));
}

}  // namespace

Family bilinear_family() {
  return {"bilinear", "Bilinear", bilinear_settings(), load_bilinear, start_bilinear};
}

Family linear_family() {
  return {"linear", "Linear (sparse coding)", linear_settings(), load_linear, start_linear};
}

}  // namespace patchscope::bilinear
