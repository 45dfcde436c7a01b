#pragma once

#include <QDialog>

#include "ui/pages/compare/run_queue.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace patchscope {

/// Asks which variations of some settings to train, and for how long each.
class QueueDialog : public QDialog {
 public:
  QueueDialog(Settings base, QWidget* parent);

  /// Empty while the form holds a mistake.
  const std::vector<QueuedRun>& runs() const { return runs_; }

 private:
  void suggest_values();
  void check();

  Settings base_;
  std::vector<QueuedRun> runs_;
  QComboBox* key_;
  QLineEdit* values_;
  QSpinBox* seeds_;
  QSpinBox* amount_;
  QComboBox* unit_;
  QLabel* summary_;
  QPushButton* start_;
};

}  // namespace patchscope
