#pragma once

#include <QLabel>

#include "ui/pages/page.h"

namespace patchscope {

/// Shows the filter or the group that was picked last.
class Inspector : public Page {
 public:
  explicit Inspector(Workspace& workspace);

 private:
  void refresh() override {}
  void show_selection() override;

  QLabel* invitation_;
  Page* filter_;
  Page* group_;
};

}  // namespace patchscope
