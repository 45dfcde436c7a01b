#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/likelihood.h"
#include "core/data/patch_facts.h"
#include "core/data/pixel_density.h"

namespace patchscope {

/// One run, scored on held-out patches. Its evaluation may cover only the first of them.
struct Contender {
  std::string name;
  Summary summary;
  Evaluation evaluation;
  Matrix held_out;  ///< (N, L), whitened.
  Matrix whiten;    ///< (L, D), or empty for a model that takes vectors as they are.
  HeldOutFacts facts;
  PixelSpace pixels;

  /// Keeps at most this many patches.
  void keep_first(int count);
  /// Sets `evaluation`, with its standard error taken over the clusters of patches, and with a
  /// verdict that says so if the figure means nothing in this run's space.
  void accept(Evaluation result);
  /// Evaluates the model on `held_out`, and accepts the result.
  void score(const Model& model, const EvaluationOptions& options = {},
             const Progress& progress = {});
};

struct ClusteredMean {
  double mean = 0;
  double standard_error = 0;  ///< 0 for a single cluster.
  int clusters = 0;
};
/// For one value of each of the first patches. Patches that overlap or share an image are alike,
/// so the error comes from the scatter between clusters. With no facts, each patch is its own.
ClusteredMean clustered_mean(std::span<const double> values, const HeldOutFacts& facts);

/// In nats per patch, with pixels as shares of full scale.
struct PixelLikelihood {
  std::vector<double> per_item;
  double log_likelihood = 0;
  double standard_error = 0;
  /// −log₂ of the density for each pixel value, with pixels in grey levels. Lower is better.
  double bits_per_pixel = 0;
};

/// As a sentence. Nothing if the contender has a likelihood of the pixels.
std::optional<std::string> why_no_pixel_likelihood(const Contender& contender);
std::optional<PixelLikelihood> pixel_likelihood(const Contender& contender);

}  // namespace patchscope
