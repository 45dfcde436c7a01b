#pragma once

#include <string>

#include "core/models/bilinear/inference/inference.h"

namespace patchscope::bilinear {

/// Chooses how to anneal one model's latents, and makes the bridges, one for each thread. The
/// parameters must outlive it, and it must outlive the bridges.
class AnnealingPlan {
 public:
  AnnealingPlan(const Parameters& parameters, double effort, Coordinates coordinates);

  std::unique_ptr<PatchBridge> make() const;
  /// With no step sizes yet.
  const AnnealingPath& path() const { return path_; }
  /// For Estimate::method.
  std::string method() const;

 private:
  enum class Route {
    from_prior,       ///< All the latents, from the prior on d. It serves any model.
    centred,          ///< CentredBridge
    collapsed_exact,  ///< CollapsedBridge, in either arithmetic
    collapsed_tuned,
  };

  Route choose_route(double effort) const;

  const Parameters& parameters_;
  PosteriorSource source_;
  Route route_;
  AnnealingPath path_;
};

}  // namespace patchscope::bilinear
