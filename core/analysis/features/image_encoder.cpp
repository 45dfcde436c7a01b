#include "core/analysis/features/image_encoder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kEncodedAtOnce = 4096;
/// So many patches' codes stay in cache until they are pooled.
constexpr int kPooledAtOnce = 64;

}  // namespace

ImageEncoder::ImageEncoder(FeatureMap map, FeatureSink sink, const Progress& progress)
    : map_(std::move(map)),
      coder_(map_),
      sink_(std::move(sink)),
      progress_{progress.stop},
      batch_(kEncodedAtOnce, map_.preprocess->shape.size()) {}

void ImageEncoder::check_grid(int rows, int columns, const StreamedImage& item) {
  const std::pair grid(rows, columns);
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
  const int rows = (image.height - patch.height) / stride + 1;
  const int columns = (width - patch.width) / stride + 1;
  check_grid(rows, columns, item);
  pending_.push_back({rows * columns, item.label, PooledGrid(map_.options, rows, columns)});
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      image.copy_patch(row * stride, image.padding + column * stride, patch, batch_.row(filled_));
      if (++filled_ == batch_.rows()) encode_batch();
    }
  }
  return map_.options.per_patch ? rows * columns : 1;
}

void ImageEncoder::finish() {
  if (filled_ > 0) encode_batch();
}

void ImageEncoder::pool(const Matrix& raw, std::span<const Stretch> stretches) {
  const Matrix codes = coder_.quick() ? Matrix() : coder_(raw, progress_);
  parallel_for(stretches.size(), [&](int image, int /*worker*/) {
    progress_.check();
    const int end = stretches[image].first + stretches[image].count;
    for (int first = stretches[image].first; first < end; first += kPooledAtOnce) {
      const int count = std::min(kPooledAtOnce, end - first);
      pending_[image].grid.add(coder_.quick() ? coder_(raw.row_range(first, count))
                                              : codes.row_range(first, count));
    }
  });
}

void ImageEncoder::encode_batch() {
  const Matrix raw = batch_.row_range(0, std::exchange(filled_, 0));
  std::vector<Stretch> stretches;
  for (int first = 0; first < raw.rows(); first += stretches.back().count) {
    Pending& image = pending_[stretches.size()];
    stretches.push_back({first, std::min(image.patches_left, raw.rows() - first)});
    image.patches_left -= stretches.back().count;
  }

  Matrix rows;
  std::vector<std::string> labels;
  if (map_.options.per_patch) {
    rows = coder_(raw, progress_);
    if (map_.options.pooling == "magnitude") take_magnitudes(rows.values());
    for (std::size_t i = 0; i < stretches.size(); ++i)
      labels.insert(labels.end(), stretches[i].count, pending_[i].label);
  } else {
    pool(raw, stretches);
    const int finished = std::ranges::count(pending_, 0, &Pending::patches_left);
    rows = Matrix(finished, pending_.front().grid.cells().size());
    for (int i = 0; i < finished; ++i) {
      std::ranges::copy(pending_[i].grid.cells().values(), rows.row(i).begin());
      labels.push_back(pending_[i].label);
    }
  }
  while (!pending_.empty() && pending_.front().patches_left == 0) pending_.pop_front();
  if (labels.empty()) return;
  scale_features(rows, map_.options);
  if (map_.depth > 0) rows = map_.stack->apply(std::move(rows), map_.depth);
  sink_(rows, labels);
}

void scale_features(Matrix& rows, const FeatureOptions& options) {
  if (options.scaling == "none") return;
  if (options.scaling == "root") {
    for (float& value : rows.values()) value = std::copysign(std::sqrt(std::abs(value)), value);
  }
  std::vector<float> factors = row_norms(rows);
  for (float& factor : factors) factor = factor > 0 ? 1 / factor : 0;
  scale_rows(rows, factors);
}

}  // namespace patchscope
