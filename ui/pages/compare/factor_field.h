#pragma once

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

#include "core/experiment/study/study.h"
#include "ui/widgets/dialogs.h"

namespace patchscope {

/// One thing for a study to vary, and its values.
class FactorField : public QWidget {
  Q_OBJECT

 public:
  /// The values that it suggests are those of `base` and `data`.
  FactorField(Settings base, DataPaths data);

  /// Nothing if the user has chosen no key.
  std::optional<Factor> factor() const;
  /// Does nothing if this kind of run has no such key.
  void choose(const std::string& key);
  void add_paths(const PathList& paths);

 signals:
  void edited();

 private:
  std::string key() const { return key_->currentData().toString().toStdString(); }
  void suggest_values();

  Settings base_;
  DataPaths data_;
  QComboBox* key_ = new QComboBox;
  QLineEdit* values_ = new QLineEdit;
  QPushButton* add_folder_ = new QPushButton(tr("Add Folder…"));
};

}  // namespace patchscope
