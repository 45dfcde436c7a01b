#pragma once

#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QSpinBox>

#include "ui/pages/compare/factor_field.h"
#include "ui/state/document.h"

namespace patchscope {

/// Designs a study from a run's settings and data. Accepting it makes the study's folder.
class QueueDialog : public QDialog {
 public:
  /// With `other_images`, it begins as a study of the run's own images against those.
  QueueDialog(const Document& source, const PathList& other_images, QWidget* parent);

  /// Nothing while the form holds a mistake.
  const std::optional<Study>& study() const { return study_; }
  void accept() override;

 private:
  QLayout* make_folder_row();
  Study design() const;
  void check();

  Settings base_;
  DataPaths data_;
  std::string name_;
  std::optional<Study> study_;
  std::vector<FactorField*> factors_;
  QSpinBox* seeds_ = new QSpinBox;
  QSpinBox* amount_ = new QSpinBox;
  QComboBox* unit_ = new QComboBox;
  QCheckBox* accuracy_ = new QCheckBox(tr("Measure the accuracy of a classifier on the features"));
  QLineEdit* folder_ = new QLineEdit;
  QLabel* summary_;
  QPushButton* start_;
};

}  // namespace patchscope
