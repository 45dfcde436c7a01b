#pragma once

#include <string>
#include <vector>

#include "core/data/preprocess.h"

// From a model's density of whitened patches to a density of their pixels.

namespace patchscope {

/// What the density of the pixels is a density of, under one preprocessing.
struct PixelSpace {
  /// How many pixel values: all, or all but the last where each patch's mean is taken as given.
  int values = 0;
  /// "the mean", "the mean of the logarithms" and so on, or empty. Two densities compare only if
  /// the same is given.
  std::string given;
  int dropped = 0;       ///< The principal components that are left to independent Gaussians.
  std::string obstacle;  ///< Why there is no such density, as a sentence; empty if there is one.
  /// The patches fill only a subspace of the model's space, so no likelihood means anything.
  bool degenerate = false;

  /// "63 of a patch's 64 values, given the mean, with …"
  std::string description() const;
};

PixelSpace pixel_space(const Preprocess& preprocess);

/// log p(pixels) − log p(whitened patch), in shares of full scale: the Jacobians of the tone curve,
/// of the mean's removal and of the whitening, and the density of the dropped components.
class PixelTerms {
 public:
  /// The preprocessing must outlive this.
  PixelTerms(const Preprocess& preprocess, const Progress& progress = {});

  /// One for each raw patch; zeros if the space has an obstacle.
  std::vector<double> of(const Matrix& raw, const Progress& progress = {}) const;

 private:
  const Preprocess& preprocess_;
  PixelSpace space_;
  Matrix dropped_;  // (dropped, D): whitens the dropped components.
  double constant_ = 0;
};

}  // namespace patchscope
