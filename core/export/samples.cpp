#include "core/export/samples.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/data/image_writer.h"
#include "core/data/npy_writer.h"
#include "core/data/size_limits.h"
#include "core/export/extension.h"
#include "core/export/image_samples.h"
#include "core/export/numbered_files.h"
#include "core/export/pictures.h"

namespace patchscope {
namespace {

using Form = SampleExport::Form;

constexpr int kSamplesPerChunk = 4096;

double full_scale_of(const SampleExport& request) { return request.bits == 16 ? 65535 : 255; }

float peak_of(std::span<const float> values) {
  float peak = std::numeric_limits<float>::min();
  for (const float value : values) peak = std::max(peak, std::abs(value));
  return peak;
}

/// With its top left corner at (top, left).
void paint_sample(Image& image, int top, int left, std::span<const float> picture,
                  const PatchShape& shape, int zoom, float limit) {
  for (int y = 0; y < shape.height * zoom; ++y) {
    for (int x = 0; x < shape.width * zoom; ++x) {
      const int pixel = (y / zoom) * shape.width + x / zoom;
      for (int c = 0; c < shape.channels; ++c) {
        image.at(top + y, left + x, c) = 0.5F + 0.5F * picture[pixel * shape.channels + c] / limit;
      }
    }
  }
}

void write_sample_array(const std::filesystem::path& path, const Model& model,
                        const Preprocess& preprocess, const SampleExport& request,
                        const Progress& progress) {
  require_extension(path, {".npy"});
  require_writable(path);
  const Matrix samples = model.sample(request.count, request.seed, progress.part(0, 0.7));
  const bool whitened = request.form == Form::whitened || preprocess.as_is;
  write_npy_in_chunks(path, [&](const AppendValues& append) {
    for (int first = 0; first < request.count; first += kSamplesPerChunk) {
      progress.report(0.7 + 0.3 * first / request.count);
      Matrix chunk = samples.row_range(first, std::min(kSamplesPerChunk, request.count - first));
      if (!whitened) chunk = preprocess.patch_pixels(chunk);
      append(chunk.values());
    }
    if (whitened) return std::vector{samples.cols()};
    std::vector shape{preprocess.shape.height, preprocess.shape.width};
    if (preprocess.shape.channels == 3) shape.push_back(3);
    return shape;
  });
}

float write_sample_mosaic(const std::filesystem::path& path, const Model& model,
                          const Preprocess& preprocess, const SampleExport& request,
                          const Progress& progress) {
  require_extension(path, {".png", ".tif", ".tiff"});
  require_writable(path);
  const PatchShape& shape = preprocess.shape;
  const int gap = (request.zoom + 1) / 2;
  const int down = shape.height * request.zoom + gap;
  const int across = shape.width * request.zoom + gap;
  const int square = static_cast<int>(std::ceil(std::sqrt(1.0 * request.count * down / across)));
  const int columns = std::min(request.count, square);
  const int rows = (request.count + columns - 1) / columns;
  Image mosaic(1LL * rows * down - gap, 1LL * columns * across - gap, shape.channels);
  std::ranges::fill(mosaic.pixels, 1);

  const Matrix pictures =
      patch_pictures(preprocess, model.sample(request.count, request.seed, progress.part(0, 0.5)));
  const float limit = limit_for_most_pixels(pictures);
  for (int i = 0; i < request.count; ++i) {
    progress.report(0.5 + 0.25 * i / request.count);
    paint_sample(mosaic, i / columns * down, i % columns * across, pictures.row(i), shape,
                 request.zoom, request.rescale_each ? peak_of(pictures.row(i)) : limit);
  }
  const std::string bytes = encode_image(path, mosaic, full_scale_of(request));
  progress.report(1);
  write_file(path, bytes);
  return limit;
}

float write_sample_images(const std::filesystem::path& folder, const Model& model,
                          const Preprocess& preprocess, const SampleExport& request,
                          const Progress& progress) {
  NumberedFiles files(folder, "sample", request.count);
  const Matrix pictures =
      patch_pictures(preprocess, model.sample(request.count, request.seed, progress.part(0, 0.5)));
  const float limit = peak_of(pictures.values());

  const PatchShape& shape = preprocess.shape;
  Image image(shape.height * request.zoom, shape.width * request.zoom, shape.channels);
  for (int i = 0; i < request.count; ++i) {
    progress.report(0.5 + 0.5 * i / request.count);
    paint_sample(image, 0, 0, pictures.row(i), shape, request.zoom,
                 request.rescale_each ? peak_of(pictures.row(i)) : limit);
    files.add(i, encode_image("sample.png", image, full_scale_of(request)));
  }
  files.commit();
  return limit;
}

}  // namespace

std::optional<float> write_samples(const std::filesystem::path& path, const Model& model,
                                   const Preprocess& preprocess, const SampleExport& request,
                                   const Progress& progress) {
  if (request.form == Form::images && request.count > SampleExport::kMostImages) {
    throw InputError(
        fmt::format("At most {} samples can be written one to a file. Write a .npy file instead.",
                    SampleExport::kMostImages));
  }
  if (model.offers<ImageModel>()) {
    write_image_samples(path, model.as<ImageModel>(), preprocess, request, progress);
    return std::nullopt;
  }
  if (request.canvas.height > 0 || request.canvas.wraps || request.smooth || request.effort != 1) {
    throw InputError(fmt::format(
        "A model of the kind {} draws only patches of its own size. The choices of size, wrapping, "
        "smoothing and effort are for a model of whole images, such as the preset texture trains.",
        model.kind()));
  }
  const double values = 1.0 * request.count * (preprocess.shape.size() + model.dimension());
  check_memory(2 * sizeof(float) * values, fmt::format("A set of {} samples", request.count));
  if (request.form == Form::mosaic || request.form == Form::images) {
    const auto write = request.form == Form::mosaic ? write_sample_mosaic : write_sample_images;
    const float white = write(path, model, preprocess, request, progress);
    return request.rescale_each ? std::nullopt : std::optional(white);
  }
  write_sample_array(path, model, preprocess, request, progress);
  return std::nullopt;
}

}  // namespace patchscope
