#include "ui/figures/figure.h"

#include <algorithm>

namespace patchscope {

Frame Frame::within(const QRectF& part) const {
  Frame inner = *this;
  inner.rect = part;
  inner.zoom = {};
  return inner;
}

bool Frame::advance(double share) const {
  if (progress.listener) progress.listener(share);
  return !progress.stop.stop_requested();
}

bool Frame::highlights(const Item& item) const {
  return item && std::ranges::find(highlighted, item) != highlighted.end();
}

std::optional<Hit> Figure::hit(const QPointF& /*point*/, const Frame& /*frame*/) const {
  return std::nullopt;
}

QRectF Figure::zoom_area(const Frame& /*frame*/) const { return {}; }

}  // namespace patchscope
