#pragma once

#include <QMainWindow>

#include "ui/window/commands.h"
#include "ui/window/run_view.h"

namespace patchscope {

/// Fills the window's menu bar. `exports` is shared with the toolbar.
void add_menus(QMainWindow& window, const Commands& commands, const RunView& view, QMenu* exports,
               const QList<QAction*>& experiments);

}  // namespace patchscope
