#pragma once

#include <QImage>
#include <filesystem>

#include "ui/figures/figure.h"

class QPdfWriter;

// Figures as files. All of this may run on any thread, and throws InputError or Cancelled.

namespace patchscope {

/// How a figure is set on paper, whatever the window's size and theme.
struct PrintFormat {
  double width_mm = 180;
  double height_mm = 0;  ///< At 0, what suits the figure.
  double dpi = 600;      ///< Of a PNG.
  double font_pt = 8;
  bool dark = false;

  static constexpr double kLeastMm = 20;
  static constexpr double kMostMm = 2000;
  static constexpr double kLeastDpi = 30;
  static constexpr double kMostDpi = 2400;
  static constexpr double kLeastPt = 4;
  static constexpr double kMostPt = 48;

  /// The painter's unit is a fixed share of the font size, so lines and gaps follow the type.
  double mm_per_unit() const;
  /// For the whole width, and as yet with no height.
  Frame frame(bool vector) const;
};

/// Of the whole picture, in mm.
QSizeF printed_size(const Figure& figure, const PrintFormat& format, bool vector);

QImage render_image(const Figure& figure, const PrintFormat& format, const Progress& progress = {});
/// The layout of a PNG or of a vector file, in an image no larger than `most`.
QImage render_preview(const Figure& figure, const PrintFormat& format, bool vector, QSize most);
QByteArray render_png(const Figure& figure, const PrintFormat& format,
                      const Progress& progress = {});
QByteArray render_pdf(const Figure& figure, const PrintFormat& format,
                      const Progress& progress = {});
QByteArray render_svg(const Figure& figure, const PrintFormat& format,
                      const Progress& progress = {});

/// Starts to paint on pages of this size, in the units of `format` and with lossless images.
void begin_pdf(QPainter& painter, QPdfWriter& writer, QSizeF page_mm, const PrintFormat& format);

/// .png, .pdf and .svg for the picture, and .csv, .tex and .md for its numbers.
const std::vector<std::string>& figure_extensions();
/// Atomically, in the format that the extension names.
void write_figure(const std::filesystem::path& path, const Figure& figure,
                  const PrintFormat& format, const Progress& progress = {});

}  // namespace patchscope
