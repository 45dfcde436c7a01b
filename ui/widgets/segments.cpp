#include "ui/widgets/segments.h"

#include "ui/widgets/labels.h"

namespace patchscope {

Segments::Segments(const QString& accessible_name) {
  setProperty("role", "segments");
  setObjectName(accessible_name);
  setAccessibleName(accessible_name);
  setDrawBase(false);
  setExpanding(false);
  setUsesScrollButtons(false);
  hide();
}

void Segments::set_labels(const QStringList& labels, const QStringList& tooltips) {
  if (labels == labels_) return;
  const QSignalBlocker quiet(this);
  const QString chosen = labels_.value(currentIndex());
  labels_ = labels;
  while (count() > 0) removeTab(0);
  for (const QString& label : labels) {
    const int index = addTab(label);
    setTabToolTip(index, tooltip(tooltips.value(index)));
    if (label == chosen) setCurrentIndex(index);
  }
  if (isWindow() && count() > 1) {
    // Showing it now would flash up a window. This lets it appear with the parent that it will get.
    setAttribute(Qt::WA_WState_ExplicitShowHide, false);
  } else {
    setVisible(count() > 1);
  }
}

}  // namespace patchscope
