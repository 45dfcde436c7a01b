#include "ui/figures/figure.h"

#include <algorithm>

namespace patchscope {

Frame Frame::within(const QRectF& part) const {
  Frame inner = *this;
  inner.rect = part;
  inner.zoom = {};
  return inner;
}

bool Frame::advance(double fraction) const {
  if (progress.listener) progress.listener(fraction);
  return !progress.stop.stop_requested();
}

bool Frame::highlights(const Item& item) const {
  return item && std::ranges::find(highlighted, item) != highlighted.end();
}

QString Frame::words(const QString& original) const {
  const auto found = rewording.find(original);
  return found == rewording.end() ? original : found->second;
}

std::optional<Hit> Figure::hit(const QPointF& /*point*/, const Frame& /*frame*/) const {
  return std::nullopt;
}

QRectF Figure::zoom_area(const Frame& /*frame*/) const { return {}; }

}  // namespace patchscope
