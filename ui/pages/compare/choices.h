#pragma once

#include <QComboBox>

namespace patchscope {

/// A text for the user, and what it stands for.
using Choice = std::pair<QString, QVariant>;
using Choices = QList<Choice>;

/// Fills the box unless it holds these already. It then shows the first of `preferred` that it has,
/// or else its own first.
inline void offer(QComboBox& box, const Choices& choices, const QStringList& preferred = {}) {
  Choices present;
  for (int i = 0; i < box.count(); ++i) present << Choice{box.itemText(i), box.itemData(i)};
  if (present == choices) return;
  box.clear();
  for (const auto& [text, data] : choices) box.addItem(text, data);
  for (const QString& text : preferred) {
    if (box.findText(text) >= 0) return box.setCurrentText(text);
  }
}

}  // namespace patchscope
