#pragma once

#include <vector>

#include "ui/pages/page.h"

namespace patchscope {

/// The tabs, in order. The caller owns them.
std::vector<Page*> make_pages(Workspace& workspace);

/// The part of the manual on the tab with this title, as in "exploring.md#groups".
QString manual_part(const QString& title);

/// The panel at the right, which shows the selection.
Page* make_inspector(Workspace& workspace);

}  // namespace patchscope
