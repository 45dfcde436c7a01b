#include "ui/export/export_panel.h"

#include <QBoxLayout>
#include <QEvent>
#include <QProgressBar>
#include <QPushButton>

#include "core/numeric/parallel.h"
#include "ui/text.h"
#include "ui/widgets/labels.h"

namespace patchscope {
namespace {

constexpr int kPanelWidth = 380;
constexpr int kPanelGap = 12;
constexpr int kAboveStatusBar = 56;

constexpr int kSuccessShownMs = 5000;

QWidget* outermost(QWidget* widget) {
  return widget->parentWidget() ? outermost(widget->parentWidget()) : widget;
}

}  // namespace

ExportPanel::ExportPanel(QWidget& origin, const QString& activity, const QString& outcome,
                         Work work)
    : QFrame(outermost(&origin)),
      label_(plain_label(activity + "…")),
      bar_(new QProgressBar),
      button_(new QPushButton("Cancel")) {
  setProperty("role", "popup");
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  bar_->setTextVisible(false);
  bar_->setFixedHeight(6);
  auto* words = new QVBoxLayout;
  words->addWidget(label_);
  words->addWidget(bar_);
  auto* layout = new QHBoxLayout(this);
  layout->addLayout(words, 1);
  layout->addWidget(button_);

  connect(button_, &QPushButton::clicked, this, &ExportPanel::dismiss);
  connect(&job_, &Job::progressed, bar_,
          [this](double fraction) { bar_->setValue(qRound(100 * fraction)); });
  connect(&job_, &Job::failed, this, [this](const QString& message) {
    conclude(message);
    emit failed();
  });
  // Training goes on meanwhile.
  job_.set_threads(std::max(1, thread_count() / 2));
  job_.start(
      [work = std::move(work), outcome](const Progress& progress) {
        work(progress);
        return outcome;
      },
      [this](const QString& message) {
        conclude(message);
        QTimer::singleShot(kSuccessShownMs, this, &ExportPanel::dismiss);
        emit succeeded();
      });
  parentWidget()->installEventFilter(this);
  show();
  stack_panels();
}

ExportPanel* ExportPanel::writing(QWidget& origin, const std::filesystem::path& path, Work work) {
  const QString name = to_qt(path.filename().string());
  return new ExportPanel(origin, "Writing " + name, "Wrote " + name + ".", std::move(work));
}

QString ExportPanel::message() const { return label_->text(); }

bool ExportPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Resize) stack_panels();
  return false;
}

void ExportPanel::conclude(const QString& message) {
  bar_->hide();
  button_->setText("Dismiss");
  label_->setText(message);
  stack_panels();
}

void ExportPanel::dismiss() {
  job_.cancel();
  hide();
  stack_panels();
  deleteLater();
}

void ExportPanel::stack_panels() {
  const QWidget& window = *parentWidget();
  const int width = std::min(kPanelWidth, window.width());
  int bottom = window.height() - kAboveStatusBar;
  for (ExportPanel* panel : window.findChildren<ExportPanel*>(Qt::FindDirectChildrenOnly)) {
    if (panel->isHidden()) continue;
    const int height = std::max(panel->heightForWidth(width), panel->minimumSizeHint().height());
    panel->setGeometry(std::max(0, window.width() - width - kPanelGap),
                       std::max(0, bottom - height), width, height);
    bottom -= height + kPanelGap;
  }
}

}  // namespace patchscope
