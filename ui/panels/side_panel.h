#pragma once

#include <QScrollArea>

#include "ui/state/workspace.h"

namespace patchscope {

/// A scrolling column at one side of the window, on the surface colour.
class SideColumn : public QScrollArea {
 public:
  explicit SideColumn(QWidget* content);
};

/// The folds at the left: the data, the prior, learning and the model.
QWidget* make_side_panels(Workspace& workspace);

}  // namespace patchscope
