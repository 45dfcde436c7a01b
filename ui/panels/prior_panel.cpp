#include "ui/panels/prior_panel.h"

#include <QBoxLayout>

#include "ui/figures/views/learning_views.h"

namespace patchscope {
namespace {

constexpr int kDensityIntervalMs = 500;

}  // namespace

PriorPanel::PriorPanel(Workspace& workspace)
    : SettingsPanel(workspace, tr("Prior"), Section::prior), density_(new FigureView) {
  density_->setObjectName("prior-density");
  density_->setAccessibleName(tr("The prior's density over the posterior values"));
  density_->set_export_name("prior");
  density_->setFixedHeight(120);
  static_cast<QBoxLayout*>(layout())->insertWidget(0, density_);
  pacing_.setSingleShot(true);
  connect(&pacing_, &QTimer::timeout, this, &PriorPanel::draw_density);
}

void PriorPanel::refresh() {
  SettingsPanel::refresh();
  if (document().shown() == drawn_) return;
  if (!drawn_ || !document().training() || drawn_->settings != document().shown()->settings) {
    pacing_.start(0);
  } else if (!pacing_.isActive()) {
    pacing_.start(kDensityIntervalMs);
  }
}

void PriorPanel::draw_density() {
  if (!ready()) return;
  drawn_ = document().shown();
  const std::optional<Plot> plot = prior_plot(*drawn_);
  density_->setVisible(plot.has_value());
  density_->set_figure(plot ? make_figure(*plot) : nullptr);
}

}  // namespace patchscope
