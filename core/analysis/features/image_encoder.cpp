#include "core/analysis/features/image_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/error.h"
#include "core/data/size_limits.h"
#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kEncodedAtOnce = 4096;

/// The patches along one side of a grid that a pooling cell covers. Cells overlap by a patch where
/// the grid does not divide evenly, so that they lie symmetrically and none is empty.
struct Cell {
  Cell(int index, int cells, int patches)
      : first(1LL * index * patches / cells),
        end((1LL * (index + 1) * patches + cells - 1) / cells) {}

  bool covers(int patch) const { return patch >= first && patch < end; }
  int size() const { return end - first; }

  int first;
  int end;
};

}  // namespace

ImageEncoder::ImageEncoder(FeatureMap map, FeatureSink sink, const Progress& progress)
    : map_(std::move(map)),
      sink_(std::move(sink)),
      progress_{progress.stop},
      batch_(kEncodedAtOnce, map_.preprocess->shape.size()) {}

void ImageEncoder::check_grid(const Pending& image, const StreamedImage& item) {
  const std::pair grid(image.rows, image.columns);
  if (first_grid_.first == 0) first_grid_ = grid;
  if (grid == first_grid_ || map_.options.pool > 0 || map_.options.per_patch) return;
  throw InputError(fmt::format(
      "{} gives a grid of {} × {} patches, and earlier images gave {} × {}. Images of different "
      "sizes need pooling (--pool), or a row for each patch (features --per-patch).",
      item.file.string(), grid.second, grid.first, first_grid_.second, first_grid_.first));
}

int ImageEncoder::add(const StreamedImage& item) {
  const Image& image = item.image;
  const PatchShape& patch = map_.preprocess->shape;
  const int width = image.width - 2 * image.padding;
  if (image.height < patch.height || width < patch.width) {
    throw InputError(fmt::format("{} has {} × {} pixels, too few for the model's patch of {} × {}.",
                                 item.file.string(), width, image.height, patch.width,
                                 patch.height));
  }
  const int stride = map_.options.stride > 0 ? map_.options.stride : std::max(1, patch.width / 2);
  const Pending grid{.rows = (image.height - patch.height) / stride + 1,
                     .columns = (width - patch.width) / stride + 1,
                     .label = item.label};
  check_grid(grid, item);
  pending_.push_back(grid);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      image.copy_patch(row * stride, image.padding + column * stride, patch, batch_.row(filled_));
      if (++filled_ == batch_.rows()) encode_batch();
    }
  }
  return map_.options.per_patch ? grid.rows * grid.columns : 1;
}

void ImageEncoder::finish() {
  if (filled_ > 0) encode_batch();
}

void ImageEncoder::pool(std::span<const float> code, Pending& image) const {
  const int cells = map_.options.pool;
  const bool largest = map_.options.pooling == "max";
  if (image.encoded == 0) {
    const double places = cells > 0 ? 1.0 * cells * cells : 1.0 * image.rows * image.columns;
    check_memory(8 * sizeof(float) * places * code.size(),
                 "One image's features, with their copies,");
    image.features.assign(places * code.size(), largest ? std::numeric_limits<float>::lowest() : 0);
  }
  if (cells == 0) {
    std::ranges::copy(code, &image.features[image.encoded * code.size()]);
    return;
  }
  for (int y = 0; y < cells; ++y) {
    const Cell down(y, cells, image.rows);
    if (!down.covers(image.encoded / image.columns)) continue;
    for (int x = 0; x < cells; ++x) {
      const Cell across(x, cells, image.columns);
      if (!across.covers(image.encoded % image.columns)) continue;
      const std::span pooled(&image.features[(y * cells + x) * code.size()], code.size());
      if (largest) {
        std::ranges::transform(pooled, code, pooled.begin(), std::ranges::max);
      } else {
        add_scaled(pooled, code, 1.0F / (down.size() * across.size()));
      }
    }
  }
}

void ImageEncoder::encode_batch() {
  const FeatureOptions& options = map_.options;
  const Matrix whitened = map_.preprocess->apply(batch_.row_range(0, std::exchange(filled_, 0)));
  Matrix codes = map_.model->as<Encoder>().encode(
      whitened, options.posterior_mean ? Encoding::mean : Encoding::mode, progress_);
  if (options.pooling == "magnitude") {
    for (float& value : codes.values()) value = std::abs(value);
  }

  std::vector<float> finished;
  std::vector<std::string> labels;
  for (int r = 0; r < codes.rows(); ++r) {
    Pending& image = pending_.front();
    if (!options.per_patch) pool(codes.row(r), image);
    const bool complete = ++image.encoded == image.rows * image.columns;
    if (complete || options.per_patch) {
      const std::span<const float> row = options.per_patch ? codes.row(r) : image.features;
      finished.insert(finished.end(), row.begin(), row.end());
      labels.push_back(image.label);
    }
    if (complete) pending_.pop_front();
  }
  if (labels.empty()) return;
  Matrix rows(labels.size(), finished.size() / labels.size(), finished);
  if (map_.depth > 0) rows = map_.stack->apply(std::move(rows), map_.depth);
  sink_(rows, labels);
}

}  // namespace patchscope
