#include "ui/figures/views/kept_patches.h"

#include <fmt/format.h>

#include <QObject>
#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>

#include "core/analysis/filters/activations.h"
#include "core/analysis/filters/order.h"
#include "core/base/error.h"

namespace patchscope {
namespace {

constexpr int kMostProbes = 4000;

Matrix kept_rows(const Run& run, std::span<const int> numbers) {
  const RunPatches& kept = *run.patches;
  Matrix rows(static_cast<int>(numbers.size()), run.model().dimension());
  for (int index = 0; index < rows.rows(); ++index) {
    const int beyond = numbers[index] - kept.held_out.rows();
    std::ranges::copy(beyond < 0 ? kept.held_out.row(numbers[index]) : kept.training.row(beyond),
                      rows.row(index).begin());
  }
  return rows;
}

/// The contrast times the squared coherence of the gradients: high for strong edges of one
/// orientation.
float edge_strength(std::span<const float> picture, const PatchShape& shape) {
  const int down = shape.width * shape.channels;
  std::complex<float> doubled_angle = 0;
  float energy = 1e-20F;
  for (int index = 0; index + down < shape.size(); ++index) {
    if (index % down + shape.channels >= down) continue;
    const float falling = picture[index + down + shape.channels] - picture[index];
    const float rising = picture[index + shape.channels] - picture[index + down];
    doubled_angle += std::complex(falling, rising) * std::complex(falling, rising);
    energy += falling * falling + rising * rising;
  }
  return std::norm(doubled_angle) / std::pow(energy, 1.5F);
}

}  // namespace

int kept_count(const Run& run) {
  return run.patches->held_out.rows() + run.patches->training.rows();
}

Matrix kept_patch(const Run& run, int number) {
  if (number < 0 || number >= kept_count(run)) {
    throw InputError(fmt::format("There is no patch {}: the run keeps {}, numbered from 0.", number,
                                 kept_count(run)));
  }
  return kept_rows(run, {&number, 1});
}

std::vector<int> striking_patches(const Run& run, int count) {
  const Matrix& held_out = run.patches->held_out;
  const Matrix pictures =
      run.preprocess->basis_pixels(held_out.row_range(0, std::min(held_out.rows(), 1000)));
  std::vector<float> strengths(pictures.rows());
  for (int patch = 0; patch < pictures.rows(); ++patch) {
    strengths[patch] = edge_strength(pictures.row(patch), run.preprocess->shape);
  }
  std::vector<int> order = descending_order(strengths);
  order.resize(std::min<std::size_t>(order.size(), count));
  return order;
}

int chosen_patch(const Scene& scene) {
  if (scene.options.patch >= 0) return scene.options.patch;
  const std::vector<int> striking = striking_patches(scene.run, 1);
  return striking.empty() ? 0 : striking.front();
}

Mosaic kept_mosaic(const Run& run, std::vector<int> numbers) {
  Tiles tiles = patch_tiles(run, kept_rows(run, numbers));
  return {.tiles = std::move(tiles),
          .noun = QObject::tr("Patch"),
          .item = {.kind = Item::Kind::patch},
          .indices = std::move(numbers)};
}

Matrix probe_patches(const Run& run) {
  std::vector<int> numbers(std::min(kMostProbes, kept_count(run)));
  std::iota(numbers.begin(), numbers.end(), 0);
  return kept_rows(run, numbers);
}

Mosaic driving_patches(const Run& run, std::span<const float> drive, int count, int columns) {
  Mosaic mosaic = kept_mosaic(run, strongest(drive, count));
  mosaic.columns = columns;
  return mosaic;
}

}  // namespace patchscope
