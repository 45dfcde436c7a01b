#pragma once

#include <QPixmap>

#include "ui/figures/pane.h"

namespace patchscope {

/// The panes of one figure on the screen, and a picture of them. Main thread only.
class PaneSet {
 public:
  /// Whether arrange() was last given this frame, and the figure has not changed since.
  bool is_arranged_for(const Frame& frame) const;
  /// Panes that can show their new parts keep their zoom.
  void arrange(const FigurePtr& figure, const Frame& frame);
  void forget_figure() { arranged_for_.reset(); }

  std::optional<Hit> hit(const QPointF& point) const;
  /// The one under `point`, if it can zoom.
  Pane* zoomable_at(const QPointF& point) const;
  std::vector<Pane*> zoomable() const;

  /// It is kept, so that the pointer's marks cost no drawing of the figure.
  const QPixmap& picture(const QSize& size, double pixel_ratio);
  /// Call this after changing a pane.
  void forget_picture() { picture_ = {}; }

 private:
  struct Place {
    QRectF rect;
    std::unique_ptr<Pane> pane;
  };

  std::vector<Place> places_;
  std::optional<Frame> arranged_for_;
  QPixmap picture_;
};

}  // namespace patchscope
