#include "ui/figures/views/covariance_views.h"

#include <QObject>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

#include "core/analysis/patch/latents.h"
#include "core/models/capabilities.h"
#include "ui/figures/grid.h"
#include "ui/figures/views/kept_patches.h"
#include "ui/text.h"

namespace patchscope {
namespace {

/// Scaled alone, a flat patch that keeps its mean would be a saturated colour.
Contrast draws_contrast(const Scene& scene) {
  return scene.options.contrast.value_or(
      scene.run.preprocess->remove_patch_mean ? Contrast::per_tile : Contrast::shared);
}

Mosaic pictures_of_patch(const Scene& scene, const Matrix& patch,
                         const std::vector<Reconstruction>& reconstructions) {
  Mosaic mosaic{.tiles = patch_tiles(scene.run, patch), .labels = {QObject::tr("Patch")}};
  for (const Reconstruction& reconstruction : reconstructions) {
    if (reconstruction.patches.rows() > 1) continue;
    mosaic.tiles.append(patch_tiles(scene.run, reconstruction.patches));
    mosaic.labels << to_qt(reconstruction.title);
  }
  mosaic.columns = mosaic.tiles.count();
  return mosaic;
}

FigurePtr blobs_figure(const Scene& scene, const Progress& /*progress*/) {
  constexpr std::array<std::array<double, 3>, 4> kBlobs = {
      {{0.2, 0.2, 1}, {0.8, 0.2, -1}, {0.2, 0.8, -1}, {0.8, 0.8, 1}}};
  const PatchShape& shape = scene.run.preprocess->shape;
  const Matrix patch = kept_patch(scene.run, chosen_patch(scene));
  Matrix paint(kBlobs.size(), shape.size());
  for (int index = 0; const auto& [x, y, value] : kBlobs) {
    add_blob(paint.row(index++), shape, x * (shape.width - 1), y * (shape.height - 1),
             static_cast<float>(value));
  }
  Mosaic blobs{.tiles = {paint, shape.height, shape.width, shape.channels},
               .columns = paint.rows(),
               .row_labels = {QObject::tr("Painted"), QObject::tr("Spread")}};
  blobs.tiles.append(spread_tiles(
      scene.run, paint,
      scene.model().as<Reconstructor>().inferred_covariance(patch).value_or(Matrix())));
  const Mosaic pictures = pictures_of_patch(
      scene, patch, scene.model().as<Reconstructor>().reconstructions(patch, scene.options.seed));
  return make_figure(
      Grid{.panels = {{make_figure(pictures), QObject::tr("Reconstructions")},
                      {make_figure(blobs), QObject::tr("Blobs, spread by the covariance")}},
           .lettered = true});
}

FigurePtr clamped_figure(const Scene& scene, const Progress& progress) {
  constexpr int kDraws = 5;
  std::vector<int> numbers =
      striking_patches(scene.run, scene.options.count > 0 ? std::min(scene.options.count, 64) : 10);
  numbers.resize(std::max<std::size_t>(1, numbers.size()));
  numbers.front() = chosen_patch(scene);
  const auto columns = static_cast<int>(numbers.size());
  Mosaic mosaic{.contrast = draws_contrast(scene),
                .columns = columns,
                .order = std::vector<int>(static_cast<std::size_t>(kDraws + 1) * columns, -1),
                .row_labels = {QObject::tr("Patch")}};
  for (int draw = 1; draw <= kDraws; ++draw) mosaic.row_labels << QObject::tr("Draw %1").arg(draw);
  for (int column = 0; column < columns; ++column) {
    const Matrix patch = kept_patch(scene.run, numbers[column]);
    const int first = mosaic.tiles.count();
    mosaic.tiles.append(patch_tiles(scene.run, patch));
    for (const auto& [title, draws] :
         scene.model().as<Reconstructor>().reconstructions(patch, scene.options.seed + column)) {
      if (draws.rows() > 1) mosaic.tiles.append(patch_tiles(scene.run, draws));
    }
    for (int row = 0; row <= kDraws && first + row < mosaic.tiles.count(); ++row) {
      mosaic.order[row * columns + column] = first + row;
    }
    progress.report((column + 1.0) / columns);
  }
  return make_figure(std::move(mosaic));
}

}  // namespace

bool infers_covariance(const Model& model) {
  return model.offers<Reconstructor>() &&
         model.as<Reconstructor>().inferred_covariance(Matrix(1, model.dimension())).has_value();
}

void add_blob(std::span<float> picture, const PatchShape& shape, double x, double y, float value) {
  const double radius = std::max(0.7, shape.width / 14.0);
  for (int index = 0; index < shape.size(); ++index) {
    const std::div_t pixel = std::div(index / shape.channels, shape.width);
    const double distance = std::hypot(pixel.rem - x, pixel.quot - y) / radius;
    const auto added = static_cast<float>(value * std::exp(-0.5 * distance * distance));
    picture[index] = std::clamp(picture[index] + added, -1.0F, 1.0F);
  }
}

FigurePtr model_reconstructions_figure(const Scene& scene, const Matrix& patch) {
  const std::vector<Reconstruction> all =
      scene.model().as<Reconstructor>().reconstructions(patch, scene.options.seed);
  Grid grid{.panels = {{make_figure(pictures_of_patch(scene, patch, all))}}, .columns = 1};
  for (const auto& [title, draws] : all) {
    if (draws.rows() < 2) continue;
    const Mosaic mosaic{.tiles = patch_tiles(scene.run, draws),
                        .contrast = draws_contrast(scene),
                        .columns = std::min(draws.rows(), 8),
                        .noun = QObject::tr("Draw")};
    grid.panels.push_back({make_figure(mosaic), to_qt(title)});
  }
  return make_figure(std::move(grid));
}

Tiles spread_tiles(const Run& run, const Matrix& paint, const Matrix& covariance) {
  return direction_tiles(run, spread_paint(paint, run.preprocess->whiten, covariance));
}

std::vector<View> covariance_views(const Scene& scene) {
  if (kept_count(scene.run) == 0 || !infers_covariance(scene.model())) return {};
  return {{"ranzato-1", QObject::tr("The inferred covariance"),
           QObject::tr("A patch, its reconstructions without and with the covariance units, and "
                       "painted blobs that its covariance spreads over their regions."),
           blobs_figure, QObject::tr("Ranzato and Hinton, Figure 1")},
          {"ranzato-6", QObject::tr("Draws with the hidden units clamped"),
           QObject::tr("Patches, each above draws with the hidden units clamped to its own."),
           clamped_figure, QObject::tr("Ranzato and Hinton, Figure 6")}};
}

}  // namespace patchscope
