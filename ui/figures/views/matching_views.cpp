#include "ui/figures/views/matching_views.h"

#include <QObject>
#include <QtMath>
#include <algorithm>
#include <numeric>

#include "core/analysis/filters/order.h"
#include "core/experiment/pooling/agreement.h"
#include "core/numeric/vector_math.h"
#include "ui/figures/grid.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/gabor_views.h"
#include "ui/figures/views/model_views.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kMostRunsAbreast = 4;
constexpr int kMostRunsShown = 8;
/// Tiles are shared out among the runs, so that they stay large.
constexpr int kTilesInAll = 144;
constexpr int kMatchedGroupsInAll = 20;
constexpr int kMatchedGroupDepth = 5;
constexpr int kStableGroupsShown = 14;
/// Cross scores are compared between models, so all get one fixed length of annealing.
constexpr double kCrossEffort = 2;

std::vector<const Run*> shown_runs(const Lineup& lineup) {
  const std::vector<Run>& own = lineup.conditions.at(lineup.reference).runs;
  std::vector<const Run*> runs{&own.front()};
  for (int i = 0; i < lineup.size(); ++i) {
    // One seed gives the same random start, which would flatter the match.
    const std::vector<Run>& seeds = lineup.conditions[i].runs;
    if (i != lineup.reference) runs.push_back(&seeds[seeds.size() > 1 ? 1 : 0]);
  }
  for (std::size_t i = 1; i < own.size() && lineup.size() == 1; ++i) runs.push_back(&own[i]);
  runs.resize(std::min<std::size_t>(runs.size(), kMostRunsShown));
  return runs;
}

FigurePtr abreast(std::vector<Panel> panels) {
  const int rows = (std::ssize(panels) + kMostRunsAbreast - 1) / kMostRunsAbreast;
  const int columns = (std::ssize(panels) + rows - 1) / rows;
  return make_figure(Grid{.panels = std::move(panels), .columns = columns});
}

int tiles_for_each(const std::vector<const Run*>& runs) {
  const int side = static_cast<int>(std::sqrt(kTilesInAll / std::max<double>(std::ssize(runs), 2)));
  return side * side;
}

/// At most `count` of them, from the first to the last.
std::vector<int> spread_through(const std::vector<int>& all, int count) {
  if (std::ssize(all) <= count) return all;
  std::vector<int> chosen(count);
  for (int i = 0; i < count; ++i) chosen[i] = all[i * (all.size() - 1) / std::max(count - 1, 1)];
  return chosen;
}

QString with_similarity(const Run& run, double similarity) {
  return QObject::tr("%1: similarity %2").arg(to_qt(run.name), QString::number(similarity, 'f', 2));
}

Mosaic first_bank(const Run& run) {
  const FilterBank bank = run.model().banks().at(0);
  return {.tiles = bank_tiles(run, bank, bank.role), .noun = to_qt(bank.symbol)};
}

Panel filters_matched_to(const Run& reference, const std::vector<int>& order, const Run& run) {
  const Matrix cosines = first_bank_cosines(reference, run);
  const Matching matching = match_filters(cosines);
  Mosaic mosaic = first_bank(run);
  for (const int filter : order) {
    const int partner = matching.partner[filter];
    mosaic.order.push_back(partner);
    if (partner >= 0 && cosines(filter, partner) < 0) scale(mosaic.tiles.pixels.row(partner), -1);
  }
  return {make_figure(std::move(mosaic)), with_similarity(run, matching.mean())};
}

std::vector<int> in_order(int count) {
  std::vector<int> all(count);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

FigurePtr columns_of(const Run& run, const std::string& id, std::vector<int> groups) {
  const std::vector<Grouping> groupings = run.model().groupings();
  const int index = std::ranges::find(groupings, id, &Grouping::id) - groupings.begin();
  const Scene scene{.run = run, .options = {.groups = std::move(groups), .equal_contrast = true}};
  GroupColumns columns = group_columns(scene, index);
  columns.grouping.depth = std::min(columns.grouping.depth, kMatchedGroupDepth);
  return make_figure(std::move(columns));
}

struct GaborProperty {
  QString label;
  double high;
  float (*of)(const GaborFit&);
};

Series fraction_in_bins(Series series, const std::vector<GaborFit>& fits,
                        const GaborProperty& property) {
  constexpr int kBins = 9;
  std::vector<float> values(fits.size());
  std::ranges::transform(fits, values.begin(), property.of);
  const Series bars = histogram(values, kBins, 0, property.high);
  series.x = bars.x;
  for (const double density : bars.y) series.y.push_back(density * property.high / kBins);
  return series;
}

}  // namespace

FigurePtr matched_filters(const Lineup& lineup, const Progress& progress) {
  const std::vector<const Run*> runs = shown_runs(lineup);
  const Run& reference = *runs.front();
  std::vector<int> order;
  std::vector<Panel> panels;
  for (const Run* run : runs) {
    progress.report(1.0 * std::ssize(panels) / std::ssize(runs));
    if (run->model().banks().empty()) {
      panels.push_back(
          {message_figure(QObject::tr("This model has no filters.")), to_qt(run->name)});
    } else if (run != &reference && can_match(reference, *run)) {
      panels.push_back(filters_matched_to(reference, order, *run));
    } else {
      Mosaic mosaic = first_bank(*run);
      mosaic.order = spread_through(in_order(mosaic.tiles.count()), tiles_for_each(runs));
      if (run == &reference) order = mosaic.order;
      panels.push_back({make_figure(std::move(mosaic)), to_qt(run->name)});
    }
  }
  return abreast(std::move(panels));
}

FigurePtr compared_samples(const Lineup& lineup, const Progress& progress) {
  const std::vector<const Run*> runs = shown_runs(lineup);
  const double count = std::ssize(runs);
  std::vector<Panel> panels;
  for (const Run* run : runs) {
    const double done = std::ssize(panels);
    const Matrix samples = run->model().sample(samples_to_show(run->model(), tiles_for_each(runs)),
                                               0, progress.part(done / count, (done + 1) / count));
    panels.push_back({make_figure(patch_mosaic({*run}, samples, "Sample")), to_qt(run->name)});
  }
  return abreast(std::move(panels));
}

FigurePtr matched_groups(const Lineup& lineup, int grouping, const Progress& progress) {
  const std::vector<const Run*> runs = shown_runs(lineup);
  const Run& reference = *runs.front();
  std::vector<std::pair<const Run*, GroupMatching>> matched;
  for (const Run* run : runs) {
    progress.check();
    if (run == &reference) continue;
    if (auto found = match_grouping(reference, grouping, *run, {progress.stop})) {
      matched.emplace_back(run, std::move(*found));
    }
  }
  if (matched.empty()) {
    return message_figure(
        QObject::tr("No other run has groups of the reference’s kind, on patches of its size."));
  }
  std::vector<int> groups = descending_order(matched.front().second.similarity);
  std::erase_if(groups, [&](int group) {
    return std::ranges::any_of(matched, [=](const auto& m) { return m.second.partner[group] < 0; });
  });
  if (groups.empty())
    return message_figure(QObject::tr("No group has a counterpart in every run."));
  groups = spread_through(
      groups, kMatchedGroupsInAll / std::min<int>(matched.size() + 1, kMostRunsAbreast));

  const std::string id = reference.model().groupings().at(grouping).id;
  std::vector<Panel> panels{{columns_of(reference, id, groups), to_qt(reference.name)}};
  for (const auto& [run, matching] : matched) {
    std::vector<int> partners = groups;
    for (int& group : partners) group = matching.partner[group];
    panels.push_back({columns_of(*run, id, partners),
                      with_similarity(*run, matching.mean()) +
                          QObject::tr(" (chance %1)").arg(matching.chance_mean, 0, 'f', 2)});
  }
  return abreast(std::move(panels));
}

FigurePtr gabor_distributions(const Lineup& lineup, const Progress& progress) {
  const std::vector<GaborProperty> properties{
      {QObject::tr("Orientation (°)"), 180,
       [](const GaborFit& fit) { return qRadiansToDegrees(fit.orientation); }},
      {QObject::tr("Frequency (cycles/pixel)"), 0.6,
       [](const GaborFit& fit) { return fit.frequency; }},
      {QObject::tr("Length over width"), 6,
       [](const GaborFit& fit) { return fit.length / fit.width; }}};
  std::vector<Plot> plots;
  plots.reserve(properties.size());
  for (const GaborProperty& property : properties) {
    plots.push_back(
        {.x = {.label = property.label, .high = property.high, .step = property.high / 3},
         .y = {.label = QObject::tr("Fraction of good fits")},
         .aspect = 1.1});
  }
  for (int i = 0; i < lineup.size(); ++i) {
    progress.report(1.0 * i / lineup.size());
    for (const Run& run : lineup.conditions[i].runs) {
      if (run.model().banks().empty() || !can_fit_gabors(run)) continue;
      std::vector<GaborFit> fits = fit_bank({run}, 0, {progress.stop}).fits;
      std::erase_if(fits, [](const GaborFit& fit) { return !fit.good(); });
      if (fits.empty()) continue;
      for (std::size_t p = 0; p < plots.size(); ++p) {
        plots[p].series.push_back(fraction_in_bins(lineup.series(i), fits, properties[p]));
      }
    }
  }
  if (plots.front().series.empty()) {
    return message_figure(QObject::tr("A Gabor function fits none of these runs’ filters."));
  }
  Grid grid{.columns = static_cast<int>(plots.size())};
  for (Plot& plot : plots) grid.panels.push_back({make_figure(std::move(plot))});
  return make_figure(std::move(grid));
}

FigurePtr agreement_figure(const Lineup& lineup, const std::string& only,
                           const Progress& progress) {
  std::vector<Agreement> found = agreements(lineup.conditions, lineup.reference, progress);
  if (!only.empty())
    std::erase_if(found, [&](const Agreement& row) { return row.similarity.id != only; });
  if (found.empty()) {
    return message_figure(QObject::tr("No two runs have these to match, on patches of one size."));
  }
  return with_table(make_figure(agreement_text(lineup.conditions, found)),
                    agreement_numbers(lineup.conditions, found));
}

FigurePtr cross_figure(const Lineup& lineup, const Progress& progress) {
  const DataPaths& first = lineup.conditions.front().runs.front().data;
  if (std::ranges::all_of(lineup.conditions, [&](const Condition& condition) {
        return condition.runs.front().data == first;
      })) {
    return message_figure(QObject::tr(
        "These runs share their data. Other Images… trains the same model on a second set."));
  }
  const CrossScores found =
      cross_scores(lineup.conditions, {.effort = kCrossEffort, .cross_check = false}, progress);
  return with_table(make_figure(cross_text(lineup.conditions, found)),
                    cross_numbers(lineup.conditions, found));
}

FigurePtr group_stability_figure(const Scene& scene, int grouping, const Progress& progress) {
  Run run = scene.run;
  if (scene.snapshot) run.latest = scene.snapshot;
  const GroupStability found = group_stability(run, grouping, scene.others, progress);
  if (found.seeds == 0) {
    return message_figure(QObject::tr(
        "This needs the same run with other seeds, and groups that have formed. Open such runs, or "
        "make them with Queue on the Compare page."));
  }
  std::vector<float> above_chance = found.similarity;
  add_scaled(above_chance, found.chance_limit, -1);
  const std::vector<int> order = descending_order(above_chance);
  const Series equal{
      .x = {0, 1}, .y = {0, 1}, .colour = Style::kNeutral, .dashed = true, .size = 0.6};
  Series stable{.kind = Series::Kind::scatter, .name = QObject::tr("Stable")};
  Series unstable{.kind = Series::Kind::scatter, .name = QObject::tr("Not stable"), .colour = 1};
  Table table{.headings = {"group", "similarity", "chance_limit", "stable"}};
  for (const int group : order) {
    const bool is_stable = found.is_stable(group);
    table.rows.push_back(
        {1.0 * group, found.similarity[group], found.chance_limit[group], is_stable ? 1.0 : 0.0});
    Series& series = is_stable ? stable : unstable;
    series.x.push_back(found.chance_limit[group]);
    series.y.push_back(found.similarity[group]);
    series.items.push_back({Item::Kind::group, grouping, group});
  }
  Scene steadiest = scene;
  steadiest.options.equal_contrast = true;
  steadiest.options.groups = order;
  steadiest.options.groups.resize(std::min<std::size_t>(order.size(), kStableGroupsShown));
  GroupColumns columns = group_columns(steadiest, grouping);
  columns.grouping.depth = std::min(columns.grouping.depth, kMatchedGroupDepth);
  const Plot plot{
      .x = {.label =
                QObject::tr("Similarity in the best of %1 shuffles").arg(GroupMatching::kShuffles),
            .high = 1},
      .y = {.label = QObject::tr("Similarity"), .high = 1},
      .series = {equal, stable, unstable},
      .aspect = 2.6};
  const QString title = QObject::tr("%1 of %2 groups are stable over %3 seeds")
                            .arg(stable.x.size())
                            .arg(order.size())
                            .arg(found.seeds + 1);
  const Grid grid{
      .panels = {{make_figure(plot), title},
                 {make_figure(std::move(columns)), QObject::tr("The most stable groups")}},
      .columns = 1};
  return with_table(make_figure(grid), std::move(table));
}

std::vector<View> matching_views(const Scene& scene) {
  if (scene.others.empty()) return {};
  const auto of_lineup = [](auto draw) {
    return [draw](const Scene& drawn, const Progress& progress) {
      return draw(lineup_of(drawn), progress);
    };
  };
  const auto filters_and_samples = [](const Lineup& lineup, const Progress& progress) {
    return make_figure(Grid{.panels = {{matched_filters(lineup, progress.part(0, 0.2))},
                                       {compared_samples(lineup, progress.part(0.2, 1))}},
                            .columns = 1});
  };
  std::vector<View> views{
      {"compare-models", "Runs side by side", "Each run’s filters, matched, above its samples.",
       of_lineup(filters_and_samples)},
      {"compare-gabors", "Gabor fits of the runs",
       "How each run’s filters are distributed in orientation, frequency and shape.",
       of_lineup(gabor_distributions)},
      {"compare-agreement", "Agreement between runs",
       "The mean similarity of matched filters and groups.",
       of_lineup([](const Lineup& lineup, const Progress& progress) {
         return agreement_figure(lineup, {}, progress);
       })}};
  for (int index = 0; const Grouping& grouping : scene.model().groupings()) {
    const QString symbol = to_qt(grouping.symbol);
    views.push_back({"compare-groups-" + grouping.id,
                     QObject::tr("Matched groups of %1").arg(symbol),
                     "Groups from the best matched to the worst, and their counterparts.",
                     of_lineup([index](const Lineup& lineup, const Progress& progress) {
                       return matched_groups(lineup, index, progress);
                     })});
    if (std::ranges::any_of(scene.others,
                            [&](const Run& other) { return are_replicates(scene.run, other); })) {
      views.push_back({"group-stability-" + grouping.id, QObject::tr("Stability of %1").arg(symbol),
                       "How closely each group comes back with other seeds.",
                       [index](Scene drawn, const Progress& progress) {
                         std::erase_if(drawn.others, [&](const Run& other) {
                           return !are_replicates(drawn.run, other);
                         });
                         return group_stability_figure(drawn, index, progress);
                       }});
    }
    ++index;
  }
  return views;
}

}  // namespace patchscope
