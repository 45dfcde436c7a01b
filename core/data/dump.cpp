#include "core/data/dump.h"

#include <fmt/format.h>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/data/npy_writer.h"
#include "core/data/reading.h"

namespace patchscope {
namespace {

ReadOptions plain_read_options(const Settings& settings) {
  const DataOptions options(settings);
  return read_options(options,
                      {.shape = {options.patch_size, options.patch_size, options.colour ? 3 : 1},
                       .srgb_to_linear = options.srgb_to_linear});
}

}  // namespace

std::vector<FileReport> report_files(const Paths& paths, const Settings& settings,
                                     const Progress& progress) {
  return stream_images(
      find_sources(paths, progress), plain_read_options(settings), [](const StreamedImage&) {},
      progress);
}

std::vector<FileReport> dump_pixels(const Paths& paths, const Settings& settings,
                                    const std::filesystem::path& out, const Progress& progress) {
  require_writable(out);
  const Sources sources = find_sources(paths, progress);
  ReadOptions options = plain_read_options(settings);
  options.hide_transparent = false;
  PatchShape shape;
  const auto measure = [&](const StreamedImage& item) {
    const Image& image = item.image;
    if (shape.height > 0 && (image.height != shape.height || image.width != shape.width)) {
      throw InputError(fmt::format(
          "One array cannot hold images of different sizes: {} has {} × {}, after {} × {}.",
          item.file.string(), image.width, image.height, shape.width, shape.height));
    }
    shape = {image.height, image.width, std::max(shape.channels, image.channels)};
  };
  std::vector<FileReport> files = stream_images(sources, options, measure, progress.part(0, 0.5));

  write_npy_in_chunks(out, [&](const AppendValues& append) {
    const auto write = [&](StreamedImage item) {
      append(with_channels(std::move(item.image), shape.channels).pixels);
    };
    stream_images(sources, options, write, progress.part(0.5, 1));
    std::vector item_shape{shape.height, shape.width};
    if (shape.channels == 3) item_shape.push_back(3);
    return item_shape;
  });
  return files;
}

}  // namespace patchscope
