#pragma once

#include <string>

#include "core/models/bilinear/inference/given_scales.h"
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
  const Parameters& parameters_;
  PosteriorSource source_;
  std::optional<GivenScales::Arithmetic> collapsed_;  // Empty to anneal all the latents.
  bool centred_ = false;
  AnnealingPath path_;
};

}  // namespace patchscope::bilinear
