#include "ui/window/run_notices.h"

#include <QFileInfo>

#include "ui/widgets/dialogs.h"
#include "ui/widgets/job_bar.h"

namespace patchscope {
namespace {

constexpr int kNoticeLines = 4;

QString first_lines(const QString& message) {
  const QStringList lines = message.split('\n');
  if (lines.size() <= kNoticeLines) return message;
  return lines.first(kNoticeLines - 1).join('\n') +
         QObject::tr("\n…and %L1 more. The Data page reports on every file.")
             .arg(lines.size() - kNoticeLines + 1);
}

}  // namespace

RunNotices::RunNotices(Workspace& workspace, Document& document, Notice& general)
    : workspace_(workspace),
      document_(document),
      general_(general),
      loading_(new JobBar(document.loading(), tr("Loading the data"), JobBar::Errors::hidden)),
      message_(new Notice),
      reset_(new Notice) {
  message_->setObjectName("run-message");
  reset_->setObjectName("reset-message");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  loading_->setContentsMargins(12, 6, 12, 6);
  layout->addWidget(loading_);
  auto* stepping = new JobBar(document.stepping(), tr("Taking a step"), JobBar::Errors::hidden);
  stepping->setObjectName("stepping");
  stepping->setContentsMargins(loading_->contentsMargins());
  layout->addWidget(stepping);
  layout->addWidget(message_);
  layout->addWidget(reset_);

  connect(&document, &QObject::destroyed, this, [this] { delete this; });
  connect(&workspace, &Workspace::changed, this, &RunNotices::refresh);
  connect(&workspace, &Workspace::undone, this,
          [this](const Document* undone, const SnapshotPtr& before) {
            if (undone == &document_) offer_weights(before);
          });
  connect(document.loading(), &Job::started, message_, &Notice::clear);
  connect(&document, &Document::problem, this, &RunNotices::report);
  connect(&document, &Document::data_moved, this, &RunNotices::ask_for_data);
  connect(&document, &Document::saved, this, [this] { remember_run(document_.file()); });
  connect(&document, &Document::remark, this, [this](const QString& remark) {
    message_->inform(first_lines(remark));
    message_->offer(tr("Dismiss"), nullptr);
  });
  hide();
}

void RunNotices::refresh() {
  setVisible(workspace_.current() == &document_);
  // The loading page shows the progress of a run that has no model yet.
  loading_->setMaximumHeight(document_.has_model() ? QWIDGETSIZE_MAX : 0);
  const bool waiting =
      document_.has_model() && document_.needs_reset() && !document_.loading()->busy();
  if (waiting == !reset_->isHidden()) return;
  if (!waiting) return reset_->clear();
  reset_->inform(tr("Some of your changes take effect only when the run starts again."));
  reset_->offer(tr("Reset Now"), [this] { emit workspace_.request_reset(&document_); });
  reset_->offer(tr("Revert Them"), [this] {
    document_.set_data_paths(document_.run().data);
    document_.set_all(document_.applied_settings(), tr("Revert"));
  });
}

void RunNotices::report(const QString& problem) {
  message_->warn(first_lines(problem));
  message_->offer(tr("Dismiss"), nullptr);
  if (workspace_.current() == &document_) return;
  general_.warn(tr("“%1” has a problem.").arg(document_.name()));
  general_.offer(tr("Show It"), [workspace = &workspace_, document = QPointer(&document_)] {
    if (document) workspace->set_current(document);
  });
  general_.offer(tr("Dismiss"), nullptr);
}

void RunNotices::offer_weights(const SnapshotPtr& before) {
  message_->inform(tr("The setting is back, but the weights have learned under the change since "
                      "iteration %L1. Restoring them discards the later steps.")
                       .arg(before->iteration));
  message_->offer(tr("Restore the Weights"), [this, before] {
    const bool was_training = document_.training();
    document_.return_to(before);
    if (was_training) document_.train();
  });
  message_->offer(tr("Keep These"), nullptr);
}

void RunNotices::ask_for_data(const QString& message) {
  const auto locate = [this, message](PathList (*ask)(QWidget&)) {
    DataPaths paths{.train = ask(*this), .test = document_.run().data.test};
    if (paths.train.empty()) return ask_for_data(message);
    // Test data usually move with the training data.
    for (std::filesystem::path& test : paths.test) {
      if (!QFileInfo(test).exists()) test = paths.train.front().parent_path() / test.filename();
    }
    document_.relocate_data(paths);
  };
  workspace_.set_current(&document_);
  message_->warn(message);
  message_->offer(tr("Find Folder…"), [locate] { locate(ask_for_data_folder); });
  message_->offer(tr("Find Files…"), [locate] { locate(ask_for_data_files); });
  message_->offer(tr("Only View"), [this] { document_.give_up_loading(); });
}

}  // namespace patchscope
