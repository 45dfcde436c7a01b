#pragma once

#include <QFrame>
#include <QTimer>
#include <atomic>
#include <filesystem>
#include <functional>
#include <thread>

#include "core/base/progress.h"

class QLabel;
class QProgressBar;
class QPushButton;

namespace patchscope {

/// One export, on a thread of its own, and the small panel in the window's corner that shows its
/// progress and then its outcome. A failure stays until it is dismissed. It deletes itself.
class ExportTask : public QFrame {
  Q_OBJECT

 public:
  using Work = std::function<void(const Progress&)>;

  /// `origin` is any widget of the window, or of a dialog over it.
  ExportTask(QWidget& origin, const QString& activity, QString outcome, Work work);
  /// Stops the work and waits for it, so that it leaves no file half-written.
  ~ExportTask() override;

  /// For work that writes `path`.
  static ExportTask* writing(QWidget& origin, const std::filesystem::path& path, Work work);

  QString message() const;
  bool busy() const { return !done_; }

 signals:
  void succeeded();
  void failed();

 private:
  void poll();
  void place();

  QLabel* label_;
  QProgressBar* bar_;
  QPushButton* button_;
  QString outcome_;
  QTimer timer_;
  bool concluded_ = false;
  std::atomic<double> share_ = 0;
  std::atomic<bool> done_ = false;
  std::exception_ptr error_;  // Written before done_ is set.
  std::jthread thread_;
};

}  // namespace patchscope
