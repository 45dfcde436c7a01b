#include "ui/figures/views/model_views.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/export/pictures.h"
#include "core/models/image_model.h"
#include "ui/figures/grid.h"
#include "ui/figures/parts/numbers.h"
#include "ui/figures/views/group_choice.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kPaperGroups = 32;
constexpr int kUsualPatches = 100;
constexpr int kContrastPatches = 256;

int patch_count(const Scene& scene) {
  return scene.options.count > 0 ? scene.options.count
                                 : samples_to_show(scene.model(), kUsualPatches);
}

Matrix first_held_out(const Scene& scene, int count) {
  const Matrix& held_out = scene.run.patches->held_out;
  return held_out.row_range(0, std::min(count, held_out.rows()));
}

View bank_view(const FilterBank& bank, int index, const Scene& scene) {
  const bool basis = scene.options.role.value_or(bank.role) == BankRole::basis;
  QString caption = to_qt(fmt::format("The {} vectors of {}", bank.vectors.rows(), bank.symbol));
  caption += basis ? ", as the pictures that they add to a patch"
                   : ", as the weights that they give to pixels";
  caption += bank.sheet_columns > 0 ? ", each at its place on the topographic sheet." : ".";
  return {"filters-" + bank.id, to_qt(bank.title + " " + bank.symbol), caption,
          [index](const Scene& scene, const Progress&) {
            Mosaic mosaic = bank_mosaic(scene, index);
            mosaic.colour_bar = true;
            return make_figure(std::move(mosaic));
          }};
}

View grouping_view(const Grouping& grouping, int index) {
  return {"groups-" + grouping.id, to_qt("Groups of " + grouping.symbol),
          "Each column holds a group’s strongest members, above the weighted mean of all. " +
              to_qt(grouping.meaning),
          [index](const Scene& scene, const Progress&) {
            return make_figure(group_columns(scene, index));
          }};
}

FigurePtr with_colour_bar(Mosaic mosaic) {
  mosaic.colour_bar = true;
  return make_figure(std::move(mosaic));
}

}  // namespace

int samples_to_show(const Model& model, int usual) {
  constexpr int kMostCrops = 16;
  return model.offers<ImageModel>() ? std::min(usual, kMostCrops) : usual;
}

Mosaic bank_mosaic(const Scene& scene, int bank) {
  const FilterBank vectors = scene.model().banks().at(bank);
  return {.tiles = bank_tiles(scene.run, vectors, scene.options.role.value_or(vectors.role)),
          .contrast = scene.options.contrast.value_or(Contrast::per_tile),
          .columns = vectors.sheet_columns,
          .noun = to_qt(vectors.symbol),
          .item = {Item::Kind::filter, bank}};
}

GroupColumns group_columns(const Scene& scene, int grouping) {
  const ViewOptions& options = scene.options;
  GroupColumns columns{.grouping = scene.model().groupings().at(grouping),
                       .grouping_index = grouping,
                       .groups = options.groups,
                       .equal_contrast = options.equal_contrast};
  const FilterBank bank = scene.model().banks().at(columns.grouping.bank);
  columns.tiles = bank_tiles(scene.run, bank, options.role.value_or(bank.role));

  columns.starred = starred_groups(scene.run, columns.grouping);
  const int all = columns.grouping.weights.rows();
  for (const int group : columns.groups) {
    if (group >= 0 && group < all) continue;
    throw InputError(fmt::format("There is no group {}: those of {} run from 0 to {}.", group,
                                 columns.grouping.symbol, all - 1));
  }
  if (columns.groups.empty()) {
    const int count = std::min(all, options.count > 0 ? options.count : kPaperGroups);
    for (int i = 0; i < count; ++i) columns.groups.push_back(i * all / count);
  }
  return columns;
}

Contrast patch_contrast(const Scene& scene) {
  // Patches that keep their brightness look as they do in the photograph only on one scale.
  const Preprocess& preprocess = *scene.run.preprocess;
  const bool keep_brightness = !preprocess.remove_patch_mean && !preprocess.as_is;
  return scene.options.contrast.value_or(keep_brightness ? Contrast::shared : Contrast::per_tile);
}

QString contrast_note(Contrast contrast) {
  return contrast == Contrast::per_tile ? QObject::tr("Each tile rescaled")
                                        : QObject::tr("All on one scale");
}

Mosaic patch_mosaic(const Scene& scene, const Matrix& whitened, const QString& noun) {
  Mosaic mosaic{
      .tiles = patch_tiles(scene.run, whitened), .contrast = patch_contrast(scene), .noun = noun};
  if (mosaic.contrast == Contrast::per_tile) return mosaic;
  // A limit from the data holds still while the model learns.
  const Matrix data = first_held_out(scene, kContrastPatches);
  const Tiles typical = data.empty() ? mosaic.tiles : patch_tiles(scene.run, data);
  mosaic.limit = static_cast<float>(round_limit(limit_for_most_pixels(typical.pixels)));
  return mosaic;
}

Mosaic data_mosaic(const Scene& scene, int count) {
  Mosaic mosaic = patch_mosaic(scene, first_held_out(scene, count), "Patch");
  mosaic.item.kind = Item::Kind::patch;
  return mosaic;
}

Mosaic sample_mosaic(const Scene& scene, const Progress& progress) {
  return patch_mosaic(scene, scene.model().sample(patch_count(scene), scene.options.seed, progress),
                      "Sample");
}

FigurePtr samples_beside_data(const Scene& scene, const Matrix& samples) {
  std::vector<Mosaic> mosaics{patch_mosaic(scene, samples, "Sample")};
  if (!scene.run.patches->held_out.empty()) mosaics.push_back(data_mosaic(scene, samples.rows()));
  Grid grid{.columns = 2};
  for (Mosaic& mosaic : mosaics) {
    mosaic.may_drop = true;
    grid.panels.push_back(
        {make_figure(std::move(mosaic)), grid.panels.empty() ? "Samples" : "Data"});
  }
  return make_figure(std::move(grid));
}

std::vector<View> model_views(const Scene& scene) {
  std::vector<View> views;
  int index = 0;
  for (const FilterBank& bank : scene.model().banks())
    views.push_back(bank_view(bank, index++, scene));
  index = 0;
  for (const Grouping& grouping : scene.model().groupings())
    views.push_back(grouping_view(grouping, index++));

  views.push_back({"samples", "Samples", "Patches drawn from the model.",
                   [](const Scene& scene, const Progress& progress) {
                     return with_colour_bar(sample_mosaic(scene, progress));
                   }});
  if (scene.run.patches->held_out.empty()) return views;
  views.push_back({"data", "Data", "Held-out patches, as the model sees them.",
                   [](const Scene& scene, const Progress&) {
                     return with_colour_bar(data_mosaic(scene, patch_count(scene)));
                   }});
  views.push_back({"samples-and-data", "Samples beside data",
                   "Patches drawn from the model, beside held-out patches.",
                   [](const Scene& scene, const Progress& progress) {
                     return samples_beside_data(
                         scene,
                         scene.model().sample(patch_count(scene), scene.options.seed, progress));
                   }});
  return views;
}

}  // namespace patchscope
