#include "core/export/image_samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/atomic_file.h"
#include "core/data/image_writer.h"
#include "core/data/npy_writer.h"
#include "core/data/pixelwise.h"
#include "core/data/size_limits.h"
#include "core/export/extension.h"
#include "core/export/numbered_files.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// In pixels of a sample.
constexpr int kGapBetweenImages = 4;

struct ImageSampleWriter {
  Image whitened(int index) const {
    const double count = request.count;
    return model.finish(model.start_sample(canvas, request.seed, index),
                        {request.effort, request.smooth},
                        progress.part(index / count, (index + 1) / count));
  }

  /// With its top left corner at (top, left).
  void paint(int index, Image& sheet, int top, int left) const {
    Image sample = raw_image(whitened(index), preprocess);
    if (request.rescale_each) {
      const auto [low, high] = std::ranges::minmax(sample.pixels);
      for (float& value : sample.pixels) value = (value - low) / std::max(high - low, 1e-20F);
    }
    for (int y = 0; y < sample.height * request.zoom; ++y) {
      for (int x = 0; x < sample.width * request.zoom; ++x) {
        std::copy_n(&sample.at(y / request.zoom, x / request.zoom), sample.channels,
                    &sheet.at(top + y, left + x));
      }
    }
  }

  void write_array(const std::filesystem::path& path) const {
    require_extension(path, {".npy"});
    require_writable(path);
    check_memory(1.0 * sizeof(float) * request.count * canvas.height * canvas.width * channels,
                 fmt::format("A set of {} samples", request.count));
    const bool as_drawn = request.form == SampleExport::Form::whitened;
    write_npy_in_chunks(path, [&](const AppendValues& append) {
      for (int i = 0; i < request.count; ++i) {
        Image sample = as_drawn ? whitened(i) : raw_image(whitened(i), preprocess);
        if (!as_drawn) scale(sample.pixels, static_cast<float>(preprocess.pixel_scale));
        append(sample.pixels);
      }
      std::vector shape{canvas.height, canvas.width};
      if (channels == 3) shape.push_back(3);
      return shape;
    });
  }

  void write_mosaic(const std::filesystem::path& path) const {
    require_extension(path, {".png", ".tif", ".tiff"});
    require_writable(path);
    const long long gap = 1LL * kGapBetweenImages * request.zoom;
    const long long down = 1LL * canvas.height * request.zoom + gap;
    const long long across = 1LL * canvas.width * request.zoom + gap;
    const int columns = static_cast<int>(
        std::min<double>(request.count, std::ceil(std::sqrt(1.0 * request.count * down / across))));
    const int rows = (request.count + columns - 1) / columns;
    Image sheet(rows * down - gap, columns * across - gap, channels);
    std::ranges::fill(sheet.pixels, 1);
    for (int i = 0; i < request.count; ++i) {
      paint(i, sheet, static_cast<int>(i / columns * down), static_cast<int>(i % columns * across));
    }
    write_file(path, encode_image(path, sheet, white));
  }

  void write_each(const std::filesystem::path& folder) const {
    Image image(1LL * canvas.height * request.zoom, 1LL * canvas.width * request.zoom, channels);
    NumberedFiles files(folder, "sample", request.count);
    for (int i = 0; i < request.count; ++i) {
      paint(i, image, 0, 0);
      files.add(i, encode_image("sample.png", image, white));
    }
    files.commit();
  }

  const ImageModel& model;
  const Preprocess& preprocess;
  const SampleExport& request;
  const Progress& progress;
  Canvas canvas;
  int channels = preprocess.shape.channels;
  double white = request.bits == 16 ? 65535 : 255;
};

}  // namespace

void write_image_samples(const std::filesystem::path& path, const ImageModel& model,
                         const Preprocess& preprocess, const SampleExport& request,
                         const Progress& progress) {
  Canvas canvas = request.canvas;
  if (canvas.height == 0) canvas = {preprocess.shape.height, preprocess.shape.width, canvas.wraps};
  model.require_size(canvas.height, canvas.width);
  const ImageSampleWriter writer{model, preprocess, request, progress, canvas};
  if (request.form == SampleExport::Form::mosaic) return writer.write_mosaic(path);
  if (request.form == SampleExport::Form::images) return writer.write_each(path);
  writer.write_array(path);
}

}  // namespace patchscope
