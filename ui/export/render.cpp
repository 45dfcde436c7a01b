#include "ui/export/render.h"

#include <fmt/format.h>

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/export/extension.h"
#include "ui/export/png_encoder.h"
#include "ui/export/svg_fonts.h"

namespace patchscope {
namespace {

constexpr double kMmPerInch = 25.4;
constexpr double kMmPerPoint = kMmPerInch / 72;
constexpr double kPaperMargin = 3;       // In the painter's units.
constexpr double kNarrowestFigure = 10;  // In ems.
constexpr double kVectorPixels = 100;    // So fine that rounding to them shows nowhere.
constexpr double kMostPixels = 250e6;
constexpr double kLongestSide = 32767;       // QPainter's limit.
constexpr double kLongestPageMm = 5080;      // PDF's limit.
constexpr double kPaintingShareOfPng = 0.1;  // Compressing takes the rest of the time.

/// The whole picture, with its margin.
Frame sheet_for(const Figure& figure, const PrintFormat& format, bool vector,
                const Progress& progress = {}) {
  Frame frame = format.frame(vector);
  frame.progress = progress;
  if (frame.rect.width() < kNarrowestFigure * frame.style.font_size) {
    throw InputError(fmt::format(
        "A width of {} mm has no room for {} pt type. Widen the figure, or use a smaller font.",
        format.width_mm, format.font_pt));
  }
  const Frame inner = frame.within({0, 0, frame.rect.width() - 2 * kPaperMargin, 0});
  // The slack covers rounding to device pixels.
  const double natural = figure.natural_height(inner) + 2 * kPaperMargin + 0.5;
  frame.rect.setHeight(format.height_mm > 0 ? format.height_mm / format.mm_per_unit() : natural);
  return frame;
}

void paint_sheet(QPainter& painter, const Figure& figure, const Frame& sheet) {
  painter.fillRect(sheet.rect.adjusted(0, 0, 2, 2), sheet.style.background());
  painter.setRenderHint(QPainter::Antialiasing);
  const double margin = kPaperMargin;
  figure.paint(painter, sheet.within(sheet.rect.adjusted(margin, margin, -margin, -margin)));
  sheet.progress.check();
}

QImage rastered(const Figure& figure, const Frame& sheet, double scale) {
  QImage image((sheet.rect.size() * scale).toSize().expandedTo({1, 1}), QImage::Format_RGB32);
  if (image.isNull()) throw std::bad_alloc();
  image.fill(sheet.style.background());
  QPainter painter(&image);
  painter.scale(scale, scale);
  paint_sheet(painter, figure, sheet);
  return image;
}

}  // namespace

double PrintFormat::mm_per_unit() const { return font_pt * kMmPerPoint / Style().font_size; }

Frame PrintFormat::frame(bool vector) const {
  return {.rect = {0, 0, width_mm / mm_per_unit(), 0},
          .style = {.dark = dark},
          .pixel_ratio = vector ? kVectorPixels : mm_per_unit() / kMmPerInch * dpi,
          .for_export = true,
          .vector = vector};
}

QSizeF printed_size(const Figure& figure, const PrintFormat& format, bool vector) {
  return sheet_for(figure, format, vector).rect.size() * format.mm_per_unit();
}

QImage render_image(const Figure& figure, const PrintFormat& format, const Progress& progress) {
  const Frame sheet = sheet_for(figure, format, false, progress);
  const QSizeF size = sheet.rect.size() * sheet.pixel_ratio;
  if (size.width() * size.height() > kMostPixels ||
      std::max(size.width(), size.height()) > kLongestSide) {
    throw InputError(
        fmt::format("An image of {:.0f} × {:.0f} pixels is too large. Lower the resolution or the "
                    "width, or write a PDF.",
                    size.width(), size.height()));
  }
  QImage image = rastered(figure, sheet, sheet.pixel_ratio);
  image.setDotsPerMeterX(qRound(format.dpi * 1000 / kMmPerInch));
  image.setDotsPerMeterY(image.dotsPerMeterX());
  return image;
}

QImage render_preview(const Figure& figure, const PrintFormat& format, bool vector, QSize most) {
  const Frame sheet = sheet_for(figure, format, vector);
  const QSizeF size = sheet.rect.size().scaled(most, Qt::KeepAspectRatio);
  // Twice as large and then reduced, or uneven pixels would show in the tiles.
  const QImage large = rastered(figure, sheet, 2 * size.width() / sheet.rect.width());
  return large.scaled(size.toSize(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
}

QByteArray render_png(const Figure& figure, const PrintFormat& format, const Progress& progress) {
  return encode_png(render_image(figure, format, progress.part(0, kPaintingShareOfPng)),
                    progress.part(kPaintingShareOfPng, 1));
}

void begin_pdf(QPainter& painter, QPdfWriter& writer, QSizeF page_mm, const PrintFormat& format) {
  // Qt sizes pages in whole points.
  const QSize points(qRound(page_mm.width() / kMmPerPoint),
                     qCeil(page_mm.height() / kMmPerPoint - 0.1));
  writer.setPageSize(QPageSize(points, {}, QPageSize::ExactMatch));
  writer.setPageMargins({});
  writer.setCreator("Patchscope");
  painter.begin(&writer);
  painter.setRenderHint(QPainter::LosslessImageRendering);
  const double scale = writer.width() / page_mm.width() * format.mm_per_unit();
  painter.scale(scale, scale);
}

QByteArray render_pdf(const Figure& figure, const PrintFormat& format, const Progress& progress) {
  const Frame sheet = sheet_for(figure, format, true, progress);
  const QSizeF page = sheet.rect.size() * format.mm_per_unit();
  if (page.height() > kLongestPageMm) {
    throw InputError(fmt::format(
        "A page of {:.0f} mm is taller than PDF allows. Show fewer things.", page.height()));
  }
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  QPainter painter;
  begin_pdf(painter, writer, page, format);
  paint_sheet(painter, figure, sheet);
  painter.end();
  return buffer.data();
}

QByteArray render_svg(const Figure& figure, const PrintFormat& format, const Progress& progress) {
  constexpr int kDotsPerMm = 100;
  const Frame sheet = sheet_for(figure, format, true, progress);
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(qRound(kDotsPerMm * kMmPerInch));
  generator.setSize((sheet.rect.size() * format.mm_per_unit() * kDotsPerMm).toSize());
  generator.setViewBox(sheet.rect);
  generator.setTitle("Figure");
  generator.setDescription("Made with Patchscope");
  QPainter painter(&generator);
  paint_sheet(painter, figure, sheet);
  painter.end();
  return with_embedded_fonts(buffer.data(), sheet.style);
}

const std::vector<std::string>& figure_extensions() {
  static const std::vector<std::string> kExtensions{".png", ".pdf", ".svg", ".csv", ".tex", ".md"};
  return kExtensions;
}

void write_figure(const std::filesystem::path& path, const Figure& figure,
                  const PrintFormat& format, const Progress& progress) {
  const std::string extension = require_extension(path, figure_extensions());
  require_writable(path);
  if (is_table_path(path)) return write_table(path, figure.table(), progress);
  const auto render = extension == ".png"   ? render_png
                      : extension == ".pdf" ? render_pdf
                                            : render_svg;
  const QByteArray bytes = render(figure, format, progress);
  progress.check();
  write_file(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace patchscope
