#pragma once

#include "core/analysis/filters/gabor.h"
#include "ui/figures/amended.h"
#include "ui/figures/catalogue.h"
#include "ui/figures/plot.h"

namespace patchscope {

/// A bank with a Gabor fit for each vector. Plots leave the poor fits out, and say how many.
struct FittedBank {
  int index = 0;
  QString symbol;
  PatchShape shape;
  std::vector<GaborFit> fits;

  /// "93 fitted well, 7 left out"
  QString tally() const;
};

/// Slow. It fits the pictures that options.role asks for.
FittedBank fit_bank(const Scene& scene, int bank, const Progress& progress);
/// Whether the patches are pictures large enough to fit.
bool can_fit_gabors(const Run& run);

/// Each filter as a line at its position, along its stripes and half a wavelength long, within
/// reason. `weights`, if given, has an entry for each filter and colours it.
Plot position_plot(const FittedBank& bank, std::span<const float> weights = {});
/// Each filter as a dot at its orientation and frequency.
Plot polar_plot(const FittedBank& bank, std::span<const float> weights = {});
Plot frequency_bandwidth_plot(const FittedBank& bank);
Plot orientation_bandwidth_plot(const FittedBank& bank);

/// Every fit, good or poor, with angles in degrees.
Table gabor_table(const FittedBank& bank);

/// gabors-BANK.
std::vector<View> gabor_views(const Scene& scene);

}  // namespace patchscope
