#include "ui/widgets/labels.h"

#include <QPainter>
#include <QTextDocument>

namespace patchscope {

QLabel* plain_label(const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setWordWrap(true);
  label->setText(text);
  return label;
}

QLabel* hint_label(const QString& text) {
  QLabel* label = plain_label(text);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

QLabel* heading_label(const QString& text, double scale) {
  QLabel* label = plain_label(text);
  QFont font = label->font();
  font.setWeight(QFont::DemiBold);
  font.setPixelSize(qRound(QFontInfo(font).pixelSize() * scale));
  label->setFont(font);
  label->setWordWrap(false);
  return label;
}

QString tooltip(const QString& text) {
  return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

ElidedLabel::ElidedLabel(const QString& text) {
  setTextFormat(Qt::PlainText);
  setForegroundRole(QPalette::PlaceholderText);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  set_text(text);
}

void ElidedLabel::set_text(const QString& text) {
  if (text == this->text()) return;
  setText(text);
  setToolTip(tooltip(text));
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  // A few letters and an ellipsis would say nothing.
  if (width() < std::min(sizeHint().width(), 12 * fontMetrics().averageCharWidth())) return;
  QPainter painter(this);
  painter.drawText(contentsRect(), static_cast<int>(alignment()),
                   fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

}  // namespace patchscope
