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

}  // namespace

AnnealingPlan::AnnealingPlan(const Parameters& parameters, double effort, Coordinates coordinates)
    : parameters_(parameters),
      source_(parameters, coordinates),
      route_(coordinates == Coordinates::best ? choose_route(effort) : Route::from_prior) {
  // For an effort of 1.
  switch (route_) {
    case Route::from_prior:
      path_ = {.temperatures = 150, .leapfrog_steps = source_.leapfrog_steps()};
      break;
    case Route::centred:
      path_ = {.temperatures = 30, .leapfrog_steps = 5, .power = 1};
      break;
    case Route::collapsed_exact:
      path_ = {.temperatures = 64, .leapfrog_steps = 3};
      break;
    case Route::collapsed_tuned:
      path_ = {.temperatures = 15, .leapfrog_steps = 4, .power = 3};
      break;
  }
  constexpr int kFewestTemperatures = 10;
  path_.temperatures = std::max<int>(kFewestTemperatures, path_.temperatures * effort);
}

AnnealingPlan::Route AnnealingPlan::choose_route(double effort) const {
  const AdaptedFrame* frame = source_.adapted();
  const double stiffness = frame ? conditioning(*frame) : INFINITY;
  const bool overcomplete = parameters_.features() > parameters_.inputs();
  const double work = collapsed_work(parameters_);
  if (work <= kSlightExactWork && (overcomplete || stiffness > kBenignConditioning)) {
    return Route::collapsed_exact;
  }
  // A quick look must stay quick.
  if (effort > 1 && stiffness > kSevereConditioning && work <= kMostExactWork) {
    return Route::collapsed_exact;
  }
  if (effort > 1 && stiffness <= kSevereConditioning && overcomplete && work <= kMostTunedWork) {
    return Route::collapsed_tuned;
  }
  return frame && CentredBridge::suits(*frame) ? Route::centred : Route::from_prior;
}

std::unique_ptr<PatchBridge> AnnealingPlan::make() const {
  if (route_ == Route::from_prior) return source_.make();
  if (route_ == Route::centred) return std::make_unique<CentredBridge>(*source_.adapted());
  using enum GivenScales::Arithmetic;
  return std::make_unique<CollapsedBridge>(parameters_,
                                           route_ == Route::collapsed_exact ? exact : tuned);
}

std::string AnnealingPlan::method() const {
  const char* what = route_ == Route::from_prior ? "the latents from the prior"
                     : route_ == Route::centred  ? "the latents from a fitted Gaussian"
                                                 : "d, with c integrated out";
  return fmt::format("Hamiltonian annealing of {}, {} temperatures of {} leapfrog steps", what,
                     path_.temperatures, path_.leapfrog_steps);
}

}  // namespace patchscope::bilinear
