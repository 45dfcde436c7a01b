#pragma once

#include "core/analysis/filters/activations.h"
#include "core/analysis/filters/gabor.h"
#include "ui/figures/catalogue.h"

namespace patchscope {

enum class FilterSort { none, norm, use, orientation, frequency, group };

/// Empty for FilterSort::none. `grouping` serves FilterSort::group.
std::vector<int> sorted_filters(const Scene& scene, int bank, FilterSort sort, int grouping,
                                const Progress& progress);

/// What it takes to describe any vector of a bank at once. Making one is slow.
struct BankStudy {
  BankStudy(const Scene& scene, int bank);

  Scene scene;
  int index;
  FilterBank bank;
  Tiles tiles;
  ActivationStatistics statistics;  ///< Empty if the run keeps no patches.
  std::vector<float> contrasts;     ///< The norms of those patches.
  std::vector<Grouping> groupings;  ///< All the model's.
};

struct FilterPortrait {
  GaborFit fit;
  FigurePtr pictures;  ///< The vector beside its fit.
  FigurePtr spectrum;
  FigurePtr facts;
  FigurePtr histogram;  ///< This and the next are null if the run keeps no patches.
  FigurePtr drivers;
};

/// Quick. Throws InputError if there is no such filter.
FilterPortrait filter_portrait(const BankStudy& study, int filter);

/// one-filter-BANK.
std::vector<View> filter_views(const Scene& scene);

}  // namespace patchscope
