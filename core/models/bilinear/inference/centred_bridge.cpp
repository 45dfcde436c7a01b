#include "core/models/bilinear/inference/centred_bridge.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/numeric/lane_math.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

constexpr int kFewestBurnInTransitions = 8;
/// The pilot's burn-in and its samples, as fractions of the annealing's length.
constexpr float kBurnInFraction = 0.1F;
constexpr float kSampledFraction = 0.3F;
constexpr float kPilotFirstStep = 0.15F;
constexpr float kPilotAcceptance = 0.75F;
constexpr float kPilotFastAdaptation = 0.8F;
constexpr float kPilotSlowAdaptation = 0.2F;
/// w is scaled to have a variance near 1, so a far smaller one means only that the pilot was stuck.
constexpr float kLeastScaleVariance = 0.05F;

void average_pairs(std::span<float> values) {
  for (std::size_t i = 0; i < values.size(); i += 2) {
    values[i] = values[i + 1] = (values[i] + values[i + 1]) / 2;
  }
}

}  // namespace

CentredBridge::CentredBridge(std::unique_ptr<PatchBridge> posterior, const BaseDensity* z_base,
                             double prior_log_normaliser)
    : posterior_(std::move(posterior)),
      z_base_(z_base),
      prior_log_normaliser_(prior_log_normaliser) {
  centre_ = offset_ = pull_ = make_tile(posterior_->dimension());
}

void CentredBridge::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  posterior_->evaluate(position, gradient, energy);
  offset_ = position;
  add_scaled(offset_.values(), centre_.values(), -1);
  if (z_base_) z_base_->precision.multiply(lanes(offset_), lanes(pull_), precision_for(energy));
  std::copy_n(lanes(offset_, features()), d_size() * kLanes, lanes(pull_, features()));
  scale_lanes(lanes(pull_, features()), d_size(), w_precision_);
  add_scaled(gradient.values(), pull_.values(), 1 - beta(), beta());
  if (!energy) return;
  scale(*energy, beta());
  add_lane_dots(offset_.data(), pull_.data(), dimension(), (1 - beta()) / 2, *energy);
}

void CentredBridge::tune(Chains& chains, AnnealingPath& path, Random& random,
                         const Progress& progress) {
  const int burn_in = kFewestBurnInTransitions + kBurnInFraction * path.temperatures;
  const int samples = kSampledFraction * path.temperatures;
  // A chain that starts at the mode loses energy so fast that its proposals are rejected.
  posterior_->guess(chains.position);
  add_scaled(chains.position.values(), random.normal_matrix(dimension(), kLanes).values(), 0.7F);
  chains.refresh(*posterior_);

  Hmc hmc(dimension());
  Lanes step(kPilotFirstStep);
  Tile means = make_tile(dimension());
  Lanes squares;
  for (int i = 0; i < burn_in + samples; ++i) {
    progress.check();
    const Lanes acceptance =
        hmc.transition(*posterior_, chains, jittered(step, random), path.leapfrog_steps, random);
    adapt_steps(step, acceptance, kPilotAcceptance,
                i < burn_in ? kPilotFastAdaptation : kPilotSlowAdaptation);
    if (i < burn_in) continue;
    add_scaled(means.values(), chains.position.values(), 1.F / samples);
    const float* w = lanes(chains.position, features());
    add_lane_dots(w, w, d_size(), 1.F / samples, squares);
  }
  average_pairs(step);
  path.steps = {step};
  fit_gaussian(means, squares);
}

void CentredBridge::fit_gaussian(const Tile& means, const Lanes& squares) {
  centre_ = means;
  average_pairs(centre_.values());

  // z's true mean is near 0, so its estimate is shrunk by as much as the two chains disagree.
  Lanes own;
  Lanes joint(1e-20F);
  add_lane_dots(means.data(), means.data(), features(), 1, own);
  add_lane_dots(centre_.data(), centre_.data(), features(), 1, joint);
  average_pairs(own);
  Lanes kept;
  for (int lane = 0; lane < kLanes; ++lane) kept[lane] = std::max(0.F, 2 - own[lane] / joint[lane]);
  scale_lanes(centre_.data(), features(), kept);

  Lanes scatter = squares;
  average_pairs(scatter);
  add_lane_dots(lanes(centre_, features()), lanes(centre_, features()), d_size(), -1, scatter);
  for (int lane = 0; lane < kLanes; ++lane) {
    const float variance = std::max(kLeastScaleVariance, scatter[lane] / d_size());
    w_precision_[lane] = 1 / variance;
    constant_[lane] = posterior_->constant()[lane] + prior_log_normaliser_ -
                      d_size() * std::log(2 * std::numbers::pi * variance) / 2;
  }
}

void CentredBridge::draw(Tile& position, Random& random) {
  random.fill_normal(position.values());
  if (z_base_)
    position.set_block(0, 0, product(z_base_->factor, position.row_range(0, features())));
  Lanes deviation;
  std::ranges::transform(w_precision_, deviation.begin(), [](float p) { return 1 / std::sqrt(p); });
  scale_lanes(lanes(position, features()), d_size(), deviation);
  add_scaled(position.values(), centre_.values());
}

void CentredBridge::place(const Latents& latents, Tile& position, Random& random) {
  posterior_->place(latents, position, random);
}

}  // namespace patchscope::bilinear
