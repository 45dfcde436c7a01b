#include "ui/figures/parts/colour_bar.h"

#include <QPainter>
#include <algorithm>

#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/numbers.h"
#include "ui/figures/parts/pixels.h"

namespace patchscope {
namespace {

constexpr int kBarShades = 128;

}  // namespace

double colour_bar_height(const Style& style) { return 1.5 * style.font_size + style.line_height(); }

void draw_colour_bar(QPainter& painter, double middle, double top, const ColourScale& scale,
                     const Frame& frame) {
  const Style& style = frame.style;
  const QFont font = style.font();
  const double em = style.font_size;
  const QString low = number_text(scale.low, 3);
  const QString centre = number_text((scale.low + scale.high) / 2, 3);
  const QString high = number_text(scale.high, 3);
  const double number_width = std::max(text_width(low, font), text_width(high, font));

  const double room = frame.rect.width();
  const double wanted = scale.label.isEmpty() ? 0 : text_width(scale.label, font) + 0.6 * em;
  const double length = std::min(room, std::clamp(room - wanted, 6 * em, 12 * em));
  const double label_width = std::min(wanted, room - length);
  const double whole = label_width + length;
  const double left =
      std::max(frame.rect.left(), std::min(middle - whole / 2, frame.rect.right() - whole));
  const QRectF bar(snapped(QPointF(left + label_width, top + 0.75 * em), frame),
                   QSizeF(snapped(length - 1, frame), snapped(0.65 * em, frame)));

  QImage shades(kBarShades, 1, QImage::Format_RGB32);
  for (int i = 0; i < kBarShades; ++i) {
    const double value = std::lerp(scale.low, scale.high, i / (kBarShades - 1.0));
    shades.setPixelColor(i, 0, scale.colour(value, style));
  }
  draw_pixels(painter, bar, shades, frame);

  painter.setFont(font);
  painter.setPen(QPen(style.muted(), 0.5));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(bar);
  draw_line(painter, {left, bar.top(), label_width - 0.6 * em, bar.height()}, Qt::AlignLeft,
            scale.label);
  const QRectF numbers(bar.left(), bar.bottom() + 0.1 * em, bar.width(), style.line_height());
  draw_line(painter, numbers, Qt::AlignLeft, low);
  draw_line(painter, numbers, Qt::AlignRight, high);
  if (2 * number_width + text_width(centre, font) + em < length) {
    draw_line(painter, numbers, Qt::AlignHCenter, centre);
  }
}

}  // namespace patchscope
