#include "ui/figures/views/patch_views.h"

#include <QObject>
#include <bit>

#include "core/analysis/filters/activations.h"
#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"
#include "ui/figures/grid.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/gabor_views.h"
#include "ui/figures/views/kept_patches.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kRedraws = 6;
constexpr int kContributions = 14;
constexpr int kStripTiles = 9;
constexpr int kUnrelatedPatches = 47;  // With the moved ones, they fill one tile of 64.

EncodedPatch encode_chosen(const Scene& scene, const Progress& progress) {
  return encode_in(scene, kept_patch(scene.run, chosen_patch(scene)), progress);
}

FigurePtr patch_figure(const Scene& scene, const Progress& progress) {
  const auto [patch, code] = encode_chosen(scene, progress);
  Grid grid{.panels = {{make_figure(reconstruction_mosaic(
                scene, patch, scene.model().as<Encoder>().decode(code, patch)))}},
            .lettered = true};
  for (const LatentBlock& block : scene.model().as<Encoder>().latents()) {
    grid.panels.push_back({make_figure(latents_plot(block, code))});
  }
  return make_figure(std::move(grid));
}

FigurePtr chosen_swaps_figure(const Scene& scene, const Progress& progress) {
  const std::vector<int> striking = striking_patches(scene.run, 2);
  int other = striking.empty() ? 0 : striking.back();
  if (other == chosen_patch(scene) && !striking.empty()) other = striking.front();
  return swaps_figure(scene, encode_chosen(scene, progress),
                      encode_in(scene, kept_patch(scene.run, other), progress));
}

FigurePtr chosen_stability_figure(const Scene& scene, const Progress& progress) {
  const PatchPlace place(kept_patch(scene.run, chosen_patch(scene)), *scene.run.preprocess);
  Grid grid{.lettered = true};
  for (const Motion motion : {Motion::right, Motion::rotation}) {
    const double done = 0.5 * static_cast<double>(grid.panels.size());
    grid.panels.push_back(
        {stability_figure(scene, place, motion, progress.part(done, done + 0.5))});
  }
  return make_figure(std::move(grid));
}

}  // namespace

Mosaic reconstruction_mosaic(const Scene& scene, const Matrix& patch, const Matrix& reconstruction,
                             const Matrix& edited) {
  Mosaic mosaic{.tiles = patch_tiles(scene.run, patch), .contrast = Contrast::shared};
  mosaic.limit = mosaic.tiles.peak(0);
  // A model that explains a patch by its covariance has a faint mean.
  const float faintness =
      mosaic.limit / std::max(patch_tiles(scene.run, reconstruction).peak(0), 1e-6F * mosaic.limit);
  const int gain = faintness >= 2 ? static_cast<int>(faintness) : 1;
  const auto add_decoded = [&](const Matrix& decoded, const QString& label) {
    Tiles tile = patch_tiles(scene.run, decoded);
    scale(tile.pixels.values(), static_cast<float>(gain));
    mosaic.tiles.append(tile);
    mosaic.labels << (gain > 1 ? QStringLiteral("%1 ×%2").arg(label).arg(gain) : label);
  };
  mosaic.labels << QObject::tr("Patch");
  add_decoded(reconstruction, QObject::tr("Decoded"));
  mosaic.tiles.append(direction_tiles(scene.run, residual(patch, reconstruction)));
  mosaic.labels << QObject::tr("Residual");
  if (!edited.empty()) add_decoded(edited, QObject::tr("Edited"));
  mosaic.columns = mosaic.tiles.count();
  return mosaic;
}

Plot latents_plot(const LatentBlock& block, const Matrix& code, std::span<const int> marked) {
  const bool crowded = block.count > 128;  // Bars would be thinner than a pixel.
  Series all{.kind = block.logarithmic || crowded ? Series::Kind::scatter : Series::Kind::bars,
             .size = crowded ? 0.5 : 1};
  for (int latent = 0; latent < block.count; ++latent) {
    all.x.push_back(latent);
    all.y.push_back(code(0, block.first + latent));
  }
  Series chosen{.kind = Series::Kind::scatter, .colour = 1, .size = 1.3};
  for (const int latent : marked) {
    chosen.x.push_back(latent);
    chosen.y.push_back(all.y[latent]);
  }
  Plot plot{.x = {.label = QObject::tr("Index"), .low = -1, .high = 1.0 * block.count},
            .y = {.label = to_qt(block.symbol), .logarithmic = block.logarithmic},
            .series = {std::move(all)}};
  if (!marked.empty()) plot.series.push_back(std::move(chosen));
  return plot;
}

EncodedPatch encode_in(const Scene& scene, const Matrix& patch, const Progress& progress) {
  return encode_patch(scene.model(), patch, scene.options.encoding, progress);
}

FigurePtr contributions_figure(const Scene& scene, int grouping, const EncodedPatch& encoded) {
  const Matrix parts =
      scene.model().as<Groups>().contributions(grouping, encoded.code, encoded.patch);
  const std::vector<float> sizes = row_norms(parts);
  const std::vector<int> order = strongest(sizes, parts.rows());
  if (order.empty()) return message_figure(QObject::tr("No group adds anything to this patch."));
  const Tiles all = direction_tiles(scene.run, parts);
  const std::vector<int> groups = strongest(sizes, kContributions);
  Mosaic largest{.tiles = all.select(groups),
                 .columns = kContributions / 2,
                 .noun = QObject::tr("Group"),
                 .item = {.kind = Item::Kind::group, .set = grouping},
                 .indices = groups};
  const double whole = std::max(norm(encoded.patch.values()), 1e-20);
  for (const int group : groups) {
    largest.labels << QStringLiteral("%1: %2%").arg(group).arg(qRound(100 * sizes[group] / whole));
  }

  Mosaic sums{.noun = QObject::tr("Sum")};
  Tiles sum = all.select({order.data(), 1});
  for (int added = 1; added <= std::ssize(order); ++added) {
    if (added > 1) add_scaled(sum.pixels.values(), all.pixels.row(order[added - 1]));
    const bool last = added == std::ssize(order);
    if (!last && (added > 32 || !std::has_single_bit(static_cast<unsigned>(added)))) continue;
    sums.tiles.append(sum);
    sums.labels << (last ? QObject::tr("All") : QString::number(added));
  }
  sums.columns = largest.columns;
  return make_figure(
      Grid{.panels = {{make_figure(std::move(largest)),
                       QObject::tr("The groups that add most, as fractions of the patch's norm")},
                      {make_figure(std::move(sums)), QObject::tr("The sum of that many groups")}},
           .columns = 1});
}

FigurePtr redraws_figure(const Scene& scene, const EncodedPatch& encoded) {
  const Model& model = scene.model();
  const Matrix donors = model.as<Encoder>().sample_codes(kRedraws, scene.options.seed);
  const Tiles held =
      patch_tiles(scene.run, model.as<Encoder>().decode(encoded.code, encoded.patch));
  Mosaic mosaic{.columns = kRedraws + 1,
                .noun = QObject::tr("Redraw"),
                .column_labels = {QObject::tr("Held")}};
  for (int draw = 1; draw <= kRedraws; ++draw) mosaic.column_labels << QString::number(draw);
  for (const LatentBlock& block : model.as<Encoder>().latents()) {
    mosaic.tiles.append(held);
    mosaic.tiles.append(patch_tiles(scene.run, decode_with_block(model, encoded, block, donors)));
    mosaic.row_labels << QObject::tr("New %1").arg(to_qt(block.symbol));
  }
  return make_figure(std::move(mosaic));
}

FigurePtr swaps_figure(const Scene& scene, const EncodedPatch& first, const EncodedPatch& second) {
  const std::vector<LatentBlock> blocks = scene.model().as<Encoder>().latents();
  Mosaic mosaic{.columns = static_cast<int>(blocks.size()) + 1,
                .noun = QObject::tr("Swap"),
                .row_labels = {QObject::tr("This patch"), QObject::tr("The other")},
                .column_labels = {QObject::tr("Patch")}};
  for (const auto& [own, other] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    mosaic.tiles.append(patch_tiles(scene.run, own->patch));
    for (const LatentBlock& block : blocks) {
      mosaic.tiles.append(
          patch_tiles(scene.run, decode_with_block(scene.model(), *own, block, other->code)));
    }
  }
  for (const LatentBlock& block : blocks) {
    mosaic.column_labels << QObject::tr("Swap %1").arg(to_qt(block.symbol));
  }
  return make_figure(std::move(mosaic));
}

FigurePtr stability_figure(const Scene& scene, const PatchPlace& place, Motion motion,
                           const Progress& progress) {
  const Matrix& kept = scene.run.patches->held_out;
  const Stability stability =
      measure_stability(scene.model(), *scene.run.preprocess, place, motion,
                        kept.row_range(0, std::min(kUnrelatedPatches, kept.rows())),
                        scene.options.encoding, progress);
  const bool turning = motion == Motion::rotation;
  Plot plot{.x = {.label = turning                  ? QObject::tr("Rotation (°)")
                           : motion == Motion::down ? QObject::tr("Shift down (pixels)")
                                                    : QObject::tr("Shift right (pixels)"),
                  .low = stability.amounts.front(),
                  .high = stability.amounts.back()},
            .y = {.label = QObject::tr("Correlation with the unmoved")}};
  for (const Stability::Curve& curve : stability.curves) {
    plot.series.push_back({.name = to_qt(curve.symbol),
                           .x = stability.amounts,
                           .y = curve.correlation,
                           .colour = static_cast<int>(plot.series.size()),
                           .dashed = curve.symbol.starts_with('|')});
  }
  Mosaic strip{.tiles = patch_tiles(scene.run, stability.patches),
               .contrast = Contrast::shared,
               .columns = kStripTiles};
  std::vector<int> shown;
  for (int tile = 0; tile < kStripTiles; ++tile) {
    const int step = shown.emplace_back(tile * (stability.patches.rows() - 1) / (kStripTiles - 1));
    strip.labels << QString::number(stability.amounts[step]).replace('-', "−") +
                        (turning ? "°" : "");
  }
  strip.tiles = strip.tiles.select(shown);
  const FigurePtr curves = make_figure(std::move(plot));
  return with_table(
      make_figure(Grid{.panels = {{make_figure(std::move(strip))}, {curves}}, .columns = 1}),
      curves->table());
}

std::vector<View> patch_views(const Scene& scene) {
  if (kept_count(scene.run) == 0 || !scene.model().offers<Encoder>()) return {};
  std::vector<View> views = {
      {"patch", QObject::tr("A patch and its latents"),
       QObject::tr("One patch, its reconstruction, the residual and its latents."), patch_figure},
      {"redraws", QObject::tr("A patch, redrawn"),
       QObject::tr("Each block of a patch's latents drawn afresh while the others are held."),
       [](const Scene& drawn, const Progress& progress) {
         return redraws_figure(drawn, encode_chosen(drawn, progress));
       }},
      {"swaps", QObject::tr("Latents swapped"),
       QObject::tr("Two patches, each decoded with one block of the other's latents."),
       chosen_swaps_figure}};
  if (can_fit_gabors(scene.run)) {
    views.push_back({"stability", QObject::tr("Stability of the latents"),
                     QObject::tr("How the latents change as a patch is shifted and rotated."),
                     chosen_stability_figure});
  }
  for (int index = 0; const Grouping& grouping : scene.model().groupings()) {
    views.push_back({"contributions-" + grouping.id,
                     QObject::tr("Contributions of %1").arg(to_qt(grouping.symbol)),
                     QObject::tr("What the groups add to one patch, the largest first."),
                     [index](const Scene& drawn, const Progress& progress) {
                       return contributions_figure(drawn, index, encode_chosen(drawn, progress));
                     }});
    ++index;
  }
  return views;
}

}  // namespace patchscope
