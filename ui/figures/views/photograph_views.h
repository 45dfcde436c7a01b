#pragma once

#include <QImage>

#include "core/analysis/patch/activity_map.h"
#include "ui/figures/activity_overlay.h"
#include "ui/figures/catalogue.h"

namespace patchscope {

struct Photograph {
  std::shared_ptr<const Image> pixels;  ///< Raw, with the channels and scale of the run's patches.
  QImage picture;                       ///< The same, for the eye.
};

/// Whether the run's patches are pixels that can be cut from a photograph.
bool takes_photographs(const Run& run);
/// The run's own images if they are still there and larger than patches, then the bundled ones.
std::vector<std::filesystem::path> list_photographs(const Run& run);
/// Throws InputError.
Photograph load_photograph(const Run& run, const std::filesystem::path& file);

/// The activity of the first few `groups` over the part of the photograph that the patches' centres
/// cover.
FigurePtr activity_figure(const ActivityMaps& maps, const Grouping& grouping,
                          const std::vector<int>& groups, const Photograph& photograph,
                          const PatchShape& patch, const ActivityOverlay::Look& look = {});

/// activity-GROUPING.
std::vector<View> photograph_views(const Scene& scene);

}  // namespace patchscope
