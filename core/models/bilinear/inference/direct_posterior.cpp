#include "core/models/bilinear/inference/direct_posterior.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/models/bilinear/inference/direct_posterior.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

/// The product rule for a = f ⊙ g: replaces f by the gradient in g, and g by the one in f.
void split_gradient(const Tile& by_a, const float* offset, float weight, Tile& f, Tile& g) {
  const std::size_t size = by_a.size();
  for (std::size_t i = 0; i < size; i += kWidth) {
    Floats slope = load(by_a.data() + i);
    if (offset) slope = slope + load(offset + i);
    slope = slope * splat(weight);
    store(slope * load(f.data() + i), f.data() + i);
    store(slope * load(g.data() + i), g.data() + i);
  }
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {
HWY_EXPORT(split_gradient);
}

namespace patchscope::bilinear {

DirectFrame::DirectFrame(const Parameters& source)
    : parameters(source),
      scales(source.prior->direct_coordinates(source.d_size())),
      theta_transposed(source.theta.transposed()),
      psi_transposed(source.psi.transposed()) {
  if (source.features() < 2 * source.inputs()) gram = product(transpose(source.phi), source.phi);
}

DirectPosterior::DirectPosterior(const DirectFrame& frame) : frame_(frame) {
  const Parameters& model = frame.parameters;
  minus_x_ = misfit_ = make_tile(model.inputs());
  u_ = d_ = by_d_ = make_tile(model.d_size());
  minus_projection_ = f_ = g_ = a_ = by_a_ = make_tile(model.features());
}

int DirectPosterior::dimension() const {
  return frame_.parameters.c_size() + frame_.parameters.d_size();
}

void DirectPosterior::observe(const Tile& patches) {
  const Parameters& model = frame_.parameters;
  minus_x_ = patches;
  scale(minus_x_.values(), -1);
  multiply_tile(transpose(model.phi), minus_x_.data(), minus_projection_.data());
  constant_.fill(model.inputs() * std::log(std::sqrt(2 * std::numbers::pi) * model.sigma));
}

void DirectPosterior::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  const Parameters& model = frame_.parameters;
  const float weight = beta() / (model.sigma * model.sigma);
  const float* c = lanes(position);
  const float* w = lanes(position, model.c_size());
  frame_.scales->expand(w, u_.data(), d_.data(), Precision::full);
  multiply_tile(model.theta, c, f_.data());
  multiply_tile(model.psi, d_.data(), g_.data());
  multiply_elements(f_, g_, a_);

  // An energy through ΦᵀΦ would be a small difference of large numbers.
  const bool by_gram = !energy && !frame_.gram.empty();
  if (by_gram) {
    multiply_tile(frame_.gram, a_.data(), by_a_.data());
  } else {
    misfit_ = minus_x_;
    multiply_add_tile(model.phi, a_.data(), misfit_.data());
    multiply_tile(transpose(model.phi), misfit_.data(), by_a_.data());
  }
  if (energy) {
    energy->fill(0);
    add_lane_dots(misfit_.data(), misfit_.data(), model.inputs(), weight / 2, *energy);
    add_lane_dots(c, c, model.c_size(), 0.5F, *energy);
  }

  const float* offset = by_gram ? minus_projection_.data() : nullptr;
  HWY_DYNAMIC_DISPATCH(split_gradient)(by_a_, offset, weight, f_, g_);
  std::copy_n(c, model.c_size() * kLanes, lanes(gradient));
  // Only these two products may be rough. Rounding in the misfit would be magnified by 1/σ².
  frame_.theta_transposed.multiply_add(g_.data(), lanes(gradient), precision_for(energy));
  frame_.psi_transposed.multiply(f_.data(), by_d_.data(), precision_for(energy));
  frame_.scales->pull_back({w, u_.data(), d_.data()}, by_d_.data(), lanes(gradient, model.c_size()),
                           energy);
}

void DirectPosterior::guess(Tile& position) {
  position.fill(0);
  d_.fill(1);
  frame_.scales->compress(d_.data(), lanes(position, frame_.parameters.c_size()));
}

void DirectPosterior::draw(Tile& position, Random& random) {
  const Parameters& model = frame_.parameters;
  const Latents drawn = {random.normal_matrix(model.c_size(), kLanes),
                         model.prior->draw(model.d_size(), kLanes, random)};
  place(drawn, position, random);
}

void DirectPosterior::place(const Latents& latents, Tile& position, Random& /*random*/) {
  position.set_block(0, 0, latents.c);
  d_ = latents.d;
  frame_.scales->compress(d_.data(), lanes(position, latents.c.rows()));
}

Latents DirectPosterior::latents(const Tile& position) {
  const int c_size = frame_.parameters.c_size();
  frame_.scales->expand(lanes(position, c_size), u_.data(), d_.data(), Precision::full);
  return {position.row_range(0, c_size), d_};
}

void DirectPosterior::gradient_in_patches(float* out) {
  const Parameters& model = frame_.parameters;
  std::ranges::copy(minus_x_.values(), out);
  multiply_add_tile(model.phi, a_.data(), out);
  scale({out, minus_x_.size()}, -1 / (model.sigma * model.sigma));
}

}  // namespace patchscope::bilinear
#endif
