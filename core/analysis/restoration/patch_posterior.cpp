#include "core/analysis/restoration/patch_posterior.h"

#include <algorithm>
#include <cmath>

#include "core/models/capabilities.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/hmc.h"

namespace patchscope {

Components::Components(const Preprocess& preprocess) {
  const float floor = 1e-7F * std::max(preprocess.eigenvalues.front(), 1e-20F);
  for (const float value : preprocess.eigenvalues)
    deviations.push_back(std::sqrt(std::max(value, floor)));
  Matrix images = product(preprocess.whiten, transpose(preprocess.eigenvectors));
  scale_columns(images, deviations);
  const std::vector<float> norms = column_norms(images);
  const float least = 1e-3F * std::ranges::max(norms);
  while (kept < std::min(images.rows(), images.cols()) && norms[kept] > least) ++kept;
  to_model = images.block(0, 0, images.rows(), kept);
}

PatchPosterior::PatchPosterior(const Model& model, int own_coordinates)
    : model_(model.as<Scorer>().joint_energy()),
      own_(own_coordinates),
      inputs_(make_tile(model.dimension())),
      joint_(make_tile(model_->dimension())),
      joint_gradient_(joint_) {}

void PatchPosterior::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  const std::size_t latent_values = joint_.size() - inputs_.size();
  to_model(lanes(position), inputs_);
  std::copy_n(inputs_.data(), inputs_.size(), joint_.data());
  std::copy_n(lanes(position, own_), latent_values, lanes(joint_, inputs_.rows()));
  model_->evaluate(joint_, joint_gradient_, energy);
  std::copy_n(lanes(joint_gradient_, inputs_.rows()), latent_values, lanes(gradient, own_));
  from_model(lanes(joint_gradient_), lanes(gradient), energy);
}

Tile PatchPosterior::mean(double effort, Random& random) {
  constexpr int kLeapfrogSteps = 8;
  constexpr float kAcceptance = 0.75F;
  const int burn_in = std::lround(8 * std::sqrt(effort));
  const int draws = std::max<int>(1, std::lround(6 * effort));

  Chains chains(dimension());
  chains.refresh(*this);
  Hmc sampler(dimension());
  Lanes step(0.1F);
  Tile sum = make_tile(own_);
  for (int i = -burn_in; i < draws; ++i) {
    const Lanes acceptance =
        sampler.transition(*this, chains, jittered(step, random), kLeapfrogSteps, random);
    adapt_steps(step, acceptance, kAcceptance, i < 0 ? 1.0F : 0.2F);
    if (i >= 0) add_scaled(sum.values(), chains.position.values().first(sum.size()), 1.0F / draws);
  }
  return sum;
}

}  // namespace patchscope
