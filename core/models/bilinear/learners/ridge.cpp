#include "core/models/bilinear/learners/ridge.h"

#include <algorithm>

#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// Pulls each correlation toward 0, relative to the rate. The ridge is so flat that noise alone
/// would otherwise carry ΘΘᵀ toward a singular matrix.
constexpr float kCouplingDecay = 0.1F;
/// Amplitudes that correlate less than this are not yet a group.
constexpr float kLeastGroupCorrelation = 0.1F;

}  // namespace

Matrix ridge_rates(const AdaptedFrame& frame) {
  Matrix rates = amplitude_correlations(frame.coupling.psi.values(), *frame.prior);
  std::vector<float> reciprocals(rates.rows());
  for (int m = 0; m < rates.rows(); ++m) {
    rates(m, m) = 0;
    float closest = kLeastGroupCorrelation;
    for (float& value : rates.row(m)) {
      closest = std::max(closest, value);
      value *= std::max(value, 0.F);
    }
    reciprocals[m] = 1 / closest;
  }
  scale_rows(rates, reciprocals);
  scale_columns(rates, reciprocals);
  return rates;
}

RelativeChange ridge_step(const RelativeChange& gradients, const Matrix& pair_rates,
                          const AdaptedFrame& frame, float rate, Adam& adam) {
  Matrix magnitudes = frame.coupling.psi.values();
  for (float& value : magnitudes.values()) value = std::abs(value);
  const std::vector<float> amplitudes = row_means(magnitudes);
  std::vector<float> reciprocals = amplitudes;
  for (float& value : reciprocals) value = -1 / value;
  // The change of Φ that undoes a change of f = a / amplitude. This map is its own transpose.
  const auto undoing = [&](Matrix change) {
    scale_rows(change, amplitudes);
    scale_columns(change, reciprocals);
    return change;
  };

  Matrix step = undoing(gradients.phi);
  add_scaled(step.values(), gradients.theta.values());
  adam.to_step(step.values(), rate);
  multiply_values(step.values(), pair_rates.values());
  add_scaled(step.values(), frame.coupling.correlations.values(), -rate * kCouplingDecay);
  for (int m = 0; m < step.rows(); ++m) step(m, m) = 0;
  return {undoing(step), step};
}

}  // namespace patchscope::bilinear
