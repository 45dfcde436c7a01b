#include "ui/export/export_task.h"

#include <QApplication>
#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>

#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr int kPanelWidth = 380;
constexpr int kPanelGap = 12;
constexpr int kAboveStatusBar = 56;
constexpr int kPollMs = 50;
constexpr int kSuccessShownMs = 5000;

QWidget* outermost(QWidget* widget) {
  return widget->parentWidget() ? outermost(widget->parentWidget()) : widget;
}

}  // namespace

ExportTask::ExportTask(QWidget& origin, const QString& activity, QString outcome, Work work)
    : QFrame(outermost(&origin)),
      label_(plain_label(activity + "…")),
      bar_(new QProgressBar),
      button_(new QPushButton("Cancel")),
      outcome_(std::move(outcome)) {
  setFrameShape(QFrame::StyledPanel);
  setBackgroundRole(QPalette::Base);
  setAutoFillBackground(true);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  bar_->setTextVisible(false);
  bar_->setFixedHeight(6);
  auto* words = new QVBoxLayout;
  words->addWidget(label_);
  words->addWidget(bar_);
  auto* layout = new QHBoxLayout(this);
  layout->addLayout(words, 1);
  layout->addWidget(button_);

  connect(button_, &QPushButton::clicked, this, [this] {
    thread_.request_stop();
    if (concluded_) deleteLater();
  });
  connect(&timer_, &QTimer::timeout, this, &ExportTask::poll);
  timer_.start(kPollMs);
  thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
    // Training goes on meanwhile.
    const ThreadLimit limit(std::max(1, thread_count() / 2));
    try {
      work({stop, [this](double share) { share_ = share; }});
    } catch (...) {
      error_ = std::current_exception();
    }
    done_ = true;
  });
  place();
  show();
}

ExportTask::~ExportTask() {
  thread_.request_stop();
  // The work may be waiting for this thread to draw a plot.
  while (!done_) {
    QCoreApplication::sendPostedEvents(qApp, QEvent::MetaCall);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

ExportTask* ExportTask::writing(QWidget& origin, const std::filesystem::path& path, Work work) {
  const QString name = to_qt(path.filename().string());
  return new ExportTask(origin, "Writing " + name, "Wrote " + name + ".", std::move(work));
}

QString ExportTask::message() const { return label_->text(); }

void ExportTask::poll() {
  bar_->setValue(qRound(100 * share_));
  if (done_ && !concluded_) {
    concluded_ = true;
    bar_->hide();
    button_->setText("Dismiss");
    try {
      if (error_) std::rethrow_exception(error_);
      label_->setText(outcome_);
      QTimer::singleShot(kSuccessShownMs, this, &QObject::deleteLater);
      emit succeeded();
    } catch (const Cancelled&) {
      deleteLater();
    } catch (const std::exception& error) {
      label_->setText(to_qt(error.what()));
      emit failed();
    }
  }
  place();
}

// Above the panels of earlier exports. Polling lets it follow them, and the window's size.
void ExportTask::place() {
  int bottom = parentWidget()->height() - kAboveStatusBar;
  for (const ExportTask* other :
       parentWidget()->findChildren<ExportTask*>(Qt::FindDirectChildrenOnly)) {
    if (other == this) break;
    bottom -= other->height() + kPanelGap;
  }
  const int width = std::min(kPanelWidth, parentWidget()->width());
  const int height = std::max(heightForWidth(width), minimumSizeHint().height());
  setGeometry(std::max(0, parentWidget()->width() - width - kPanelGap),
              std::max(0, bottom - height), width, height);
}

}  // namespace patchscope
