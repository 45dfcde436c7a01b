#include "ui/window/page_list.h"

namespace patchscope {

std::vector<Page*> make_pages([[maybe_unused]] Workspace& workspace) {
  return {
      // Overview

      // Filters

      // Groups

      // Patch

      // Samples

      // Recovery

      // Data

      // Compare

      // Apply
  };
}

Page* make_inspector([[maybe_unused]] Workspace& workspace) { return nullptr; }

}  // namespace patchscope
