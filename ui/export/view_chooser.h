#pragma once

#include <QWidget>

#include "ui/figures/catalogue.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QListWidget;
class QSpinBox;

namespace patchscope {

/// The list of a scene's views, of which several may be chosen, and the options that they take.
class ViewChooser : public QWidget {
  Q_OBJECT

 public:
  /// With `whole_history`, there is no choice of iteration.
  ViewChooser(Scene scene, bool whole_history);

  /// Chooses the view of this name, and if there is none offers this one first in the list.
  void start_on(const View& view);

  /// The options, for the caller to place in a layout.
  QWidget* options() const { return options_; }

  void choose(const std::vector<std::string>& names);
  /// In the order in which they were chosen.
  std::vector<View> chosen() const;
  int columns() const;
  /// With the options as they are set.
  Scene scene() const;

 signals:
  void changed();

 private:
  void add_options(QFormLayout& form);
  QSpinBox* add_number(QFormLayout& form, const QString& label, int least, int most, int value);
  /// "Automatic" comes before the choices.
  QComboBox* add_choice(QFormLayout& form, const QString& label, const QStringList& choices);

  Scene scene_;
  std::vector<View> views_;
  std::vector<SnapshotPtr> moments_;
  QListWidget* list_;
  QWidget* options_;
  QComboBox* iteration_;
  QLineEdit* groups_;
  QSpinBox* filter_;
  QSpinBox* patch_;
  QSpinBox* count_;
  QSpinBox* columns_;
  QSpinBox* seed_;
  QComboBox* role_;
  QComboBox* contrast_;
  QCheckBox* equal_contrast_;
};

}  // namespace patchscope
