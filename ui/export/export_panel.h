#pragma once

#include <QFrame>
#include <filesystem>

#include "ui/state/job.h"

class QLabel;
class QProgressBar;
class QPushButton;

namespace patchscope {

/// The small panel in the window's corner that runs one export as a Job, and shows its progress and
/// then its outcome. A failure stays until it is dismissed. It deletes itself.
class ExportPanel : public QFrame {
  Q_OBJECT

 public:
  using Work = std::function<void(const Progress&)>;

  /// `origin` is any widget of the window, or of a dialog over it.
  ExportPanel(QWidget& origin, const QString& activity, const QString& outcome, Work work);
  /// For work that writes `path`.
  static ExportPanel* writing(QWidget& origin, const std::filesystem::path& path, Work work);

  QString message() const;
  bool busy() const { return job_.busy(); }

 signals:
  void succeeded();
  void failed();

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void conclude(const QString& message);
  void dismiss();
  /// Stacks all the window's panels, the earliest lowest.
  void stack_panels();

  QLabel* label_;
  QProgressBar* bar_;
  QPushButton* button_;
  Job job_;
};

}  // namespace patchscope
