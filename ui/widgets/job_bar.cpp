#include "ui/widgets/job_bar.h"

#include <QProgressBar>
#include <QPushButton>

#include "ui/widgets/labels.h"
#include "ui/widgets/notice.h"

namespace patchscope {
namespace {

constexpr int kPatienceMs = 400;

}  // namespace

JobBar::JobBar(Job* job, const QString& activity, Errors errors) {
  auto* working = new QWidget;
  auto* label = hint_label(activity + "…");
  label->setWordWrap(false);
  auto* bar = new QProgressBar;
  bar->setTextVisible(false);
  bar->setAccessibleName(activity);
  auto* cancel = new QPushButton(tr("Cancel"));
  auto* row = new QHBoxLayout(working);
  row->setContentsMargins({});
  row->addWidget(label);
  row->addWidget(bar, 1);
  row->addWidget(cancel);

  auto* notice = new Notice;
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(working);
  layout->addWidget(notice);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  hide();

  auto* patience = new QTimer(this);
  patience->setSingleShot(true);
  connect(patience, &QTimer::timeout, this, [this, working, notice] {
    notice->clear();
    working->show();
    show();
  });
  connect(cancel, &QPushButton::clicked, job, &Job::cancel);
  connect(job, &Job::started, this, [bar, patience] {
    // It only shows that it is busy, until the work says how far it has come.
    bar->setRange(0, 0);
    patience->start(kPatienceMs);
  });
  connect(job, &Job::progressed, bar, [bar](double share) {
    if (share > 0) bar->setRange(0, 100);
    bar->setValue(qRound(100 * share));
  });
  connect(job, &Job::stopped, this, [this, patience] {
    patience->stop();
    hide();
  });
  if (errors == Errors::hidden) return;
  connect(job, &Job::failed, this, [this, working, notice](const QString& message) {
    working->hide();
    notice->warn(message);
    show();
  });
}

}  // namespace patchscope
