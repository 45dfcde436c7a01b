#pragma once

#include <QPushButton>

#include "ui/state/workspace.h"
#include "ui/widgets/labels.h"

namespace patchscope {

/// How far the open study has come, with the buttons that stop it, go on with it and close it.
class StudyBar : public QWidget {
 public:
  explicit StudyBar(Workspace& workspace);

 private:
  void refresh();

  Workspace& workspace_;
  ElidedLabel* status_ = new ElidedLabel;
  QPushButton* work_ = new QPushButton;
};

}  // namespace patchscope
