#include "core/models/student/student_energy.h"

#include "core/models/undirected/tile_math.h"
#include "core/numeric/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/student/student_energy.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

/// Replaces each y by 2αy / (1 + y²), and writes log(1 + y²) to `logs` unless that is null.
void student_slopes(Tile& responses, const float* alpha, float* logs) {
  float* values = responses.data();
  for (std::size_t i = 0, size = responses.size(); i < size; i += kWidth) {
    const Floats y = load(values + i);
    const Floats spread = hn::MulAdd(y, y, splat(1));
    store(splat(2 * alpha[i / kLanes]) * y / spread, values + i);
    if (logs) store(log(spread), logs + i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(student_slopes);

StudentEnergy::StudentEnergy(const Parameters& parameters)
    : parameters_(&parameters),
      dimension_(parameters[Student::kW].cols()),
      responses_(make_tile(parameters[Student::kW].rows())),
      logs_(responses_) {}

void StudentEnergy::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  const Matrix& w = (*parameters_)[Student::kW];
  const Matrix& alpha = (*parameters_)[Student::kAlpha];
  multiply_tile(w, lanes(position), lanes(responses_));
  HWY_DYNAMIC_DISPATCH(student_slopes)(responses_, alpha.data(), energy ? logs_.data() : nullptr);
  multiply_tile(transpose(w), lanes(responses_), lanes(gradient));
  if (energy) multiply_tile(transpose(alpha), lanes(logs_), energy->data());
}

void StudentEnergy::add_gradient(const Tile& position, const Lanes& weights, Parameters& gradient) {
  if (!gradient[Student::kW].empty()) {
    scale_columns(responses_, weights);
    multiply(responses_, transpose(position), gradient[Student::kW], 1, 1);
  }
  if (!gradient[Student::kAlpha].empty()) {
    scale_columns(logs_, weights);
    add_lane_sums(logs_, 1, gradient[Student::kAlpha].values());
  }
}

}  // namespace patchscope
#endif
