#include "ui/window/guide_bar.h"

#include <QAction>
#include <QGridLayout>

#include "ui/widgets/labels.h"

namespace patchscope {

GuideBar::GuideBar(Workspace& workspace, Opener& opener)
    : workspace_(workspace),
      opener_(opener),
      heading_(heading_label({})),
      text_(plain_label()),
      next_(new QPushButton),
      close_(new QPushButton) {
  setObjectName("guide");
  setProperty("role", "guide");
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
  next_->setProperty("role", "primary");
  auto* layout = new QGridLayout(this);
  layout->setContentsMargins(14, 7, 12, 7);
  layout->setVerticalSpacing(1);
  layout->addWidget(heading_, 0, 0);
  layout->addWidget(text_, 1, 0);
  layout->addWidget(next_, 0, 1, 2, 1);
  layout->addWidget(close_, 0, 2, 2, 1);
  layout->setColumnStretch(0, 1);
  hide();

  for (const GuidedExperiment& experiment : all_) {
    auto* action = new QAction(experiment.title, this);
    action->setToolTip(experiment.summary);
    connect(action, &QAction::triggered, this, [this, &experiment] { begin(experiment); });
    actions_ << action;
  }
  connect(next_, &QPushButton::clicked, this, &GuideBar::advance);
  connect(close_, &QPushButton::clicked, this, &GuideBar::end);
  connect(&workspace, &Workspace::added, this, [this](Document* document) {
    if (std::exchange(awaiting_run_, false)) run_ = document;
  });
  connect(&workspace, &Workspace::documents_changed, this, [this] {
    if (!awaiting_run_ && std::ranges::count(workspace_.documents(), run_.data()) == 0) end();
  });
  connect(opener.job(), &Job::failed, this, [this] {
    if (awaiting_run_) end();
  });
  // Queued, so that the tabs have caught up with a new run before one of them is asked for.
  connect(&workspace, &Workspace::changed, this, &GuideBar::refresh, Qt::QueuedConnection);
}

void GuideBar::begin(const GuidedExperiment& experiment) {
  end();
  experiment_ = &experiment;
  awaiting_run_ = true;
  if (workspace_.current()) workspace_.current()->pause();
  experiment.open_run(opener_);
}

void GuideBar::advance() {
  if (!experiment_ || !run_) return;
  const GuidedStep& step = experiment_->steps.at(++step_);
  step_shown_ = false;
  next_->setEnabled(false);
  workspace_.set_current(run_);
  awaiting_run_ = true;
  if (step.act) step.act(opener_, *run_);
  awaiting_run_ = false;
  refresh();
}

void GuideBar::refresh() {
  if (!experiment_ || !run_ || !run_->has_model()) return;
  if (!step_shown_ && run_ == workspace_.current()) show_step();
  next_->setEnabled(step_shown_ && !(experiment_->steps[step_].trains && run_->training()));
}

void GuideBar::show_step() {
  step_shown_ = true;
  const std::vector<GuidedStep>& steps = experiment_->steps;
  const GuidedStep& step = steps[step_];
  const bool last = step_ + 1 == std::ssize(steps);
  heading_->setText(tr("%1  ·  %2 of %3").arg(experiment_->title).arg(step_ + 1).arg(steps.size()));
  text_->setText(step.text);
  next_->setText(last ? QString() : steps[step_ + 1].button);
  next_->setToolTip(step.trains ? tr("Goes on once training has stopped.") : QString());
  next_->setHidden(last);
  close_->setText(last ? tr("Finish") : tr("Leave"));
  show();

  const std::vector<Grouping> groupings = run_->shown()->model->groupings();
  const auto grouping = std::ranges::find(groupings, step.grouping, &Grouping::id);
  if (grouping != groupings.end())
    workspace_.select_group(static_cast<int>(grouping - groupings.begin()), 0);
  emit workspace_.request_page(step.page);
}

void GuideBar::end() {
  experiment_ = nullptr;
  step_ = 0;
  step_shown_ = awaiting_run_ = false;
  run_ = nullptr;
  hide();
}

}  // namespace patchscope
