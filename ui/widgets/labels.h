#pragma once

#include <QLabel>

namespace patchscope {

// These labels wrap, and never read their text as markup.

QLabel* plain_label(const QString& text = {});
/// In the theme's quieter colour, for explanations.
QLabel* hint_label(const QString& text = {});
/// Bold, at `scale` times the usual size.
QLabel* heading_label(const QString& text, double scale = 1);

/// Makes any text safe for setToolTip(), and lets it wrap.
QString tooltip(const QString& text);

/// One line that shortens itself to fit, with the whole text as its tooltip.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(const QString& text = {});
  void set_text(const QString& text);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

}  // namespace patchscope
