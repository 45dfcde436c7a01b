#include <libexif/exif-data.h>

#include <string>

#include "core/data/formats/readers.h"

namespace patchscope {

int exif_orientation(std::span<const unsigned char> exif) {
  const std::string mark("Exif\0\0", 6);
  std::string block(exif.begin(), exif.end());
  if (!block.starts_with(mark)) block.insert(0, mark);
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  if (!data) return 1;
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  return exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
}

}  // namespace patchscope
