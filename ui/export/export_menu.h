#pragma once

#include <functional>
#include <optional>

#include "ui/figures/catalogue.h"

class QMenu;
class QWidget;

namespace patchscope {

/// What the window shows.
struct Sight {
  Scene scene;
  std::optional<View> view;  ///< The picture that the user is looking at.
};

/// Fills the Export menu: figures (Ctrl+E), samples, weights, an animation and a report. `sight`
/// gives nothing while there is no model. Each export runs in the
/// background, and shows its own progress and failure.
void add_export_actions(QMenu& menu, QWidget& window,
                        const std::function<std::optional<Sight>()>& sight);

/// Asks for a file, and writes the table as CSV, LaTeX or Markdown.
void export_table(QWidget& parent, const Table& table, const QString& name);

}  // namespace patchscope
