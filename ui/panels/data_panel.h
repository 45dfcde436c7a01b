#pragma once

#include <QLabel>

#include "ui/pages/page.h"

namespace patchscope {

/// A few of the run's images, and one line on the patches that were cut from them.
class DataPanel : public Page {
 public:
  explicit DataPanel(Workspace& workspace);

 protected:
  void restart() override;
  void refresh() override {}

 private:
  class Strip;

  Strip* strip_;
  QLabel* summary_;
  Job reading_;
};

}  // namespace patchscope
