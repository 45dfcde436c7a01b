#include "ui/figures/parts/lettering.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QTextLayout>

namespace patchscope {
namespace {

constexpr double kLeading = 1.25;

QStringList broken_into_lines(const QString& text, const QFont& font, double width) {
  const QString plain = printable(text);
  QTextLayout layout(plain, font);
  QTextOption option;
  option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
  option.setUseDesignMetrics(true);
  layout.setTextOption(option);
  QStringList lines;
  layout.beginLayout();
  for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
    line.setLineWidth(width + 0.25);
    lines << plain.mid(line.textStart(), line.textLength()).trimmed();
  }
  layout.endLayout();
  return lines;
}

}  // namespace

QString printable(QString text) {
  for (QChar& letter : text) {
    const QChar::Category category = letter.category();
    const bool breaks = category == QChar::Separator_Line || category == QChar::Separator_Paragraph;
    if (breaks || category == QChar::Other_Control || letter.isNonCharacter()) letter = ' ';
  }
  return text;
}

double text_width(const QString& text, const QFont& font) {
  return QFontMetricsF(font).horizontalAdvance(printable(text));
}

QString elided(const QString& text, const QFont& font, double width) {
  return QFontMetricsF(font).elidedText(printable(text), Qt::ElideRight, width + 1);
}

void draw_line(QPainter& painter, const QRectF& rect, Qt::Alignment across, const QString& text) {
  const QFont font = painter.font();
  const QString shown = elided(text, font, rect.width());
  if (shown.isEmpty()) return;
  const double spare = rect.width() - text_width(shown, font);
  const double indent = across & Qt::AlignRight ? spare : across & Qt::AlignHCenter ? spare / 2 : 0;
  const double baseline = rect.center().y() + QFontMetricsF(font).capHeight() / 2;
  painter.drawText(QPointF(rect.left() + indent, baseline), shown);
}

QString with_line_breaks(const QString& text, const QFont& font, double width, int most_lines) {
  QStringList lines = broken_into_lines(text, font, width);
  if (lines.size() > most_lines) {
    const QString rest = lines.sliced(most_lines - 1).join(' ');
    lines.resize(most_lines - 1);
    lines << elided(rest, font, width);
  }
  return lines.join('\n');
}

double wrapped_height(const QString& text, const QFont& font, double width) {
  if (text.isEmpty()) return 0;
  return static_cast<double>(broken_into_lines(text, font, width).size()) * kLeading *
         font.pixelSize();
}

void draw_wrapped(QPainter& painter, const QRectF& rect, Qt::Alignment across,
                  const QString& text) {
  QRectF row(rect.topLeft(), QSizeF(rect.width(), kLeading * painter.font().pixelSize()));
  for (const QString& line : broken_into_lines(text, painter.font(), rect.width())) {
    draw_line(painter, row, across, line);
    row.translate(0, row.height());
  }
}

}  // namespace patchscope
