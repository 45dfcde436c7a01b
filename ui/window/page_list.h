#pragma once

#include <vector>

#include "ui/pages/page.h"

namespace patchscope {

/// The tabs, in order. The caller owns them.
std::vector<Page*> make_pages(Workspace& workspace);

/// The panel at the right, which shows the selection.
Page* make_inspector(Workspace& workspace);

}  // namespace patchscope
