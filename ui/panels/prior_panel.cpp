#include "ui/panels/prior_panel.h"

#include <QBoxLayout>

#include "ui/figures/parts/numbers.h"
#include "ui/figures/views/learning_views.h"

namespace patchscope {
namespace {

constexpr int kDensityIntervalMs = 500;

/// Empty unless learning has moved σ away from its setting.
QString learned_sigma(const Snapshot& moment) {
  const Settings& settings = moment.settings;
  for (const char* key : {"model.sigma", "train.learn_sigma"}) {
    if (!settings.contains(key)) return {};
  }
  if (!settings.flag("train.learn_sigma")) return {};
  const double sigma = moment.model->record().attributes.number("sigma");
  if (qFuzzyCompare(static_cast<float>(sigma), static_cast<float>(settings.number("model.sigma"))))
    return {};
  return QObject::tr("Learned: σ = %1").arg(number_text(sigma, 3));
}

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
  form().set_remark("model.sigma", learned_sigma(*drawn_));
}

}  // namespace patchscope
