#pragma once

#include <QWidget>

#include "core/run/run.h"

class QPushButton;

namespace patchscope {

class ElidedLabel;

/// Shows where training and test data lie, and lets the user choose others.
class PathChooser : public QWidget {
  Q_OBJECT

 public:
  /// `no_data` says what an empty list of training paths stands for.
  explicit PathChooser(QString no_data);

  const DataPaths& paths() const { return paths_; }
  /// Sends no signal.
  void set_paths(const DataPaths& paths);

 signals:
  void chosen();

 private:
  using Side = std::vector<std::filesystem::path> DataPaths::*;

  QPushButton* make_button(Side side, const QString& none);
  void show_paths();

  QString no_data_;
  DataPaths paths_;
  ElidedLabel* train_;
  ElidedLabel* test_;
};

}  // namespace patchscope
