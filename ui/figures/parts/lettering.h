#pragma once

#include "ui/figures/figure.h"

// All text in figures passes through here, so none of it is ever read as markup.

namespace patchscope {

/// With a space for each character that XML forbids or that would break the line.
QString printable(QString text);

double text_width(const QString& text, const QFont& font);
/// Shortened with an ellipsis if it is wider than `width`.
QString elided(const QString& text, const QFont& font, double width);
/// One line in the painter's font and pen, shortened to fit, and centred vertically.
void draw_line(QPainter& painter, const QRectF& rect, Qt::Alignment across, const QString& text);

/// Broken into at most `most_lines` lines with newlines, and shortened if it needs more.
QString with_line_breaks(const QString& text, const QFont& font, double width, int most_lines);
double wrapped_height(const QString& text, const QFont& font, double width);
/// From the top of `rect` down, broken between words where it can be.
void draw_wrapped(QPainter& painter, const QRectF& rect, Qt::Alignment across, const QString& text);

}  // namespace patchscope
