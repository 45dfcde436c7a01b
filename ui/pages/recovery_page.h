#pragma once

#include "ui/pages/figure_view.h"
#include "ui/pages/page.h"
#include "ui/widgets/follower.h"

namespace patchscope {

/// The estimate beside the model that made the data, for a run that has one.
class RecoveryPage : public Page {
 public:
  explicit RecoveryPage(Workspace& workspace);

  bool applies(const Document& document) const override { return document.run().truth != nullptr; }

 protected:
  void restart() override;
  void refresh() override;

 private:
  FigureView* view_;
  Follower* matching_;
};

}  // namespace patchscope
