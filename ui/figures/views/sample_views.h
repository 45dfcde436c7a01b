#pragma once

#include "ui/figures/catalogue.h"

// A model's samples against the run's data. `samples` is (N, L), whitened, and the run must have
// patches.

namespace patchscope {

/// Enough for these statistics.
constexpr int kSamplesForStatistics = 1000;

/// Model::sample(), but a model of whole images gives overlapping crops of one large sample.
Matrix samples_for_statistics(const Model& model, int count, std::uint64_t seed,
                              const Progress& progress);

FigurePtr contrast_figure(const Scene& scene, const Matrix& samples);
FigurePtr spectrum_figure(const Scene& scene, const Matrix& samples);
/// The joint histograms of the pairs of filters that depend most on each other in the data, or of
/// `filter` with its closest partners if that is not −1.
FigurePtr joint_figure(const Scene& scene, const Matrix& samples, int bank, int filter);

/// samples-contrast, samples-spectrum, samples-joint.
std::vector<View> sample_views(const Scene& scene);

}  // namespace patchscope
