#include <fmt/format.h>

#include "core/base/error.h"
#include "core/models/bilinear/directed_model.h"
#include "core/models/bilinear/learners/learners.h"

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

std::unique_ptr<Learner> start_learner(const LearnerStart& start) {
  LearnerState state(start);
  // The adapted coordinates need ΘΘᵀ to have an inverse.
  if (state.options.paper || state.parameters.c_size() < state.parameters.features()) {
    return make_paper_learner(start, std::move(state));
  }
  return make_fast_learner(start, std::move(state));
}

}  // namespace
}  // namespace patchscope::bilinear

namespace patchscope {

std::vector<Family> bilinear_families() {
  return {{"bilinear", "Bilinear", bilinear::bilinear_settings(), bilinear::load_bilinear,
           bilinear::start_learner},
          {"linear", "Linear (sparse coding)", bilinear::linear_settings(), bilinear::load_linear,
           bilinear::start_learner}};
}

}  // namespace patchscope
