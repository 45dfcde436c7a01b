#include "ui/figures/views/kept_patches.h"

#include <fmt/format.h>

#include "core/analysis/filters/activations.h"
#include "core/analysis/filters/order.h"
#include "core/base/error.h"
#include "core/numeric/vector_math.h"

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
  // Contrast in pixels favours edges. After whitening it would favour noise.
  const Matrix& held_out = run.patches->held_out;
  const Matrix first = held_out.row_range(0, std::min(held_out.rows(), 1000));
  std::vector<int> order = descending_order(row_norms(run.preprocess->basis_pixels(first)));
  // The very highest are often outliers, such as glints.
  order.erase(order.begin(), order.begin() + std::ssize(order) / 50);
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
