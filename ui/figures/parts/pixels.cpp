#include "ui/figures/parts/pixels.h"

#include <QPainter>
#include <QPainterPath>
#include <algorithm>
#include <cmath>

namespace patchscope {
namespace {

// Gaps as shares of a tile, and the widest in the painter's units.
constexpr double kLeastGap = 0.05;
constexpr double kUsualGap = 0.08;
constexpr double kWidestGap = 4;
constexpr double kComfortableSide = 32;
// On the screen, a whole magnification must reach this fraction of the size that would fit.
constexpr double kWholeEnough = 0.93;
// Past these, an uneven pixel no longer shows.
constexpr double kMostEvenedZoom = 8;
constexpr int kWidestEvenedPicture = 128;
// Some PDF and SVG viewers blur whatever they enlarge, so pictures go in already enlarged.
constexpr int kEmbeddedSide = 128;

}  // namespace

Lattice fit_lattice(QSize pixels, int columns, int rows, QSizeF room, const Frame& frame) {
  const double ratio = frame.pixel_ratio;
  const double width = std::floor(std::max(room.width(), 1.0) * ratio + 1e-6);
  const double height = std::floor(std::max(room.height(), 1.0) * ratio + 1e-6);
  const auto gap_for = [&](double side, double share) {
    const double exact = std::min(share * side, kWidestGap * ratio);
    return std::max(1.0, frame.for_export ? std::floor(exact) : std::round(exact));
  };

  // On a raster the gap gives way, so that the tiles may reach the next whole magnification.
  const double least_gap =
      gap_for(std::min(width / columns, height / rows), frame.vector ? kUsualGap : kLeastGap);
  const double fit = std::min((width - (columns - 1) * least_gap) / columns / pixels.width(),
                              (height - (rows - 1) * least_gap) / rows / pixels.height());
  const bool whole = fit >= 1 && (frame.for_export || std::floor(fit) >= kWholeEnough * fit);
  const double zoom = whole ? std::floor(fit) : fit;
  const QSizeF tile(std::max(1.0, std::floor(zoom * pixels.width())),
                    std::max(1.0, std::floor(zoom * pixels.height())));

  double gap = gap_for(std::min(tile.width(), tile.height()), kUsualGap);
  if (columns > 1) gap = std::min(gap, (width - columns * tile.width()) / (columns - 1));
  if (rows > 1) gap = std::min(gap, (height - rows * tile.height()) / (rows - 1));
  return {tile / ratio, std::max(0.0, std::floor(gap)) / ratio};
}

Lattice comfortable_lattice(QSize pixels, const Frame& frame) {
  const double side = std::max(pixels.width(), pixels.height());
  const double zoom = std::max(1.0, std::round(kComfortableSide * frame.pixel_ratio / side));
  return {QSizeF(pixels) * zoom / frame.pixel_ratio, snapped(2, frame)};
}

double snapped(double length, const Frame& frame) {
  return std::round(length * frame.pixel_ratio) / frame.pixel_ratio;
}

QPointF snapped(const QPointF& point, const Frame& frame) {
  return {snapped(point.x(), frame), snapped(point.y(), frame)};
}

QPointF placed(QSizeF content, const QRectF& room, const Frame& frame) {
  const QSizeF spare = (room.size() - content).expandedTo({0, 0}) / 2;
  return snapped(room.topLeft() + QPointF(spare.width(), frame.for_export ? 0 : spare.height()),
                 frame);
}

QRectF zoomed(const QRectF& rect, const QRectF& area, const Frame& frame) {
  const Zoom& zoom = frame.zoom;
  if (zoom.factor == 1) return rect;
  const QPointF corner =
      area.topLeft() + QPointF(zoom.corner.x() * area.width(), zoom.corner.y() * area.height());
  const QPointF origin = snapped(area.topLeft() - corner * zoom.factor, frame);
  return {snapped(origin + rect.topLeft() * zoom.factor, frame),
          QSizeF(snapped(rect.width() * zoom.factor, frame),
                 snapped(rect.height() * zoom.factor, frame))};
}

QPoint pixel_under(const QPointF& point, const QRectF& rect, QSize pixels) {
  const auto index = [](double share, int count) {
    return std::clamp(static_cast<int>(share * count), 0, count - 1);
  };
  return {index((point.x() - rect.left()) / rect.width(), pixels.width()),
          index((point.y() - rect.top()) / rect.height(), pixels.height())};
}

void draw_pixels(QPainter& painter, const QRectF& rect, const QImage& image, const Frame& frame) {
  const bool reduced = rect.width() * frame.pixel_ratio < image.width() - 0.5;
  const double zoom = rect.width() * frame.pixel_ratio / image.width();
  const bool uneven = !frame.for_export && zoom > 1 && zoom < kMostEvenedZoom &&
                      image.width() <= kWidestEvenedPicture &&
                      std::abs(zoom - std::round(zoom)) > 1e-3;
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, reduced || uneven);
  if (frame.vector) {
    const double wanted = std::max<double>(kEmbeddedSide, 3 * rect.width());
    const int factor = std::max(1, qRound(wanted / std::max(image.width(), image.height())));
    painter.drawImage(rect, image.scaled(image.size() * factor));
  } else if (uneven) {
    // Enlarged past the size and then reduced smoothly, all pixels look equally wide and sharp.
    painter.drawImage(rect, image.scaled(image.size() * std::ceil(zoom)));
  } else {
    painter.drawImage(rect, image);
  }
  painter.setRenderHint(QPainter::Antialiasing, true);
}

void draw_gaps(QPainter& painter, const std::vector<QRectF>& tiles, double gap,
               const Frame& frame) {
  if (!frame.vector || gap <= 0) return;
  QPainterPath gaps;
  for (const QRectF& tile : tiles)
    gaps.addRect(tile.adjusted(-gap / 2, -gap / 2, gap / 2, gap / 2));
  painter.strokePath(
      gaps, QPen(frame.style.background(), gap, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
}

void draw_highlight(QPainter& painter, const QRectF& rect, const Style& style) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(QPen(style.highlight(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(rect);
  painter.restore();
}

}  // namespace patchscope
