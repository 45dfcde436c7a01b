#pragma once

#include <functional>
#include <optional>

#include "ui/figures/scene.h"

class QMenu;
class QWidget;

namespace patchscope {

/// Fills the Export menu: figures (Ctrl+E), samples, weights, an animation and a report. `scene`
/// gives what the window shows, or nothing while there is no model. Each export runs in the
/// background, and shows its own progress and failure.
void add_export_actions(QMenu& menu, QWidget& window,
                        const std::function<std::optional<Scene>()>& scene);

/// Asks for a file, and writes the table as CSV, LaTeX or Markdown.
void export_table(QWidget& parent, const Table& table, const QString& name);

}  // namespace patchscope
