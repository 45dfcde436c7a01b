#pragma once

#include <QPushButton>

#include "ui/state/workspace.h"

namespace patchscope {

/// Stars a group, or takes its star away. Stars are saved with the run.
class StarButton : public QPushButton {
 public:
  explicit StarButton(Workspace& workspace);

  /// Of the current run.
  void show_group(const Grouping& grouping, int group);

 private:
  Workspace& workspace_;
  std::string grouping_id_;
  int group_ = 0;
};

}  // namespace patchscope
