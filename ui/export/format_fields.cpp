#include "ui/export/format_fields.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QSettings>
#include <algorithm>

namespace patchscope {

PrintFormat remembered_format() {
  const QSettings settings;
  PrintFormat format;
  const auto read = [&](const char* key, double& value, double low, double high) {
    const double stored = settings.value(key, value).toDouble();
    if (stored >= low && stored <= high) value = stored;
  };
  read("export/width_mm", format.width_mm, PrintFormat::kLeastMm, PrintFormat::kMostMm);
  read("export/dpi", format.dpi, PrintFormat::kLeastDpi, PrintFormat::kMostDpi);
  read("export/font_pt", format.font_pt, PrintFormat::kLeastPt, PrintFormat::kMostPt);
  format.dark = settings.value("export/dark").toBool();
  return format;
}

void remember_format(const PrintFormat& format) {
  QSettings settings;
  settings.setValue("export/width_mm", format.width_mm);
  settings.setValue("export/dpi", format.dpi);
  settings.setValue("export/font_pt", format.font_pt);
  settings.setValue("export/dark", format.dark);
}

FormatFields::FormatFields(QFormLayout& form, const PrintFormat& initial)
    : QObject(&form),
      width_(add_number(form, "&Width", "mm", PrintFormat::kLeastMm, PrintFormat::kMostMm,
                        initial.width_mm)),
      dpi_(add_number(form, "&Resolution", "dpi", PrintFormat::kLeastDpi, PrintFormat::kMostDpi,
                      initial.dpi)),
      font_(add_number(form, "Font si&ze", "pt", PrintFormat::kLeastPt, PrintFormat::kMostPt,
                       initial.font_pt)),
      background_(new QComboBox) {
  width_->setSingleStep(5);
  width_->setToolTip("One column of a paper is about 85 mm wide, and two are about 180 mm.");
  dpi_->setDecimals(0);
  dpi_->setSingleStep(50);
  dpi_->setToolTip("Pixels to the inch. PDF and SVG are sharp at any size.");
  font_->setSingleStep(0.5);
  font_->setToolTip("As printed at this width. Lines and gaps follow it.");
  background_->addItems({"Light", "Dark"});
  background_->setCurrentIndex(initial.dark ? 1 : 0);
  background_->setObjectName("background");
  form.addRow("&Background", background_);
  connect(background_, &QComboBox::currentIndexChanged, this, &FormatFields::changed);
}

QDoubleSpinBox* FormatFields::add_number(QFormLayout& form, const QString& label,
                                         const QString& unit, double low, double high,
                                         double value) {
  auto* box = new QDoubleSpinBox;
  box->setObjectName(unit);
  box->setDecimals(1);
  box->setRange(low, high);
  box->setValue(value);
  box->setSuffix(" " + unit);
  box->setKeyboardTracking(false);
  form.addRow(label, box);
  connect(box, &QDoubleSpinBox::valueChanged, this, &FormatFields::changed);
  return box;
}

PrintFormat FormatFields::format() const {
  return {.width_mm = width_->value(),
          .dpi = dpi_->value(),
          .font_pt = font_->value(),
          .dark = background_->currentIndex() == 1};
}

void FormatFields::set_vector(bool vector) { dpi_->setEnabled(!vector); }

}  // namespace patchscope
