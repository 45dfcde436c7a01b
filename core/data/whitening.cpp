#include "core/data/whitening.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/data/pixelwise.h"
#include "core/numeric/eigensystem.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Below this share of the largest, an eigenvalue may be nothing but float32's rounding.
constexpr double kSmallestEigenvalue = 2e-7;
/// Up to this many values a patch, no single product or decomposition takes as long as a second.
constexpr int kMostValuesInOneGo = 800;
constexpr int kPanelRows = 384;

// Typical speeds. Only their proportions matter, since they divide up the progress bar.
constexpr double kMultipliesPerSecond = 5e10;
constexpr double kSecondsPerCubedSize = 4e-10;
constexpr double kValuesPreparedPerSecond = 2e8;

double seconds_to_prepare(double count, double size) {
  return count * size / kValuesPreparedPerSecond;
}

double seconds_for_moments(double count, double size) {
  return count * size * size / 2 / kMultipliesPerSecond;
}

std::vector<float> mean_patch(const PreparedBlocks& prepared, int size, const Progress& progress) {
  std::vector<double> sum(size);
  for (int b = 0; b < prepared.blocks; ++b) {
    const Matrix block = prepared.get(b);
    for (int r = 0; r < block.rows(); ++r) {
      std::ranges::transform(sum, block.row(r), sum.begin(), std::plus());
    }
    progress.report((b + 1.0) / prepared.blocks);
  }
  for (double& value : sum) value /= prepared.count;
  return {sum.begin(), sum.end()};
}

Matrix second_moments(const PreparedBlocks& prepared, std::span<const float> mean,
                      const Progress& progress) {
  const int size = mean.size();
  const int panel = size > kMostValuesInOneGo ? kPanelRows : size;
  std::vector<double> sum(mean.size() * size);
  for (int b = 0; b < prepared.blocks; ++b) {
    Matrix centred = prepared.get(b);
    for (int r = 0; r < centred.rows(); ++r) add_scaled(centred.row(r), mean, -1);
    // The matrix is symmetric, so each panel of rows stops at the diagonal.
    for (int first = 0; first < size; first += panel) {
      Operand left = centred;
      left.cols = std::min(first + panel, size);
      const Matrix part = product(transpose(centred).row_range(first, left.cols - first), left);
      for (int r = 0; r < part.rows(); ++r) {
        double* row = &sum[(first + r) * mean.size()];
        std::transform(row, row + part.cols(), part.row(r).begin(), row, std::plus());
      }
      progress.report((b + std::pow(1.0 * left.cols / size, 2)) / prepared.blocks);
    }
  }
  Matrix moments(size, size);
  for (int r = 0; r < size; ++r) {
    for (int c = 0; c <= r; ++c)
      moments(r, c) = moments(c, r) = sum[r * mean.size() + c] / prepared.count;
  }
  if (!all_finite(moments.values())) {
    throw InputError("The pixels are too large to work with. See data.full_scale.");
  }
  return moments;
}

int components_wanted(const std::vector<float>& eigenvalues, const DataOptions& options) {
  if (options.variance == 0) return options.components;
  double missing = options.variance * std::accumulate(eigenvalues.begin(), eigenvalues.end(), 0.0);
  int count = 0;
  while (missing > 0 && count < std::ssize(eigenvalues)) missing -= eigenvalues[count++];
  return count;
}

int components_varying(const std::vector<float>& eigenvalues, int most) {
  const double least = std::max(kSmallestEigenvalue * eigenvalues.front(), 1e-30);
  return std::min<int>(most,
                       std::ranges::count_if(eigenvalues, [&](float v) { return v > least; }));
}

}  // namespace

Matrix product_in_panels(Operand a, Operand b, const Progress& progress) {
  if (b.cols <= kMostValuesInOneGo) return product(a, b);
  Matrix result(a.rows, b.cols);
  for (int first = 0; first < a.rows; first += kPanelRows) {
    result.set_block(first, 0,
                     product(a.row_range(first, std::min(kPanelRows, a.rows - first)), b));
    progress.check();
  }
  return result;
}

double seconds_to_fit(double count, double size) {
  return 2 * seconds_to_prepare(count, size) + seconds_for_moments(count, size) +
         kSecondsPerCubedSize * std::pow(size, 3);
}

double seconds_to_project(double count, double size, double dimension) {
  return seconds_to_prepare(count, size) + count * size * dimension / kMultipliesPerSecond;
}

void fit_whitening(const PreparedBlocks& prepared, const DataOptions& options,
                   Preprocess& preprocess, std::vector<std::string>& notes,
                   const Progress& progress) {
  if (preprocess.pixelwise) return fit_pixelwise(prepared, preprocess, progress);
  const int size = preprocess.shape.size();
  const int freedom = options.remove_patch_mean ? size - 1 : size;
  const int count = prepared.count;
  const bool by_count = options.whitening != "none" && options.variance == 0;
  if (const int needed = std::min(options.components, freedom); by_count && count <= needed) {
    throw InputError(fmt::format(
        "{} training patches are too few for {} components. Add data, or lower data.components.",
        count, needed));
  }

  const double averaged = seconds_to_prepare(count, size) / seconds_to_fit(count, size);
  const double summed =
      2 * averaged + seconds_for_moments(count, size) / seconds_to_fit(count, size);
  preprocess.mean = options.centre ? mean_patch(prepared, size, progress.part(0, averaged))
                                   : std::vector<float>(size);
  const Matrix moments = second_moments(prepared, preprocess.mean, progress.part(averaged, summed));
  Eigensystem system = size > kMostValuesInOneGo
                           ? large_eigensystem(moments, progress.part(summed, 1))
                           : symmetric_eigensystem(moments);
  preprocess.eigenvectors = std::move(system.vectors);
  preprocess.eigenvalues.clear();
  for (const double value : system.values) preprocess.eigenvalues.push_back(std::max(value, 0.0));
  const int varying = components_varying(preprocess.eigenvalues, std::min(freedom, count - 1));
  if (varying == 0)
    throw InputError("The patches are flat or all alike, so nothing can be learned.");
  // On patches that fill only a subspace of the model's space, a likelihood has no upper bound. So
  // the pixels serve as coordinates only if every component is kept.
  if (options.whitening == "none") {
    preprocess.whiten = varying == size ? Matrix::identity(size, size)
                                        : preprocess.eigenvectors.row_range(0, varying);
    preprocess.dewhiten = preprocess.whiten.transposed();
    return;
  }

  const int wanted = components_wanted(preprocess.eigenvalues, options);
  const int kept = wanted == 0 ? varying : std::min(wanted, varying);
  if (by_count && kept < wanted) {
    notes.push_back(
        fmt::format("The patches vary in only {} components, not the {} asked for.", kept, wanted));
  }
  const Matrix axes = preprocess.eigenvectors.row_range(0, kept);
  Matrix shrunk = axes;
  Matrix stretched = axes;
  for (int i = 0; i < kept; ++i) {
    scale(shrunk.row(i), 1 / std::sqrt(preprocess.eigenvalues[i]));
    scale(stretched.row(i), std::sqrt(preprocess.eigenvalues[i]));
  }
  const bool zca = options.whitening == "zca" && kept == size;
  preprocess.whiten = zca ? product_in_panels(transpose(axes), shrunk, progress) : shrunk;
  preprocess.dewhiten =
      zca ? product_in_panels(transpose(stretched), axes, progress) : stretched.transposed();
}

bool lies_in_subspace(const Preprocess& preprocess) {
  if (preprocess.pixelwise) return false;
  const int freedom = preprocess.shape.size() - (preprocess.remove_patch_mean ? 1 : 0);
  return preprocess.dimension() >
         std::min(components_kept(preprocess), components_varying(preprocess.eigenvalues, freedom));
}

int components_kept(const Preprocess& preprocess) {
  // dewhiten · whiten is a projection, and its trace is its rank.
  const double trace = dot(preprocess.dewhiten.transposed().values(), preprocess.whiten.values());
  return std::clamp<long>(std::lround(trace), 0, std::ssize(preprocess.eigenvalues));
}

}  // namespace patchscope
