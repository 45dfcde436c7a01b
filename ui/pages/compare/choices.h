#pragma once

#include <QComboBox>

namespace patchscope {

/// Fills the box unless it holds these already, and keeps the user's choice if it is still there.
inline void offer_choices(QComboBox& box, const QStringList& choices) {
  QStringList present;
  for (int i = 0; i < box.count(); ++i) present << box.itemText(i);
  if (present == choices) return;
  const qsizetype chosen = choices.indexOf(box.currentText());
  box.clear();
  box.addItems(choices);
  if (chosen >= 0) box.setCurrentIndex(chosen);
}

}  // namespace patchscope
