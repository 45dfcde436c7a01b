#include "core/models/bilinear/inference/annealing_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/models/bilinear/inference/centred_bridge.h"
#include "core/models/bilinear/inference/collapsed_bridge.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// The multiplications of a collapsed gradient in double precision. The first, at about L = M = 10,
/// costs little, and the second, at about 36, a tenth of a second for each patch.
constexpr double kSlightExactWork = 3500;
constexpr double kMostExactWork = 150'000;
/// The same in float32: about M = 600 for L = 100.
constexpr double kMostTunedWork = 5e7;
/// Up to the first conditioning the adapted coordinates are nearly isotropic. Learned models stay
/// below the second, beyond which float32 cannot factorise the covariance of x given d either.
constexpr double kBenignConditioning = 4;
constexpr double kSevereConditioning = 1000;

/// The product of Φ's and Θ's mean squared singular value and mean squared reciprocal one: 1 for
/// orthogonal matrices.
double conditioning(const AdaptedFrame& frame) {
  const BasisFrame& basis = frame.basis;
  const double rank = std::min(basis.phi.rows(), basis.phi.cols());
  const std::vector<float>& spread = frame.coupling.spread;
  return basis.power * dot(basis.unmix.values(), basis.unmix.values()) / (rank * rank) *
         dot(spread, spread) / std::ssize(spread);
}

double collapsed_work(const Parameters& parameters) {
  const double inputs = parameters.inputs();
  const double features = parameters.features();
  return inputs * (features * (features + 2 * inputs) + inputs * inputs / 6);
}

/// An amplitude that can change sign gives the posterior a mode on either side.
bool has_positive_amplitudes(const Parameters& parameters) {
  return !parameters.prior->traits().is_signed && std::ranges::min(parameters.psi.values()) >= 0;
}

/// Whether and how to integrate c out. `frame` is null if Φ or ΘΘᵀ is singular.
std::optional<GivenScales::Arithmetic> choose_collapse(const Parameters& parameters,
                                                       const AdaptedFrame* frame, double effort) {
  using enum GivenScales::Arithmetic;
  // A quick look must stay quick.
  if (effort <= 1) return std::nullopt;
  const double stiffness = frame ? conditioning(*frame) : INFINITY;
  const bool overcomplete = parameters.features() > parameters.inputs();
  const double work = collapsed_work(parameters);
  if (work <= kSlightExactWork && (overcomplete || stiffness > kBenignConditioning)) return exact;
  if (stiffness > kSevereConditioning && work <= kMostExactWork) return exact;
  // Under a signed Ψ, the posterior has so many modes that a long, cheap path does better.
  const bool in_reach = has_positive_amplitudes(parameters) || parameters.prior->traits().is_signed;
  const bool affordable = stiffness <= kSevereConditioning && work <= kMostTunedWork;
  if (overcomplete && in_reach && affordable) return tuned;
  return std::nullopt;
}

}  // namespace

AnnealingPlan::AnnealingPlan(const Parameters& parameters, double effort, Coordinates coordinates)
    : parameters_(parameters), source_(parameters, coordinates) {
  using enum GivenScales::Arithmetic;
  const AdaptedFrame* frame = source_.adapted();
  if (coordinates == Coordinates::best) collapsed_ = choose_collapse(parameters, frame, effort);
  centred_ = frame && has_positive_amplitudes(parameters) &&
             (collapsed_ ? collapsed_ == tuned : frame->basis.missing() == 0);

  // For an effort of 1.
  if (collapsed_ == exact) {
    path_ = {.temperatures = 64, .leapfrog_steps = 3};
  } else if (collapsed_ == tuned) {
    path_ = {.temperatures = 15, .leapfrog_steps = 4, .power = 3};
  } else {
    path_ = {.temperatures = centred_ ? 30 : 150, .leapfrog_steps = source_.leapfrog_steps()};
  }
  if (centred_) path_.power = 1;
  constexpr int kFewestTemperatures = 10;
  path_.temperatures = std::max<int>(kFewestTemperatures, path_.temperatures * effort);
}

std::unique_ptr<PatchBridge> AnnealingPlan::make() const {
  if (collapsed_) {
    auto bridge = std::make_unique<CollapsedBridge>(parameters_, *collapsed_);
    if (!centred_) return bridge;
    const double normaliser = bridge->scales().log_normaliser().value();
    return std::make_unique<CentredBridge>(std::move(bridge), nullptr, normaliser);
  }
  if (!centred_) return source_.make();
  const AdaptedFrame& frame = *source_.adapted();
  return std::make_unique<CentredBridge>(source_.make(), &frame.base.value(),
                                         frame.scales->log_normaliser().value());
}

std::string AnnealingPlan::method() const {
  return fmt::format("Hamiltonian annealing of {}{}, {} temperatures of {} leapfrog steps",
                     collapsed_ ? "d alone" : "the latents",
                     centred_ ? " from a fitted Gaussian" : "", path_.temperatures,
                     path_.leapfrog_steps);
}

}  // namespace patchscope::bilinear
