#include "core/data/preprocess.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/data/pixelwise.h"
#include "core/data/whitening.h"
#include "core/numeric/parallel.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kRowsAtOnce = 4096;

float linear_from_srgb(float value) {
  return value <= 0.04045F ? value / 12.92F : std::pow((value + 0.055F) / 1.055F, 2.4F);
}

double slope_of_linear(float value) {
  return value <= 0.04045F ? 1 / 12.92 : 2.4 / 1.055 * std::pow((value + 0.055) / 1.055, 1.4);
}

float srgb_from_linear(float value) {
  return value <= 0.0031308F ? value * 12.92F : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

PatchLevel prepare_patch(const Preprocess& preprocess, std::span<float> patch) {
  preprocess.apply_tone(patch);
  PatchLevel level;
  if (preprocess.remove_patch_mean) {
    level.mean = std::accumulate(patch.begin(), patch.end(), 0.0) / patch.size();
    for (float& value : patch) value -= level.mean;
  }
  if (preprocess.patch_norm > 0) {
    level.norm = norm(patch) / preprocess.patch_norm;
    if (level.norm > 0) scale(patch, 1 / level.norm);
  }
  return level;
}

Matrix with_mixed_channels(Matrix pictures, const Matrix& mixing) {
  mix_channels(pictures.values(), mixing);
  return pictures;
}

}  // namespace

Preprocess Preprocess::identity(int dimension) {
  const Matrix unit = Matrix::identity(dimension, dimension);
  return {.shape = PatchShape::holding(dimension),
          .as_is = true,
          .mean = std::vector<float>(dimension),
          .whiten = unit,
          .dewhiten = unit,
          .eigenvalues = std::vector<float>(dimension, 1),
          .eigenvectors = unit};
}

double Preprocess::variance_kept() const {
  const auto end_of_kept = eigenvalues.begin() + components_kept(*this);
  const double total = std::accumulate(eigenvalues.begin(), eigenvalues.end(), 0.0);
  return total > 0 ? std::accumulate(eigenvalues.begin(), end_of_kept, 0.0) / total : 1;
}

void Preprocess::validate() const {
  const int size = whiten.cols();
  const int kept = whiten.rows();
  const auto has_shape = [](const Matrix& m, int rows, int cols) {
    return m.rows() == rows && m.cols() == cols;
  };
  const double values = 1.0 * shape.height * shape.width * shape.channels;
  const bool shapes_agree = kept > 0 && shape.height > 0 && shape.width > 0 &&
                            (shape.channels == 1 || shape.channels == 3) &&
                            (pixelwise ? size == shape.channels && kept == size : size == values) &&
                            std::ssize(mean) == values && has_shape(dewhiten, size, kept) &&
                            std::ssize(eigenvalues) == size && has_shape(eigenvectors, size, size);
  if (!shapes_agree) throw InputError("The preprocessing's arrays do not fit its patch shape.");
  const bool finite = all_finite(mean) && all_finite(whiten.values()) &&
                      all_finite(dewhiten.values()) && all_finite(eigenvalues) &&
                      all_finite(eigenvectors.values()) &&
                      std::isfinite(pixel_scale + log_floor + patch_norm);
  if (!finite || pixel_scale <= 0 || log_floor <= 0 || patch_norm < 0) {
    throw InputError("The preprocessing holds a value that is out of range or not finite.");
  }
}

Matrix Preprocess::apply(const Matrix& raw) const { return project(prepare(raw)); }

Matrix Preprocess::prepare(Matrix raw, std::vector<PatchLevel>* levels) const {
  if (levels != nullptr) levels->resize(raw.rows());
  parallel_for((raw.rows() + kRowsAtOnce - 1) / kRowsAtOnce, [&](int block, int /*worker*/) {
    const int end = std::min(raw.rows(), (block + 1) * kRowsAtOnce);
    for (int r = block * kRowsAtOnce; r < end; ++r) {
      const PatchLevel level = prepare_patch(*this, raw.row(r));
      if (levels != nullptr) (*levels)[r] = level;
    }
  });
  return raw;
}

Matrix Preprocess::project(const Matrix& prepared, const Progress& progress) const {
  Matrix whitened(prepared.rows(), dimension());
  for (int first = 0; first < prepared.rows(); first += kRowsAtOnce) {
    Matrix centred = prepared.row_range(first, std::min(kRowsAtOnce, prepared.rows() - first));
    for (int r = 0; r < centred.rows(); ++r) add_scaled(centred.row(r), mean, -1);
    whitened.set_block(first, 0,
                       pixelwise ? with_mixed_channels(std::move(centred), whiten)
                                 : product_in_panels(centred, transpose(whiten), progress));
  }
  return whitened;
}

Matrix Preprocess::basis_pixels(const Matrix& vectors) const {
  return pixelwise ? with_mixed_channels(vectors, dewhiten) : product(vectors, transpose(dewhiten));
}

Matrix Preprocess::filter_pixels(const Matrix& vectors) const {
  return pixelwise ? with_mixed_channels(vectors, whiten.transposed()) : product(vectors, whiten);
}

Matrix Preprocess::patch_pixels(const Matrix& whitened) const {
  Matrix prepared = basis_pixels(whitened);
  for (int r = 0; r < prepared.rows(); ++r) add_scaled(prepared.row(r), mean);
  return prepared;
}

Matrix Preprocess::unprepare(Matrix prepared, std::span<const PatchLevel> levels) const {
  for (int r = 0; r < prepared.rows(); ++r) {
    for (float& value : prepared.row(r)) value = value * levels[r].norm + levels[r].mean;
  }
  undo_tone(prepared.values());
  return prepared;
}

void Preprocess::apply_tone(std::span<float> pixels) const {
  if (srgb_to_linear) std::ranges::transform(pixels, pixels.begin(), linear_from_srgb);
  if (!log) return;
  const auto floor = static_cast<float>(log_floor);
  for (float& value : pixels) value = std::log(std::max(value, floor));
}

void Preprocess::undo_tone(std::span<float> pixels) const {
  if (log) exponentiate(pixels);
  if (srgb_to_linear) std::ranges::transform(pixels, pixels.begin(), srgb_from_linear);
}

double Preprocess::log_tone_jacobian(std::span<const float> pixels) const {
  double sum = 0;
  for (const float value : pixels) {
    if (srgb_to_linear) sum += std::log(slope_of_linear(value));
    if (!log) continue;
    sum -= std::log(std::max<double>(srgb_to_linear ? linear_from_srgb(value) : value, log_floor));
  }
  return sum;
}

}  // namespace patchscope
