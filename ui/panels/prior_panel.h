#pragma once

#include "ui/pages/figure_view.h"
#include "ui/panels/settings_panel.h"

namespace patchscope {

/// The prior's controls, under its density and a histogram of the posterior values.
class PriorPanel : public SettingsPanel {
 public:
  explicit PriorPanel(Workspace& workspace);

 protected:
  void refresh() override;

 private:
  void draw_density();

  FigureView* density_;
  SnapshotPtr drawn_;
  QTimer pacing_;
};

}  // namespace patchscope
