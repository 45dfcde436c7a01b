#include "ui/window/page_list.h"

#include "ui/pages/filters/filters_page.h"
#include "ui/pages/groups/groups_page.h"
#include "ui/pages/inspector/inspector.h"
#include "ui/pages/patch/patch_page.h"

namespace patchscope {

std::vector<Page*> make_pages([[maybe_unused]] Workspace& workspace) {
  return {
      // Overview

      // Filters
      new FiltersPage(workspace),

      // Groups
      new GroupsPage(workspace),

      // Patch
      new PatchPage(workspace),

      // Samples

      // Recovery

      // Data

      // Compare

      // Apply
  };
}

Page* make_inspector(Workspace& workspace) { return new Inspector(workspace); }

}  // namespace patchscope
