#include "ui/figures/pane_gestures.h"

#include <QTransform>
#include <algorithm>

namespace patchscope {
namespace {

constexpr double kSmallestBox = 6;

Qt::Orientations directions_at(const Pane& pane, const QPointF& point) {
  const QRectF area = pane.zoom_area();
  if (pane.stretches() && point.x() < area.left()) return Qt::Vertical;
  if (pane.stretches() && point.y() > area.bottom()) return Qt::Horizontal;
  return Qt::Horizontal | Qt::Vertical;
}

}  // namespace

void zoom_about(Pane& pane, const QPointF& anchor, double factor) {
  const QRectF area = pane.zoom_area();
  const Qt::Orientations directions = directions_at(pane, anchor);
  const QPointF fixed(std::clamp(anchor.x(), area.left(), area.right()),
                      std::clamp(anchor.y(), area.top(), area.bottom()));
  QTransform shrink = QTransform::fromTranslate(fixed.x(), fixed.y());
  shrink.scale(directions & Qt::Horizontal ? 1 / factor : 1,
               directions & Qt::Vertical ? 1 / factor : 1);
  pane.look_at(shrink.mapRect(area.translated(-fixed)));
}

void pan(Pane& pane, const QPointF& from, const QPointF& moved) {
  const Qt::Orientations directions = directions_at(pane, from);
  pane.look_at(pane.zoom_area().translated(directions & Qt::Horizontal ? -moved.x() : 0,
                                           directions & Qt::Vertical ? -moved.y() : 0));
}

QRectF dragged_box(const Pane& pane, const QPointF& from, const QPointF& to) {
  const QRectF area = pane.zoom_area();
  QRectF box = QRectF(from, to).normalized();
  const Qt::Orientations directions = directions_at(pane, from);
  if (!(directions & Qt::Horizontal)) box = {area.left(), box.top(), area.width(), box.height()};
  if (!(directions & Qt::Vertical)) box = {box.left(), area.top(), box.width(), area.height()};
  return box & area;
}

void zoom_to_box(Pane& pane, const QRectF& box) {
  if (std::min(box.width(), box.height()) < kSmallestBox) return;
  QRectF part = box;
  if (!pane.stretches())
    part.setSize(pane.zoom_area().size().scaled(box.size(), Qt::KeepAspectRatioByExpanding));
  part.moveCenter(box.center());
  pane.look_at(part);
}

}  // namespace patchscope
