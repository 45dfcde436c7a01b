#include "ui/pages/compare/study_bar.h"

#include <QBoxLayout>

#include "ui/state/open_study.h"
#include "ui/text.h"

namespace patchscope {

StudyBar::StudyBar(Workspace& workspace) : workspace_(workspace) {
  status_->setObjectName("study-status");
  work_->setObjectName("study-work");
  auto* close = new QPushButton(tr("Close Study"));
  close->setToolTip(tooltip(tr("Its folder stays, and it can go on from there later.")));
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(status_, 1);
  layout->addWidget(work_);
  layout->addWidget(close);

  connect(&workspace, &Workspace::study_changed, this, &StudyBar::refresh);
  connect(close, &QPushButton::clicked, this, [this] { workspace_.set_study(nullptr); });
  connect(work_, &QPushButton::clicked, this, [this] {
    OpenStudy& study = *workspace_.study();
    study.working() ? study.stop() : study.work();
    refresh();
  });
}

void StudyBar::refresh() {
  const OpenStudy* study = workspace_.study();
  if (!study) return;
  const std::vector<TrialStatus>& statuses = study->statuses();
  const auto count = [&](TrialStatus::State state) {
    return std::ranges::count(statuses, state, &TrialStatus::state);
  };
  const auto open = std::ssize(statuses) - count(TrialStatus::State::finished);
  const QString folder = to_qt(study->study().folder.string());
  status_->set_text(statuses.empty() ? tr("Reading %1").arg(folder)
                                     : to_qt(tally(statuses)) + "  ·  " +
                                           (study->working() ? study->activity() : folder));
  work_->setVisible(study->working() || open > 0);
  if (study->working()) {
    work_->setText(tr("Stop"));
    work_->setToolTip(tooltip(tr("Save the run that is training, to go on with it later.")));
  } else {
    work_->setText(open == count(TrialStatus::State::failed) ? tr("Retry") : tr("Continue Here"));
    work_->setToolTip(
        tooltip(tr("Train the unfinished and the failed runs on this computer. A run "
                   "that another program is training is left to it.")));
  }
}

}  // namespace patchscope
