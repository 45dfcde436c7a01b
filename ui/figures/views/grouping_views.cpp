#include "ui/figures/views/grouping_views.h"

#include <fmt/format.h>

#include <QObject>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "core/analysis/groups/coherence.h"
#include "core/analysis/groups/coupling.h"
#include "core/analysis/groups/filter_map.h"
#include "ui/figures/grid.h"
#include "ui/figures/heat_map.h"
#include "ui/figures/text_figure.h"
#include "ui/text.h"

namespace patchscope {
namespace {

FigurePtr ungrouped_message(const Grouping& grouping) {
  return message_figure(
      QObject::tr("%1 ties no two filters together yet.").arg(to_qt(grouping.symbol)));
}

/// Clears the diagonal, which would drown the rest, and returns the largest magnitude left.
float clear_diagonal(Matrix& coupling) {
  float peak = 0;
  for (int i = 0; i < coupling.rows(); ++i) coupling(i, i) = 0;
  for (const float value : coupling.values()) peak = std::max(peak, std::abs(value));
  return peak;
}

Panel spread_panel(const Spread& spread, const QString& label, double high) {
  constexpr int kBins = 12;
  Series groups = histogram(spread.differences, kBins, 0, high);
  Series shuffled = histogram(spread.shuffled_differences, kBins, 0, high);
  shuffled.kind = Series::Kind::line;
  shuffled.colour = 1;
  groups.name = QObject::tr("Groups");
  shuffled.name = QObject::tr("Shuffled");
  for (Series* series : {&groups, &shuffled}) {
    for (double& density : series->y) density *= 100 * high / kBins;
  }
  return {make_figure(Plot{.x = {.label = label, .high = high, .step = high / 3},
                           .y = {.label = QObject::tr("% of pairs")},
                           .series = {std::move(groups), std::move(shuffled)},
                           .aspect = 1.1})};
}

std::vector<Cell> spread_row(const std::string& name, const Spread& spread, int decimals) {
  return {name, fmt::format("{:.{}f}", spread.mean, decimals),
          fmt::format("{:.{}f} ± {:.{}f}", spread.shuffled_mean, decimals,
                      spread.shuffled_deviation, decimals),
          fmt::format("{:.2f}", spread.coherence())};
}

Table coherence_numbers(const GroupCoherence& found) {
  Table table{.headings = {"property", "mean", "shuffled_mean", "shuffled_deviation", "coherence",
                           "pairs"}};
  const auto add = [&](const char* name, const Spread& spread) {
    table.rows.push_back({name, spread.mean, spread.shuffled_mean, spread.shuffled_deviation,
                          spread.coherence(), 1.0 * found.pairs});
  };
  add("position_pixels", found.position);
  add("centre_pixels", found.centre);
  add("orientation_degrees", found.orientation);
  add("scale_octaves", found.scale);
  return table;
}

}  // namespace

FigurePtr coupling_figure(const Scene& scene, int grouping, const Progress& progress) {
  const Grouping groups = scene.model().groupings().at(grouping);
  Matrix coupling = coupling_matrix(groups);
  progress.report(0.5);
  const std::vector<int> order = cluster_coupling(coupling).order;
  if (clear_diagonal(coupling) == 0) return ungrouped_message(groups);

  const Axis axis{.label = QObject::tr("Filters, in clustered order")};
  HeatMap map{.values = coupling.select_rows(order).transposed().select_rows(order),
              .scale = {.label = QObject::tr("Coupling")},
              .x = axis,
              .y = axis};
  // Where all pairs are coupled alike, a scale about zero would show one flat colour.
  if (std::ranges::min(coupling.values()) >= 0) map.scale.map = ColourScale::Map::sequential;
  for (int place = 0; place < coupling.rows(); ++place) {
    map.values(place, place) = std::numeric_limits<float>::quiet_NaN();
    map.row_items.push_back({Item::Kind::filter, groups.bank, order[place]});
  }
  return make_figure(std::move(map));
}

FilterMap filter_map_figure(const Scene& scene, int grouping, const Matrix& previous,
                            const Progress& progress) {
  const Grouping groups = scene.model().groupings().at(grouping);
  const Matrix coupling = coupling_matrix(groups);
  if (Matrix ties = coupling; clear_diagonal(ties) == 0) return {{}, ungrouped_message(groups)};

  const FilterBank bank = scene.model().banks().at(groups.bank);
  const int side = static_cast<int>(std::ceil(std::sqrt(1.4 * coupling.rows())));
  Mosaic mosaic{.tiles = bank_tiles(scene.run, bank, scene.options.role.value_or(bank.role)),
                .columns = side,
                .order = std::vector<int>(static_cast<std::size_t>(side) * side, -1),
                .noun = to_qt(bank.symbol),
                .item = {.kind = Item::Kind::filter, .set = groups.bank}};
  Matrix places = filter_map(coupling, previous, progress);
  Table table{.headings = {"filter", "x", "y", "row", "column", "cluster"}};
  const std::vector<int> clusters = cluster_coupling(coupling).labels;
  for (int filter = 0; const int cell : snap_to_grid(places, side)) {
    const std::div_t spot = std::div(cell, side);
    table.rows.push_back({1.0 * filter, places(filter, 0), places(filter, 1), 1.0 * spot.quot,
                          1.0 * spot.rem, 1.0 * clusters[filter]});
    mosaic.order[cell] = filter++;
  }
  return {std::move(places), with_table(make_figure(std::move(mosaic)), std::move(table))};
}

FigurePtr coherence_figure(const Scene& scene, int grouping, const Progress& progress) {
  const Grouping groups = scene.model().groupings().at(grouping);
  const FittedBank bank = fit_bank(scene, groups.bank, progress);
  const GroupCoherence found = group_coherence(groups, bank.fits);
  if (found.weight_share == 0) return ungrouped_message(groups);
  if (found.pairs == 0) {
    return message_figure(QObject::tr("No group has two members that a Gabor function fits yet."));
  }
  const Table table{.headings = {"Apart in", "Groups", "Shuffled", "Coherence"},
                    .rows = {spread_row("Position (px)", found.position, 1),
                             spread_row("Orientation (°)", found.orientation, 0),
                             spread_row("Scale (octaves)", found.scale, 2)}};
  const double side = 3 * std::ceil(std::max(bank.shape.width, bank.shape.height) / 3.0);
  const Grid spreads{.panels = {spread_panel(found.position, QObject::tr("Pixels apart"), side),
                                spread_panel(found.orientation, QObject::tr("Degrees apart"), 90),
                                spread_panel(found.scale, QObject::tr("Octaves apart"), 3)},
                     .columns = 3};
  const QString title = QObject::tr("%1 partners, with %2% of their leaders' weight")
                            .arg(found.pairs)
                            .arg(100 * found.weight_share, 0, 'f', 1);
  const Grid grid{.panels = {{make_figure(table), title}, {make_figure(spreads)}}, .columns = 1};
  return with_table(make_figure(grid), coherence_numbers(found));
}

std::vector<View> grouping_views(const Scene& scene) {
  std::vector<View> views;
  for (int index = 0; const Grouping& grouping : scene.model().groupings()) {
    const QString symbol = to_qt(grouping.symbol);
    views.push_back({"coupling-" + grouping.id, QObject::tr("Coupling by %1").arg(symbol),
                     QObject::tr("How strongly each pair of filters is tied, in clustered order."),
                     [index](const Scene& drawn, const Progress& progress) {
                       return coupling_figure(drawn, index, progress);
                     }});
    views.push_back({"map-" + grouping.id, QObject::tr("Map of filters by %1").arg(symbol),
                     QObject::tr("All the filters, laid out so that coupled ones lie together."),
                     [index](const Scene& drawn, const Progress& progress) {
                       return filter_map_figure(drawn, index, {}, progress).figure;
                     }});
    if (can_fit_gabors(scene.run)) {
      views.push_back({"coherence-" + grouping.id, QObject::tr("Coherence of %1").arg(symbol),
                       QObject::tr("How closely each group's three partners match its leader in "
                                   "position, orientation and scale, against shuffled groups."),
                       [index](const Scene& drawn, const Progress& progress) {
                         return coherence_figure(drawn, index, progress);
                       }});
    }
    ++index;
  }
  return views;
}

}  // namespace patchscope
