#pragma once

#include "ui/figures/catalogue.h"

// Ranzato and Hinton's Figures 1 and 6, for a model whose hidden units give a covariance.

namespace patchscope {

/// Whether Model::inferred_covariance has an answer.
bool infers_covariance(const Model& model);

/// Adds a round blob to a picture, about pixel (x, y), and keeps the values within ±1.
void add_blob(std::span<float> picture, const PatchShape& shape, double x, double y, float value);

/// The patch (1, L), and then all of Model::reconstructions. Slow.
FigurePtr model_reconstructions_figure(const Scene& scene, const Matrix& patch);

/// Painted pictures (N, D), as the inferred covariance (L, L) spreads them.
Tiles spread_tiles(const Run& run, const Matrix& paint, const Matrix& covariance);

/// ranzato-1, ranzato-6.
std::vector<View> covariance_views(const Scene& scene);

}  // namespace patchscope
