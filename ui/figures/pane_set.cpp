#include "ui/figures/pane_set.h"

#include <QPainter>

namespace patchscope {
namespace {

void collect_leaves(const FigurePart& part, const Frame& frame, std::vector<FigurePart>& leaves) {
  const std::vector<FigurePart> inner = part.figure->parts(frame.within(part.rect));
  if (inner.empty()) leaves.push_back(part);
  for (const FigurePart& each : inner) collect_leaves(each, frame, leaves);
}

}  // namespace

bool PaneSet::is_arranged_for(const Frame& frame) const {
  const auto look = [](const Frame& f) {
    return std::tie(f.rect, f.style, f.pixel_ratio, f.highlighted);
  };
  return arranged_for_ && look(*arranged_for_) == look(frame);
}

void PaneSet::arrange(const FigurePtr& figure, const Frame& frame) {
  arranged_for_ = frame;
  forget_picture();
  std::vector<FigurePart> leaves;
  if (!frame.rect.isEmpty()) collect_leaves({figure, frame.rect}, frame, leaves);
  places_.resize(leaves.size());
  for (std::size_t i = 0; i < leaves.size(); ++i) {
    auto& [rect, pane] = places_[i];
    rect = leaves[i].rect;
    if (pane && pane->show(leaves[i].figure, frame.within(rect))) continue;
    pane = make_pane(leaves[i].figure, frame.within(rect));
  }
}

std::optional<Hit> PaneSet::hit(const QPointF& point) const {
  for (const auto& [rect, pane] : places_) {
    if (rect.contains(point)) return pane->hit(point);
  }
  return std::nullopt;
}

Pane* PaneSet::zoomable_at(const QPointF& point) const {
  for (const auto& [rect, pane] : places_) {
    if (rect.contains(point) && !pane->zoom_area().isEmpty()) return pane.get();
  }
  return nullptr;
}

std::vector<Pane*> PaneSet::zoomable() const {
  std::vector<Pane*> panes;
  for (const Place& place : places_) {
    if (!place.pane->zoom_area().isEmpty()) panes.push_back(place.pane.get());
  }
  return panes;
}

const QPixmap& PaneSet::picture(const QSize& size, double pixel_ratio) {
  if (!picture_.isNull()) return picture_;
  picture_ = QPixmap((QSizeF(size) * pixel_ratio).toSize());
  picture_.setDevicePixelRatio(pixel_ratio);
  picture_.fill(Qt::transparent);
  QPainter painter(&picture_);
  painter.setRenderHint(QPainter::Antialiasing);
  for (const Place& place : places_) {
    painter.save();
    place.pane->paint(painter);
    painter.restore();
  }
  return picture_;
}

}  // namespace patchscope
