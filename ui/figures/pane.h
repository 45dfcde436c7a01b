#pragma once

#include "ui/figures/figure.h"

namespace patchscope {

/// One part of a figure on the screen, with what the user has done to it: its zoom, and the curves
/// that are switched off. It lasts while newer figures take the place of the old. Main thread only.
class Pane {
 public:
  virtual ~Pane() = default;

  /// False if the figure needs another kind of pane.
  virtual bool show(const FigurePtr& figure, const Frame& frame) = 0;
  virtual void paint(QPainter& painter) = 0;
  virtual std::optional<Hit> hit(const QPointF& point) const = 0;
  /// Whether the pane used the click itself, as a legend does.
  virtual bool click(const QPointF& /*point*/) { return false; }

  /// The part that is magnified. Empty if there is none.
  virtual QRectF zoom_area() const = 0;
  /// Whether its width and its height can be magnified apart.
  virtual bool stretches() const { return false; }
  /// Makes what now lies in `part` fill the zoom area, as far as the content allows. Every gesture
  /// comes down to this.
  virtual void look_at(const QRectF& part) = 0;
  virtual bool zoomed() const = 0;
  virtual void zoom_to_fit() = 0;
};

/// A pane that shows this figure, which has no parts.
std::unique_ptr<Pane> make_pane(const FigurePtr& figure, const Frame& frame);

}  // namespace patchscope
