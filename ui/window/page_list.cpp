#include "ui/window/page_list.h"

#include "ui/pages/apply/apply_page.h"
#include "ui/pages/compare/compare_page.h"
#include "ui/pages/data/data_page.h"
#include "ui/pages/filters/filters_page.h"
#include "ui/pages/groups/groups_page.h"
#include "ui/pages/inspector/inspector.h"
#include "ui/pages/overview_page.h"
#include "ui/pages/patch/patch_page.h"
#include "ui/pages/recovery_page.h"
#include "ui/pages/samples_page.h"

namespace patchscope {

std::vector<Page*> make_pages(Workspace& workspace) {
  return {
      // Overview
      new OverviewPage(workspace),

      // Filters
      new FiltersPage(workspace),

      // Groups
      new GroupsPage(workspace),

      // Patch
      new PatchPage(workspace),

      // Samples
      new SamplesPage(workspace),

      // Recovery
      new RecoveryPage(workspace),

      // Data
      new DataPage(workspace),

      // Compare
      new ComparePage(workspace),

      // Apply
      new ApplyPage(workspace),
  };
}

Page* make_inspector(Workspace& workspace) { return new Inspector(workspace); }

}  // namespace patchscope
