#include "ui/export/png_encoder.h"

#include <png.h>

#include <QScopeGuard>

namespace patchscope {

QByteArray encode_png(const QImage& image, const Progress& progress) {
  // In memory, and with a valid image, libpng can only run out of room.
  const auto fail = [](png_structp, png_const_charp) { throw std::bad_alloc(); };
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto release = qScopeGuard([&] { png_destroy_write_struct(&png, &info); });
  if (!info) throw std::bad_alloc();

  QByteArray bytes;
  const auto append = [](png_structp from, png_bytep data, std::size_t size) {
    static_cast<QByteArray*>(png_get_io_ptr(from))->append(QByteArrayView(data, size));
  };
  png_set_write_fn(png, &bytes, append, [](png_structp) {});
  png_set_IHDR(png, info, image.width(), image.height(), 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_pHYs(png, info, image.dotsPerMeterX(), image.dotsPerMeterY(), PNG_RESOLUTION_METER);
  png_write_info(png, info);
  for (int y = 0; y < image.height(); ++y) {
    progress.report(1.0 * y / image.height());
    const QImage row = image.copy(0, y, image.width(), 1).convertToFormat(QImage::Format_RGB888);
    png_write_row(png, row.constBits());
  }
  png_write_end(png, info);
  return bytes;
}

}  // namespace patchscope
