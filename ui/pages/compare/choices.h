#pragma once

#include <QComboBox>

namespace patchscope {

/// A text for the user, and what it stands for.
using Choice = std::pair<QString, QVariant>;
using Choices = QList<Choice>;

/// Fills the box unless it holds these already, and keeps the user's choice if it is still there.
inline void offer(QComboBox& box, const Choices& choices) {
  Choices present;
  for (int i = 0; i < box.count(); ++i) present << Choice{box.itemText(i), box.itemData(i)};
  if (present == choices) return;
  const QString chosen = box.currentText();
  box.clear();
  for (const auto& [text, data] : choices) box.addItem(text, data);
  box.setCurrentIndex(std::max(box.findText(chosen), 0));
}

}  // namespace patchscope
