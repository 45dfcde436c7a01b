#include "core/data/survey.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/base/quantities.h"
#include "core/data/pixelwise.h"
#include "core/data/reading.h"
#include "core/numeric/product.h"

namespace patchscope {

std::vector<PatchStage> preprocessing_stages(const Preprocess& preprocess, const Matrix& raw) {
  std::vector<PatchStage> stages{{"As cut", raw}};
  Preprocess so_far{.log_floor = preprocess.log_floor};
  const auto add_step = [&](auto Preprocess::*step, const char* title) {
    if (!(preprocess.*step)) return;
    so_far.*step = preprocess.*step;
    stages.push_back({title, so_far.prepare(raw)});
  };
  add_step(&Preprocess::srgb_to_linear, "Linear");
  add_step(&Preprocess::log, "Log");
  add_step(&Preprocess::remove_patch_mean, "Less own mean");
  add_step(&Preprocess::patch_norm, "Scaled");

  if (preprocess.pixelwise) {
    // Turned back from the principal axes, so that colours stay recognisable.
    Matrix standardised = preprocess.apply(raw);
    mix_channels(standardised.values(), preprocess.eigenvectors.transposed());
    stages.push_back({"Standardised", std::move(standardised)});
    return stages;
  }
  const int size = preprocess.shape.size();
  const bool only_rotates = preprocess.whiten == preprocess.dewhiten.transposed();
  if (only_rotates) return stages;
  const Matrix whitened = preprocess.apply(raw);
  stages.push_back({"Components kept", preprocess.patch_pixels(whitened)});
  // ZCA's result is pixels already, and its matrix, unlike PCA's, is symmetric.
  const bool in_pixels = preprocess.dimension() == size && size > 1 &&
                         std::abs(preprocess.whiten(0, 1) - preprocess.whiten(1, 0)) <
                             1e-4 * std::abs(preprocess.whiten(0, 0));
  const Operand axes = Operand(preprocess.eigenvectors).row_range(0, preprocess.dimension());
  stages.push_back({"Whitened", in_pixels ? whitened : product(whitened, axes)});
  return stages;
}

DisplayRange::DisplayRange(const Image& image) {
  PixelCounts counts;
  counts.add(image);
  // Data that fill little of their scale, such as 12 bits in 16, would look black.
  const bool fits = counts.low >= 0 && counts.high <= 1 && counts.high > 0.55F;
  if (fits || counts.high <= counts.low) return;
  black = std::min(counts.low, 0.0F);
  white = counts.high;
}

Image DisplayRange::apply(Image image) const {
  for (float& value : image.pixels) {
    value = std::isfinite(value) ? std::clamp((value - black) / (white - black), 0.0F, 1.0F) : 0;
  }
  return image;
}

std::vector<Thumbnail> make_thumbnails(const std::vector<FileReport>& files,
                                       const Preprocess& preprocess, const Settings& settings,
                                       int count, int side, const Progress& progress) {
  std::vector<FileReport> used;
  std::ranges::copy_if(files, std::back_inserter(used), &FileReport::used);
  const DataOptions options(settings);
  ReadOptions reading = read_options(options, preprocess);
  if (preprocess.reading_version == 1) reading = as_version_1(reading);
  reading.progress = {progress.stop};
  const FullScale scale = FullScale::of_own_files(preprocess, options, files);
  const int chosen = std::min<int>(count, used.size());
  std::vector<Thumbnail> thumbnails;
  for (int f = 0; f < chosen; ++f) {
    const FileReport& report = used[f * used.size() / chosen];
    const std::filesystem::path& path = report.path;
    reading.part = report.part;
    const ImageFile file = open_image_file(report.file, reading);
    for (int index = 0; index < std::min(file.count, count / chosen); ++index) {
      Image image = file.image(index);
      const double white = scale.white(image.full_scale, report.pixels);
      image = in_shares(std::move(image), white);
      const int factor = (std::max(image.height, image.width) + side - 1) / side;
      const std::string suffix = file.count > 1 ? fmt::format(" [{}]", index) : "";
      image = downscaled(std::move(image), factor);
      thumbnails.push_back({path.filename().string() + suffix, DisplayRange(image).apply(image)});
    }
    progress.report((f + 1.0) / chosen);
  }
  return thumbnails;
}

MemoryEstimate estimate_memory(const std::vector<FileReport>& files, const Settings& settings) {
  const DataOptions options(settings);
  double area = options.patch_size * options.patch_size;
  double whole_items = 0;
  double largest_image = 0;
  bool cuts = false;
  for (const FileReport& file : files) {
    if (!file.used()) continue;
    const int pixels =
        (file.shape.height / options.downscale) * (file.shape.width / options.downscale);
    if (area == 0) area = pixels;
    whole_items += pixels == area ? file.images : 0;
    cuts = cuts || pixels > area;
    largest_image = std::max<double>(largest_image, file.shape.size());
  }
  double patches = whole_items + (cuts ? kUsualPatches : 0);
  if (options.patches > 0 && (cuts || options.patches < patches)) patches = options.patches;

  const double raw = area * (options.colour ? 3 : 1);
  const bool by_count =
      options.whitening != "none" && options.variance == 0 && options.components > 0;
  const double whitened = by_count ? std::min<double>(options.components, raw) : raw;
  return {.loading = sizeof(float) * (patches * (raw + whitened) + 2 * largest_image),
          .training = sizeof(float) * patches * whitened};
}

std::string contents_text(const FileReport& file) {
  return fmt::format("{}{} × {}, {}", file.images > 1 ? count_text(file.images) + " of " : "",
                     file.shape.width, file.shape.height,
                     file.shape.channels == 3 ? "colour" : "grey");
}

std::string odd_pixels_text(const PixelCounts& counts) {
  std::vector<std::string> parts;
  const auto add = [&](std::int64_t count, const char* kind) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count_text(count), kind));
  };
  add(counts.nan, "NaN");
  add(counts.transparent, "transparent");
  add(counts.infinite, "infinite");
  add(counts.zero, "zero");
  add(counts.saturated, "saturated");
  add(counts.flat_images, counts.flat_images == 1 ? "flat image" : "flat images");
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace patchscope
