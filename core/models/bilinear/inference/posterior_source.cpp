#include <algorithm>

#include "core/base/error.h"
#include "core/models/bilinear/inference/adapted_posterior.h"
#include "core/models/bilinear/inference/direct_posterior.h"
#include "core/models/bilinear/inference/inference.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// Null where ΘΘᵀ or Φ is singular, or so nearly that float32 would not give the same density.
std::unique_ptr<AdaptedFrame> usable_frame(const Parameters& parameters) {
  if (parameters.c_size() < parameters.features()) return nullptr;
  std::unique_ptr<AdaptedFrame> frame;
  try {
    frame = std::make_unique<AdaptedFrame>(parameters);
    frame->prepare_annealing();
  } catch (const Diverged&) {
    return nullptr;
  }
  constexpr float kLargestCondition = 1e4;
  const BasisFrame& basis = frame->basis;
  const double rank = std::min(parameters.inputs(), parameters.features());
  const double condition = basis.power * dot(basis.unmix.values(), basis.unmix.values());
  if (!(condition < kLargestCondition * rank * rank) ||
      !(std::pow(std::ranges::max(frame->coupling.spread), 2) < kLargestCondition)) {
    return nullptr;
  }
  return frame;
}

class JointEnergy : public Energy {
 public:
  explicit JointEnergy(const Parameters& parameters)
      : source_(parameters),
        posterior_(source_.make()),
        patches_(make_tile(parameters.inputs())),
        latents_(posterior_->dimension()) {}

  int dimension() const override { return patches_.rows() + posterior_->dimension(); }

  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    std::copy_n(lanes(position), patches_.size(), patches_.data());
    std::copy_n(lanes(position, patches_.rows()), latents_.position.size(),
                latents_.position.data());
    posterior_->observe(patches_);
    posterior_->evaluate(latents_.position, latents_.gradient, energy);
    posterior_->gradient_in_patches(lanes(gradient));
    gradient.set_block(patches_.rows(), 0, latents_.gradient);
    if (energy) add_scaled(*energy, posterior_->constant());
  }

 private:
  PosteriorSource source_;
  std::unique_ptr<Posterior> posterior_;
  Tile patches_;
  Chains latents_;
};

}  // namespace

PosteriorSource::PosteriorSource(const Parameters& parameters, Coordinates coordinates) {
  if (coordinates == Coordinates::best) adapted_ = usable_frame(parameters);
  if (!adapted_) direct_ = std::make_unique<DirectFrame>(parameters);
  leapfrog_steps_ = !adapted_ ? 40 : adapted_->basis.missing() > 0 ? 12 : 5;
}

PosteriorSource::~PosteriorSource() = default;

std::unique_ptr<Posterior> PosteriorSource::make() const {
  if (adapted_) return std::make_unique<AdaptedPosterior>(*adapted_);
  return std::make_unique<DirectPosterior>(*direct_);
}

std::unique_ptr<Energy> make_joint_energy(const Parameters& parameters) {
  return std::make_unique<JointEnergy>(parameters);
}

}  // namespace patchscope::bilinear
