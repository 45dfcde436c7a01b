#include "ui/figures/views/texture_views.h"

#include <QPainter>
#include <cmath>

#include "core/data/pixelwise.h"
#include "core/data/survey.h"
#include "ui/figures/parts/lettering.h"
#include "ui/figures/parts/pixels.h"
#include "ui/figures/views/data_views.h"

namespace patchscope {
namespace {

/// In pixels of the sample.
constexpr int kGapBetweenCrops = 4;
constexpr int kGapBesideSample = 8;
/// A whole magnification must reach this fraction of the size that would fit.
constexpr double kWholeZoomEnough = 0.85;

/// `count` held-out crops from `first` on, one above the other.
Image stacked_crops(const Run& run, int first, int count) {
  const PatchShape& crop = run.preprocess->shape;
  Image image(1LL * count * crop.height, crop.width, crop.channels);
  std::ranges::copy(run.patches->held_out.row_range(first, count).values(), image.pixels.begin());
  return image;
}

class TextureFigure : public Figure {
 public:
  TextureFigure(const Run& run, const Image& sample) : raw_(raw_image(sample, *run.preprocess)) {
    const PatchShape& crop = run.preprocess->shape;
    const int pitch = crop.height + kGapBetweenCrops;
    const int crops =
        std::min(run.patches->held_out.rows(), (sample.height + kGapBetweenCrops) / pitch);
    data_left_ = sample.width + (crops > 0 ? kGapBesideSample : 0);
    sheet_ = QImage(data_left_ + (crops > 0 ? crop.width : 0), sample.height,
                    QImage::Format_ARGB32_Premultiplied);
    sheet_.fill(Qt::transparent);
    QPainter painter(&sheet_);
    painter.drawImage(0, 0, texture_picture(run, sample));
    for (int i = 0; i < crops; ++i) {
      painter.drawImage(data_left_, i * pitch, texture_picture(run, stacked_crops(run, i, 1)));
    }
  }

  void paint(QPainter& painter, const Frame& frame) const override {
    const QRectF area = zoom_area(frame);
    const double zoom = area.width() / sheet_.width();
    const double line = frame.style.line_height();
    painter.save();
    if (frame.zoom.factor == 1) {
      const QRectF titles(area.left(), area.top() - line, area.width(), line);
      painter.setFont(frame.style.font());
      painter.setPen(frame.style.text());
      draw_line(painter, titles, Qt::AlignLeft,
                QObject::tr("Sample, %1 × %2").arg(raw_.width).arg(raw_.height));
      if (data_left_ < sheet_.width()) {
        draw_line(painter, titles.adjusted(data_left_ * zoom, 0, 0, 0), Qt::AlignLeft,
                  QObject::tr("Data"));
      }
    }
    painter.setClipRect(area, Qt::IntersectClip);
    // Sharp pixels of uneven width would beat against a regular texture.
    const double device_zoom = zoom * frame.pixel_ratio;
    if (frame.vector || frame.zoom.factor > 1 || std::abs(std::remainder(device_zoom, 1)) < 1e-6) {
      draw_pixels(painter, zoomed(area, area, frame), sheet_, frame);
    } else {
      painter.setRenderHint(QPainter::SmoothPixmapTransform);
      painter.drawImage(area, sheet_);
    }
    painter.restore();
  }

  double natural_height(const Frame& frame) const override {
    const QRectF tall(0, 0, frame.rect.width(), kAnyHeight);
    return zoom_area(frame.within(tall)).height() + frame.style.line_height();
  }

  QRectF zoom_area(const Frame& frame) const override {
    const QRectF room = frame.rect.adjusted(0, frame.style.line_height(), 0, 0);
    const double fit = frame.pixel_ratio * std::max(0.0, std::min(room.width() / sheet_.width(),
                                                                  room.height() / sheet_.height()));
    const double zoom = std::floor(fit) >= kWholeZoomEnough * fit ? std::floor(fit) : fit;
    const QSizeF size = QSizeF(sheet_.size()) * zoom / frame.pixel_ratio;
    return {snapped(placed(size, room, frame), frame), size};
  }

  Table table() const override {
    Table table{.headings = {"Channel", "Row"}};
    for (int x = 0; x < raw_.width; ++x) table.headings.push_back(std::to_string(x));
    for (int c = 0; c < raw_.channels; ++c) {
      for (int y = 0; y < raw_.height; ++y) {
        std::vector<Cell>& row = table.rows.emplace_back(std::vector<Cell>{1.0 * c, 1.0 * y});
        for (int x = 0; x < raw_.width; ++x) row.emplace_back(raw_.at(y, x, c));
      }
    }
    return table;
  }

 private:
  Image raw_;
  QImage sheet_;
  int data_left_ = 0;
};

}  // namespace

QImage texture_picture(const Run& run, const Image& whitened) {
  constexpr int kCropsForTones = 16;
  const Image raw = raw_image(whitened, *run.preprocess);
  // Tones from the data hold still while the model learns.
  const int crops = std::min(run.patches->held_out.rows(), kCropsForTones);
  const DisplayRange range(crops > 0 ? raw_image(stacked_crops(run, 0, crops), *run.preprocess)
                                     : raw);
  return to_qimage(range.apply(raw));
}

FigurePtr texture_figure(const Run& run, const Image& sample) {
  return std::make_shared<TextureFigure>(run, sample);
}

std::vector<View> texture_views(const Scene& scene) {
  if (!scene.model().offers<ImageModel>()) return {};
  return {{"texture", QObject::tr("A large sample"),
           QObject::tr("An image drawn from the model, beside held-out crops of the data."),
           [](const Scene& shown, const Progress& progress) {
             const auto& model = shown.model().as<ImageModel>();
             const ImageChain chain = model.start_sample(kShownCanvas, shown.options.seed, 0);
             return texture_figure(shown.run, model.finish(chain, {}, progress));
           }}};
}

}  // namespace patchscope
