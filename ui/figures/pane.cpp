#include "ui/figures/pane.h"

#include <algorithm>

#include "ui/figures/canvas/chart_pane.h"

namespace patchscope {
namespace {

/// For a figure that paints itself under a Zoom.
class PicturePane : public Pane {
 public:
  bool show(const FigurePtr& figure, const Frame& frame) override {
    if (dynamic_cast<const Chart*>(figure.get())) return false;
    const Zoom kept = frame_.zoom;
    figure_ = figure;
    frame_ = frame;
    area_ = figure->zoom_area(frame);
    if (!area_.isEmpty()) frame_.zoom = kept;
    return true;
  }

  void paint(QPainter& painter) override { figure_->paint(painter, frame_); }
  std::optional<Hit> hit(const QPointF& point) const override {
    return figure_->hit(point, frame_);
  }
  QRectF zoom_area() const override { return area_; }

  void look_at(const QRectF& part) override {
    constexpr double kMostMagnification = 32;
    Zoom& zoom = frame_.zoom;
    const double wanted = zoom.factor * area_.width() / part.width();
    if (zoom.factor == kMostMagnification && wanted > 1.001 * kMostMagnification) return;
    const QPointF offset = part.center() - area_.topLeft();
    const QPointF middle =
        zoom.corner +
        QPointF(offset.x() / area_.width(), offset.y() / area_.height()) / zoom.factor;
    zoom.factor = wanted < 1.001 ? 1 : std::min(wanted, kMostMagnification);
    const auto edge = [&](double centre) {
      return std::clamp(centre - 0.5 / zoom.factor, 0.0, 1 - 1 / zoom.factor);
    };
    zoom.corner = {edge(middle.x()), edge(middle.y())};
  }

  bool zoomed() const override { return frame_.zoom.factor > 1; }
  void zoom_to_fit() override { frame_.zoom = {}; }

 private:
  FigurePtr figure_;
  Frame frame_;
  QRectF area_;
};

}  // namespace

std::unique_ptr<Pane> make_pane(const FigurePtr& figure, const Frame& frame) {
  std::unique_ptr<Pane> pane = std::make_unique<PicturePane>();
  if (pane->show(figure, frame)) return pane;
  pane = make_chart_pane();
  pane->show(figure, frame);
  return pane;
}

}  // namespace patchscope
