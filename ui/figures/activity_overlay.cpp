#include "ui/figures/activity_overlay.h"

#include <QPainter>
#include <algorithm>
#include <array>

#include "ui/figures/chart.h"
#include "ui/figures/parts/pixels.h"

namespace patchscope {
namespace {

/// Orange first, since it stands out most from grey.
constexpr std::array<int, ActivityOverlay::kMostLayers> kLayerColours{1, 0, 2, 3, 4, 5};
constexpr double kFaintestColour = 0.5;

Plot legend_of(const ActivityOverlay& overlay) {
  const bool several = overlay.layers.size() > 1;
  const QString percent = number_text(100 * overlay.look.top_fraction, 2);
  Plot plot{
      .x = {.hidden = true},
      .y = {.hidden = true},
      .note = QObject::tr("The %1% of places that drive %2 most")
                  .arg(percent, several ? QObject::tr("each group") : overlay.layers.front().name)};
  for (const ActivityOverlay::Layer& layer : overlay.layers) {
    plot.series.push_back({.kind = Series::Kind::bars,
                           .name = layer.name,
                           .colour = kLayerColours.at(plot.series.size())});
  }
  return plot;
}

/// Grey, and with no black or white, against which colours would not show.
QImage muted(const QImage& photograph) {
  QImage grey =
      photograph.convertToFormat(QImage::Format_Grayscale8).convertToFormat(QImage::Format_RGB32);
  QPainter(&grey).fillRect(grey.rect(), QColor(150, 150, 150, 90));
  return grey;
}

/// 0 below the threshold, and rising to 1 at the highest values.
Matrix strengths_of(const Matrix& activity, double top_fraction) {
  Matrix strengths = activity;
  std::ranges::sort(strengths.values());
  const auto above = [&](double fraction) {
    return strengths
        .values()[static_cast<std::size_t>((1 - fraction) * (strengths.values().size() - 1.0))];
  };
  const float threshold = above(top_fraction);
  const float span = std::max(above(top_fraction / 10) - threshold, 1e-20F);
  std::ranges::transform(activity.values(), strengths.data(), [&](float value) {
    return value > threshold
               ? std::lerp(kFaintestColour, 1.0, std::min(1.0F, (value - threshold) / span))
               : 0;
  });
  return strengths;
}

class OverlayFigure : public Chart {
 public:
  explicit OverlayFigure(ActivityOverlay overlay)
      : Chart(legend_of(overlay), 1.0 * overlay.photograph.width() / overlay.photograph.height()),
        overlay_(std::move(overlay)) {
    overlay_.photograph = muted(overlay_.photograph);
    for (const ActivityOverlay::Layer& layer : overlay_.layers) {
      strengths_.push_back(strengths_of(layer.activity, overlay_.look.top_fraction));
    }
  }

  std::optional<Hit> hit_behind(const QPointF& place) const override {
    const QPoint cell = pixel_under(place, {0, 0, 1, 1}, cells());
    QStringList lines;
    for (const auto& [name, activity] : overlay_.layers)
      lines << name + ": " + number_text(activity(cell.y(), cell.x()), 2);
    return Hit{.text = lines.join('\n'), .position = cell};
  }

  Table table() const override {
    Table table{.headings = {"Group", "Row"}};
    for (int column = 0; column < cells().width(); ++column)
      table.headings.push_back(std::to_string(column));
    for (const auto& [name, activity] : overlay_.layers) {
      for (int row = 0; row < activity.rows(); ++row) {
        std::vector<Cell>& line =
            table.rows.emplace_back(std::vector<Cell>{name.toStdString(), 1.0 * row});
        for (const float value : activity.row(row)) line.emplace_back(value);
      }
    }
    return table;
  }

 private:
  QSize cells() const { return {strengths_.front().cols(), strengths_.front().rows()}; }

  void paint_behind(QPainter& painter, const Drawing& drawing, const Frame& frame) const override {
    QImage colours(cells(), QImage::Format_ARGB32);
    for (int row = 0; row < colours.height(); ++row) {
      auto* line = reinterpret_cast<QRgb*>(colours.scanLine(row));
      for (int column = 0; column < colours.width(); ++column)
        line[column] = colour_at(row, column, drawing, frame.style);
    }
    if (frame.for_export) {
      colours = colours.scaled(overlay_.photograph.size(), Qt::IgnoreAspectRatio,
                               Qt::SmoothTransformation);
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(drawing.whole, overlay_.photograph);
    painter.drawImage(drawing.whole, colours);
  }

  /// That of the layer which is strongest there.
  QRgb colour_at(int row, int column, const Drawing& drawing, const Style& style) const {
    int strongest = 0;
    float strength = 0;
    for (int layer = 0; layer < std::ssize(strengths_); ++layer) {
      if (strengths_[layer](row, column) <= strength || drawing.hidden.contains(layer)) continue;
      strongest = layer;
      strength = strengths_[layer](row, column);
    }
    if (strength == 0) return 0;
    QColor colour = style.series(kLayerColours[strongest]);
    colour.setAlphaF(static_cast<float>(overlay_.look.opacity * strength));
    return colour.rgba();
  }

  ActivityOverlay overlay_;
  std::vector<Matrix> strengths_;
};

}  // namespace

FigurePtr make_figure(ActivityOverlay overlay) {
  return std::make_shared<OverlayFigure>(std::move(overlay));
}

}  // namespace patchscope
