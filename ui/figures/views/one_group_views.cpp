#include "ui/figures/views/one_group_views.h"

#include <fmt/format.h>

#include <QObject>

#include "core/analysis/filters/activations.h"
#include "core/analysis/groups/members.h"
#include "core/base/error.h"
#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"
#include "ui/figures/grid.h"
#include "ui/figures/parts/numbers.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/kept_patches.h"
#include "ui/figures/views/model_views.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kGroupPatches = 12;
constexpr int kGroupPatchColumns = 6;

FigurePtr one_group_figure(const Scene& scene, int grouping, const Progress& progress) {
  const GroupingStudy study(scene, grouping);
  const int group = scene.options.groups.empty() ? 0 : scene.options.groups.front();
  require_group(study.grouping, group);
  Grid grid{.panels = {{members_figure(study, group), group_name(study.grouping, group)},
                       {weights_figure(study, group), QObject::tr("Weights")}},
            .lettered = true};
  if (can_fit_gabors(scene.run)) {
    const FittedBank bank = fit_bank(scene, study.grouping.bank, progress.part(0, 0.5));
    const WeightPlots plots = weight_plots(study.grouping, group, bank);
    grid.panels.push_back({plots.positions, QObject::tr("Position")});
    grid.panels.push_back({plots.polar, QObject::tr("Orientation and frequency")});
  }
  if (const FigurePtr drivers = group_drivers_figure(study, group)) {
    grid.panels.push_back({drivers, QObject::tr("Driven most by")});
  }
  grid.panels.push_back({group_samples_figure(scene, grouping, group, progress.part(0.5, 1)),
                         QObject::tr("Samples with the group on")});
  return make_figure(std::move(grid));
}

}  // namespace

GroupingStudy::GroupingStudy(const Scene& scene, int grouping)
    : scene(scene), index(grouping), grouping(scene.model().groupings().at(grouping)) {
  const FilterBank bank = scene.model().banks().at(this->grouping.bank);

  tiles = bank_tiles(scene.run, bank, scene.options.role.value_or(bank.role));
  if (kept_count(scene.run) == 0) return;
  const Matrix probes = probe_patches(scene.run);
  drive = selective_activity(scene.model().as<Groups>().group_activity(grouping, probes),
                             row_norms(probes));
}

void require_group(const Grouping& grouping, int group) {
  if (group >= 0 && group < grouping.weights.rows()) return;
  throw InputError(fmt::format("There is no group {}: {} has {}, numbered from 0.", group,
                               grouping.symbol, grouping.weights.rows()));
}

QString group_name(const Grouping& grouping, int group) {
  return QObject::tr("%1 group %2").arg(to_qt(grouping.symbol)).arg(group);
}

FigurePtr members_figure(const GroupingStudy& study, int group) {
  const std::vector<int> members = group_members(study.grouping, group, 8);
  if (members.empty()) return message_figure(QObject::tr("All of this group's weights are 0."));
  Mosaic mosaic{.tiles = study.tiles.select(members),
                .columns = 4,
                .noun = QObject::tr("Filter"),
                .item = {.kind = Item::Kind::filter, .set = study.grouping.bank},
                .indices = members};
  for (const int member : members) {
    mosaic.labels << number_text(study.grouping.weights(group, member), 2);
  }
  return make_figure(std::move(mosaic));
}

FigurePtr weights_figure(const GroupingStudy& study, int group) {
  constexpr int kRanks = 24;
  Series bars{.kind = Series::Kind::bars};
  for (const int member : group_members(study.grouping, group, kRanks)) {
    bars.x.push_back(static_cast<double>(bars.x.size() + 1));
    bars.y.push_back(study.grouping.weights(group, member));
  }
  return make_figure(Plot{.x = {.label = QObject::tr("Rank"), .high = kRanks + 1},
                          .y = {.label = QObject::tr("Weight")},
                          .series = {std::move(bars)}});
}

FigurePtr group_drivers_figure(const GroupingStudy& study, int group) {
  if (study.drive.empty()) return nullptr;
  return make_figure(
      driving_patches(study.scene.run, study.drive.row(group), kGroupPatches, kGroupPatchColumns));
}

FigurePtr group_samples_figure(const Scene& scene, int grouping, int group,
                               const Progress& progress) {
  const Matrix samples = scene.model().as<Groups>().sample_group(grouping, group, kGroupPatches,
                                                                 scene.options.seed, progress);
  return make_figure(Mosaic{.tiles = patch_tiles(scene.run, samples),
                            .columns = kGroupPatchColumns,
                            .noun = QObject::tr("Sample")});
}

FigurePtr group_samples_pending(const Run& run) {
  const Matrix blanks(kGroupPatches, run.model().dimension());
  return make_figure(Mosaic{.tiles = direction_tiles(run, blanks), .columns = kGroupPatchColumns});
}

WeightPlots weight_plots(const Grouping& grouping, int group, const FittedBank& bank) {
  const std::span<const float> weights = grouping.weights.row(group);
  // A leader can have ten times the weight of the rest, so the scale ends at the runner-up's.
  const std::vector<int> top = group_members(grouping, group, 2);
  const double limit = top.empty() ? 1 : std::abs(weights[top.back()]);
  const auto finish = [&](Plot plot) {
    plot.scale = plot.scale.fitted(-limit, limit);
    plot.series.front().size = 1.5;
    return make_figure(std::move(plot));
  };
  return {finish(position_plot(bank, weights)), finish(polar_plot(bank, weights))};
}

std::vector<View> one_group_views(const Scene& scene) {
  std::vector<View> views;
  for (int index = 0; const Grouping& grouping : scene.model().groupings()) {
    views.push_back({"one-group-" + grouping.id,
                     QObject::tr("One group of %1").arg(to_qt(grouping.symbol)),
                     QObject::tr("A group's members, where they lie in position, orientation and "
                                 "frequency, the patches that drive it and samples with it on."),
                     [index](const Scene& drawn, const Progress& progress) {
                       return one_group_figure(drawn, index, progress);
                     }});
    ++index;
  }
  return views;
}

}  // namespace patchscope
