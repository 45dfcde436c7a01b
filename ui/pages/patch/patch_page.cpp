#include "ui/pages/patch/patch_page.h"

#include "core/models/capabilities.h"
#include "ui/figures/views/covariance_views.h"
#include "ui/figures/views/gabor_views.h"
#include "ui/figures/views/kept_patches.h"
#include "ui/pages/explore/arrangement.h"
#include "ui/pages/patch/activity_tab.h"
#include "ui/pages/patch/covariance_tab.h"
#include "ui/pages/patch/experiment_tabs.h"
#include "ui/pages/patch/latents_tab.h"
#include "ui/pages/patch/patch_picker.h"

namespace patchscope {
namespace {

enum PatchTabIndex { kLatents, kParts, kRedraw, kStability, kActivity, kPaint };

}  // namespace

PatchPage::PatchPage(Workspace& workspace)
    : ExplorePage(workspace, tr("Patch"),
                  tr("What the model makes of one patch. Pick one from the data, or drag a box "
                     "over a photograph.")) {
  const std::vector<Page*> tabs = {
      new LatentsTab(workspace, *choice_),  new ContributionsTab(workspace, *choice_),
      new RedrawTab(workspace, *choice_),   new StabilityTab(workspace, *choice_),
      new ActivityTab(workspace, *choice_), new CovarianceTab(workspace, *choice_)};
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(
      side_by_side(new PatchPicker(workspace, *choice_), tabbed_card(tabs_, tabs), 3, 7));
}

bool PatchPage::suits(const Run& run) const {
  return kept_count(run) > 0 && run.model().offers<Encoder>();
}

void PatchPage::outline_changed() {
  tabs_->setTabVisible(kParts, !groupings().empty());
  tabs_->setTabVisible(kStability, can_fit_gabors(run()));
  tabs_->setTabVisible(kActivity, !groupings().empty() && takes_photographs(run()));
  tabs_->setTabVisible(kPaint, infers_covariance(*model()));
}

}  // namespace patchscope
