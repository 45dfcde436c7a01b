#pragma once

#include <QWidget>

#include "ui/export/render.h"

class QComboBox;
class QDoubleSpinBox;
class QFormLayout;

namespace patchscope {

/// The format of the last figure that was exported.
PrintFormat remembered_format();
void remember_format(const PrintFormat& format);

/// The fields of a PrintFormat, added as rows to a form.
class FormatFields : public QObject {
  Q_OBJECT

 public:
  FormatFields(QFormLayout& form, const PrintFormat& initial);

  PrintFormat format() const;
  /// A vector file has no resolution.
  void set_vector(bool vector);

 signals:
  void changed();

 private:
  QDoubleSpinBox* add_number(QFormLayout& form, const QString& label, const QString& unit,
                             double low, double high, double value);

  QDoubleSpinBox* width_;
  QDoubleSpinBox* dpi_;
  QDoubleSpinBox* font_;
  QComboBox* background_;
};

}  // namespace patchscope
