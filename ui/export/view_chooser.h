#pragma once

#include <QWidget>

#include "ui/figures/catalogue.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QListWidget;
class QSpinBox;

namespace patchscope {

/// The list of a scene's views, of which several may be chosen, above the options that they take.
class ViewChooser : public QWidget {
  Q_OBJECT

 public:
  /// With `whole_history`, there is no choice of iteration.
  ViewChooser(Scene scene, bool whole_history);

  void choose(const std::vector<std::string>& names);
  /// In the order in which they were chosen.
  std::vector<std::string> names() const;
  int columns() const;
  /// With the options as they are set.
  Scene scene() const;

 signals:
  void changed();

 private:
  QSpinBox* optional_number(const QString& name, int unset, int most, int value);

  Scene scene_;
  std::vector<View> views_;
  std::vector<SnapshotPtr> moments_;
  QListWidget* list_;
  QComboBox* iteration_;
  QLineEdit* groups_;
  QSpinBox* patch_;
  QSpinBox* count_;
  QSpinBox* columns_;
  QCheckBox* equal_contrast_;
};

}  // namespace patchscope
