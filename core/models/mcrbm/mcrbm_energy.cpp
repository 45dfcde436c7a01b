#include "core/models/mcrbm/mcrbm_energy.h"

#include "core/models/undirected/tile_math.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/mcrbm/mcrbm_energy.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void square_responses(const Tile& responses, const Lanes& normaliser, Tile& squares) {
  const float* from = responses.data();
  float* to = squares.data();
  for (std::size_t i = 0, size = responses.size(); i < size; i += kWidth) {
    const Floats response = load(from + i);
    store(response * response * load(&normaliser[i % kLanes]), to + i);
  }
}

/// Replaces each input a by logistic(bias + gain · a), and subtracts its softplus from `energy`.
void activate_units(Tile& units, const float* bias, float gain, Lanes* energy) {
  const int count = units.rows();
  float* values = units.data();
  if (!energy) {
    for (int i = 0; i < count; ++i) {
      const Floats offset = splat(bias[i]);
#pragma GCC unroll 4
      for (int lane = 0; lane < kLanes; lane += kWidth) {
        float* at = values + i * kLanes + lane;
        store(sigmoid(hn::MulAdd(splat(gain), load(at), offset)), at);
      }
    }
    return;
  }
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    Floats linear = splat(0);
    LogSum log_terms;
    for (int i = 0; i < count; ++i) {
      float* at = values + i * kLanes + lane;
      const Floats input = hn::MulAdd(splat(gain), load(at), splat(bias[i]));
      const Floats small = exp(hn::Neg(hn::Abs(input)));
      linear = linear + hn::Max(input, splat(0));
      log_terms.add(splat(1) + small);
      store(hn::IfThenElse(input > splat(0), splat(1), small) / (splat(1) + small), at);
    }
    store(load(&(*energy)[lane]) - linear - log_terms.total(), &(*energy)[lane]);
  }
}

/// Turns the responses into ∂F/∂(Cᵀv), and sums gate · y² into `gated_sum`.
void gate_responses(const Tile& gates, const Lanes& normaliser, Tile& responses, Lanes& gated_sum) {
  const int count = responses.rows();
  for (int lane = 0; lane < kLanes; lane += kWidth) {
    const Floats factor = load(&normaliser[lane]);
    const float* gate = lanes(gates) + lane;
    float* at = lanes(responses) + lane;
    Floats sum = splat(0);
    for (int i = 0; i < count; ++i, gate += kLanes, at += kLanes) {
      const Floats response = load(at);
      const Floats slope = load(gate) * response * factor;
      sum = hn::MulAdd(slope, response, sum);
      store(slope, at);
    }
    store(sum, &gated_sum[lane]);
  }
}

/// gradient = v_factor · v − b_v − gradient.
void add_visible_terms(const Tile& position, const Lanes& v_factor, const float* bias,
                       Tile& gradient) {
  const float* from = position.data();
  float* to = gradient.data();
  for (std::size_t i = 0, size = position.size(); i < size; i += kWidth) {
    const Floats drive = load(to + i) + splat(bias[i / kLanes]);
    store(hn::MulSub(load(&v_factor[i % kLanes]), load(from + i), drive), to + i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(square_responses);
HWY_EXPORT(activate_units);
HWY_EXPORT(gate_responses);
HWY_EXPORT(add_visible_terms);

McrbmEnergy::McrbmEnergy(const Parameters& parameters, float epsilon)
    : epsilon_(epsilon),
      responses_(make_tile(parameters[Mcrbm::kC].rows())),
      squares_(responses_),
      gates_(responses_),
      covariance_units_(make_tile(parameters[Mcrbm::kP].rows())),
      mean_units_(make_tile(parameters[Mcrbm::kW].rows())),
      weighted_(make_tile(parameters[Mcrbm::kBv].cols())) {
  bind(parameters);
}

void McrbmEnergy::bind(const Parameters& parameters) {
  parameters_ = &parameters;
  filters_.bind(array(Mcrbm::kC));
  mean_filters_.bind(array(Mcrbm::kW));
  pooling_.bind(array(Mcrbm::kP));
}

void McrbmEnergy::infer(const Tile& position, Lanes* energy, Precision precision) {
  const float per_dimension = 1.F / dimension();
  squared_norms_ = lane_dots(position, position);
  for (int lane = 0; lane < kLanes; ++lane) {
    normaliser_[lane] = 1 / (squared_norms_[lane] * per_dimension + epsilon_);
  }
  if (energy) {
    multiply_tile(array(Mcrbm::kBv), lanes(position), energy->data());
    add_scaled(*energy, squared_norms_, 0.5F / (sigma() * sigma()), -1);
  }
  const auto activate = HWY_DYNAMIC_DISPATCH(activate_units);
  mean_filters_.multiply(lanes(position), lanes(mean_units_), precision);
  activate(mean_units_, array(Mcrbm::kBm).data(), 1, energy);
  filters_.multiply(lanes(position), lanes(responses_), precision);
  HWY_DYNAMIC_DISPATCH(square_responses)(responses_, normaliser_, squares_);
  pooling_.pool(squares_, covariance_units_, precision);
  activate(covariance_units_, array(Mcrbm::kBc).data(), -0.5F, energy);
}

void McrbmEnergy::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  const Precision precision = precision_for(energy);
  infer(position, energy, precision);
  pooling_.spread(covariance_units_, gates_, precision);
  Lanes v_factor;
  HWY_DYNAMIC_DISPATCH(gate_responses)(gates_, normaliser_, responses_, v_factor);
  // Every y depends on ‖v‖ through the normaliser, which adds a term along v to the gradient.
  const float inverse_variance = 1 / (sigma() * sigma());
  const float per_dimension = 1.F / dimension();
  for (int lane = 0; lane < kLanes; ++lane) {
    v_factor[lane] = inverse_variance - v_factor[lane] * normaliser_[lane] * per_dimension;
  }
  mean_filters_.multiply_transposed(lanes(mean_units_), lanes(gradient), precision);
  HWY_DYNAMIC_DISPATCH(add_visible_terms)(position, v_factor, array(Mcrbm::kBv).data(), gradient);
  filters_.multiply_transposed(lanes(responses_), lanes(gradient), precision, /*add=*/true);
}

void McrbmEnergy::add_gradient(const Tile& position, const Lanes& weights, Parameters& gradient) {
  const auto add_product = [&](Mcrbm::Array which, const Tile& a, const Tile& b, float scale) {
    if (!gradient[which].empty()) multiply(a, transpose(b), gradient[which], scale, 1);
  };
  const auto subtract_sums = [&](Mcrbm::Array which, const Tile& tile) {
    if (!gradient[which].empty()) add_lane_sums(tile, -1, gradient[which].values());
  };
  weighted_ = position;
  scale_columns(weighted_, weights);
  scale_columns(covariance_units_, weights);
  add_product(Mcrbm::kC, responses_, weighted_, 1);
  add_product(Mcrbm::kP, covariance_units_, squares_, 0.5F);
  add_product(Mcrbm::kW, mean_units_, weighted_, -1);
  scale_columns(mean_units_, weights);
  subtract_sums(Mcrbm::kBc, covariance_units_);
  subtract_sums(Mcrbm::kBm, mean_units_);
  subtract_sums(Mcrbm::kBv, weighted_);
  if (!gradient[Mcrbm::kSigma].empty()) {
    gradient[Mcrbm::kSigma](0, 0) -= dot(weights, squared_norms_) / (sigma() * sigma() * sigma());
  }
}

}  // namespace patchscope
#endif
