#pragma once

#include "ui/pages/page.h"

class QTabWidget;

namespace patchscope {

/// Holds the tabs that put a model to work, each of which follows the run on its own.
class ApplyPage : public Page {
 public:
  explicit ApplyPage(Workspace& workspace);

 private:
  void refresh() override;

  QTabWidget* tabs_;
};

}  // namespace patchscope
