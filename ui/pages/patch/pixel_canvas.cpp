#include "ui/pages/patch/pixel_canvas.h"

#include <QMouseEvent>
#include <QPainter>
#include <QtMath>
#include <cmath>
#include <map>
#include <utility>

#include "ui/figures/style.h"

namespace patchscope {

PixelCanvas::PixelCanvas(QWidget* parent) : QWidget(parent) {
  setFocusPolicy(Qt::StrongFocus);
  setCursor(Qt::CrossCursor);
  setContextMenuPolicy(Qt::PreventContextMenu);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void PixelCanvas::set_picture(const QImage& picture) {
  if (picture.cacheKey() == picture_.cacheKey()) return;
  picture_ = picture;
  scaled_ = {};
  update();
}

void PixelCanvas::set_box(const QRect& box) {
  if (std::exchange(box_, box) != box) update();
}

QRectF PixelCanvas::picture_area() const {
  const double ratio = devicePixelRatioF();
  double factor =
      ratio * std::min(1.0 * width() / picture_.width(), 1.0 * height() / picture_.height());
  if (factor >= 2) factor = std::floor(factor);
  const QSizeF size = QSizeF(picture_.size()) * factor / ratio;
  return {
      QPointF(std::floor((width() - size.width()) / 2), std::floor((height() - size.height()) / 2)),
      size};
}

QPointF PixelCanvas::place_of(const QPoint& pixel) const {
  const QRectF area = picture_area();
  return area.topLeft() + (pixel + QPointF(0.5, 0.5)) * area.width() / picture_.width();
}

void PixelCanvas::paintEvent(QPaintEvent* /*event*/) {
  if (picture_.isNull()) return;
  const QRectF area = picture_area();
  const QSize size = (area.size() * devicePixelRatioF()).toSize();
  if (scaled_.size() != size) {
    const bool sharp = size.width() >= 2 * picture_.width();
    scaled_ = picture_.scaled(size, Qt::IgnoreAspectRatio,
                              sharp ? Qt::FastTransformation : Qt::SmoothTransformation);
  }
  QPainter painter(this);
  painter.drawImage(area, scaled_);
  if (box_.isEmpty()) return;
  const double factor = area.width() / picture_.width();
  const QRectF box(area.topLeft() + QPointF(box_.topLeft()) * factor, QSizeF(box_.size()) * factor);
  // Dark under bright, to show on any picture.
  painter.setPen(QPen(Qt::black, 4));
  painter.drawRect(box.adjusted(-1, -1, 1, 1));
  painter.setPen(QPen(Style{.dark = true}.highlight(), 2));
  painter.drawRect(box.adjusted(-1, -1, 1, 1));
}

void PixelCanvas::mousePressEvent(QMouseEvent* event) { mouseMoveEvent(event); }

void PixelCanvas::mouseMoveEvent(QMouseEvent* event) {
  if (picture_.isNull() || event->buttons() == Qt::NoButton) return;
  const QRectF area = picture_area();
  const QPointF pixel = (event->position() - area.topLeft()) * picture_.width() / area.width();
  emit touched(
      {qFloor(pixel.x()), qFloor(pixel.y())},
      event->buttons().testFlag(Qt::RightButton) || event->modifiers().testFlag(Qt::ShiftModifier));
}

void PixelCanvas::keyPressEvent(QKeyEvent* event) {
  static const std::map<int, QPoint> kSteps = {{Qt::Key_Left, {-1, 0}},
                                               {Qt::Key_Right, {1, 0}},
                                               {Qt::Key_Up, {0, -1}},
                                               {Qt::Key_Down, {0, 1}}};
  const bool shift = event->modifiers().testFlag(Qt::ShiftModifier);
  if (const auto step = kSteps.find(event->key()); step != kSteps.end()) {
    emit nudged(step->second * (shift ? 8 : 1));
  } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
    emit stamped(shift);
  } else {
    QWidget::keyPressEvent(event);
  }
}

}  // namespace patchscope

#include "moc_pixel_canvas.cpp"
