#include "ui/figures/views/comparison_views.h"

#include <QObject>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/experiment/pooling/scores.h"
#include "core/experiment/pooling/standings.h"
#include "core/training/likelihood_curve.h"
#include "ui/figures/views/learning_views.h"
#include "ui/text.h"

namespace patchscope {
namespace {

/// Values that span this ratio get a logarithmic axis.
constexpr double kLogarithmicSpan = 8;
/// How far beside a category's mean its seeds are drawn, as a fraction of the axis.
constexpr double kSeedOffset = 0.015;

FigurePtr compared_curves(Scene scene, Timeline timeline, const Progress& progress) {
  std::vector<Run*> runs{&scene.run};
  for (Run& other : scene.others) runs.push_back(&other);
  const double count = std::ssize(runs);
  for (double done = 0; Run * run : runs) {
    const Progress part = progress.part(done / count, (done + 1) / count);
    if (run->likelihood.empty()) run->likelihood = curve_from_history(*run, 10, part);
    ++done;
  }
  return make_figure(overlaid_curves(lineup_of(scene), timeline));
}

QString left_out_note(const Lineup& lineup, bool (Lineup::*is_shown)(int) const) {
  int others = 0;
  for (int i = 0; i < lineup.size(); ++i) others += (lineup.*is_shown)(i) ? 0 : 1;
  if (others == 0) return {};
  return QObject::tr("Left out, as not comparable: %1 of %2 conditions")
      .arg(others)
      .arg(lineup.size());
}

struct ScoredCondition {
  int index = 0;
  Pooled score;
};

void add_seeds(Series& dots, double x, const Pooled& score) {
  dots.x.insert(dots.x.end(), score.values.size(), x);
  dots.y.insert(dots.y.end(), score.values.begin(), score.values.end());
}

void add_mean(Series& means, double x, const Pooled& score) {
  means.x.push_back(x);
  means.y.push_back(score.mean());
  means.error.push_back(score.values.size() > 1 ? score.deviation() : 0);
}

Plot by_category(const Lineup& lineup, const std::vector<ScoredCondition>& scored) {
  Plot plot{.x = {.low = -0.5, .high = std::ssize(scored) - 0.5}};
  for (const auto& [index, score] : scored) {
    const double place = plot.x.names.size();
    plot.x.names << to_qt(lineup.conditions[index].name);
    Series mean{.kind = Series::Kind::scatter, .colour = lineup.colours[index], .size = 2};
    add_mean(mean, place, score);
    plot.series.push_back(std::move(mean));
    if (score.values.size() < 2) continue;
    Series dots{.kind = Series::Kind::scatter, .colour = lineup.colours[index]};
    add_seeds(dots, place + std::min(kSeedOffset * std::ssize(scored), 0.3), score);
    plot.series.push_back(std::move(dots));
  }
  return plot;
}

/// A line for each combination of whatever else varies.
Plot by_number(const Lineup& lineup, std::vector<ScoredCondition> scored, const std::string& key) {
  const auto x_of = [&](const ScoredCondition& point) {
    return lineup.conditions[point.index].varied.number(key);
  };
  std::ranges::stable_sort(scored, {}, x_of);
  const double least = x_of(scored.front());
  Plot plot{.x = {.label = to_qt(key),
                  .logarithmic = least > 0 && x_of(scored.back()) >= kLogarithmicSpan * least}};
  QStringList names;
  std::vector<std::pair<Series, Series>> lines;
  for (const ScoredCondition& point : scored) {
    QStringList rest;
    for (const auto& [other, value] : lineup.conditions[point.index].varied.values) {
      if (other != key) rest << to_qt(setting_text(other, value));
    }
    // A line has the colour of its first condition.
    if (!names.contains(rest.join(", "))) {
      names << rest.join(", ");
      Series line = lineup.series(point.index);
      line.name = names.back();
      lines.emplace_back(line, line).second.kind = Series::Kind::scatter;
    }
    auto& [means, dots] = lines[names.indexOf(rest.join(", "))];
    add_mean(means, x_of(point), point.score);
    add_seeds(dots, x_of(point), point.score);
  }
  for (auto& [means, dots] : lines) {
    if (lines.size() == 1) means.name = dots.name = QString();
    plot.series.insert(plot.series.end(), {means, dots});
  }
  return plot;
}

}  // namespace

bool repeats_a_colour(int colour) {
  for (int earlier = 0; earlier < colour; ++earlier) {
    if (Style().series(earlier) == Style().series(colour)) return true;
  }
  return false;
}

bool Lineup::compares(int condition) const {
  return standings[condition].set == standings[reference].set;
}

bool Lineup::shares_space(int condition) const {
  return standings[condition].space == standings[reference].space;
}

Series Lineup::series(int condition) const {
  return {.name = to_qt(conditions[condition].name),
          .colour = colours[condition],
          .dashed = repeats_a_colour(colours[condition])};
}

Lineup lineup_of(const Scene& scene) {
  std::vector<Run> runs{scene.run};
  runs.front().latest = scene.snapshot ? scene.snapshot : scene.run.latest;
  runs.insert(runs.end(), scene.others.begin(), scene.others.end());
  Lineup lineup{conditions_of(runs)};
  lineup.standings = standings(lineup.conditions);
  lineup.colours.resize(lineup.size());
  std::iota(lineup.colours.begin(), lineup.colours.end(), 0);
  return lineup;
}

Plot overlaid_curves(const Lineup& lineup, Timeline timeline) {
  const bool by_time = timeline == Timeline::seconds;
  Plot plot{.x = {.label = by_time ? "Training time (s)" : "Iteration"},
            .y = {.label = "Log-likelihood (nats per patch)"},
            .note = left_out_note(lineup, &Lineup::shares_space)};
  for (int i = 0; i < lineup.size(); ++i) {
    const std::vector<Run>& seeds = lineup.conditions[i].runs;
    for (const Run& run : seeds) {
      if (!lineup.shares_space(i) || run.likelihood.empty()) continue;
      Series curve = lineup.series(i);
      if (run.likelihood.size() == 1) curve.kind = Series::Kind::scatter;
      trace_likelihood(curve, run, run.latest->iteration, by_time);
      if (seeds.size() > 1) curve.error.clear();
      // Each run's own plot knows how much of its first climb to leave out.
      const Plot own = likelihood_plot({run});
      const bool first = plot.series.empty();
      plot.y.low = first ? own.y.low : std::min(plot.y.low, own.y.low);
      plot.y.high = first ? own.y.high : std::max(plot.y.high, own.y.high);
      if (own.references.size() > plot.references.size()) plot.references = own.references;
      plot.series.push_back(std::move(curve));
    }
  }
  if (plot.note.isEmpty()) plot.note = kQuickEstimateNote;
  note_hidden_references(plot);
  return plot;
}

Plot score_plot(const Lineup& lineup, const std::string& score, const std::string& key) {
  const bool is_likelihood = score == kLikelihoodScore;
  std::vector<ScoredCondition> scored;
  for (int i = 0; i < lineup.size(); ++i) {
    const std::vector<Pooled> scores = pooled_scores(lineup.conditions[i]);
    const Pooled* found = find_score(scores, score);
    if (!found || (is_likelihood && !lineup.compares(i))) continue;
    scored.push_back({i, is_likelihood
                             ? compared_likelihoods(lineup.conditions[i].runs, lineup.standings[i])
                             : *found});
  }
  if (scored.empty()) return {};
  const bool numeric = std::ranges::all_of(scored, [&](const ScoredCondition& point) {
    return varies_by_number(lineup.conditions[point.index], key);
  });
  Plot plot = numeric ? by_number(lineup, scored, key) : by_category(lineup, scored);
  plot.y.label = to_qt(scored.front().score.title) + (is_likelihood ? " (nats per patch)" : "");
  if (is_likelihood) plot.note = left_out_note(lineup, &Lineup::compares);
  return plot;
}

Plot patch_scatter(const Run& reference, const Run& other, int colour) {
  Series points{.kind = Series::Kind::scatter,
                .x = reference.evaluation->evaluation.per_item,
                .y = other.evaluation->evaluation.per_item,
                .colour = colour};
  for (int i = 0; i < std::ssize(points.x); ++i) {
    points.y[i] -= points.x[i];
    points.items.push_back({Item::Kind::patch, 0, i});
  }
  return {.x = {.label = "Log-likelihood under " + to_qt(reference.name) + " (nats)"},
          .y = {.label = "Gain of " + to_qt(other.name) + " (nats)"},
          .series = {std::move(points)},
          .references = {{0, "Equal"}}};
}

Table differing_settings(const Lineup& lineup) {
  Table table{.headings = {"Setting"}};
  for (const Condition& condition : lineup.conditions) table.headings.push_back(condition.name);
  for (const std::string& key : varied_keys(lineup.conditions)) {
    std::vector<Cell>& row = table.rows.emplace_back(1, key);
    for (const Condition& condition : lineup.conditions) {
      row.emplace_back(condition.varied.contains(key) ? to_text(condition.varied.at(key)) : "–");
    }
  }
  return table;
}

std::vector<View> comparison_views(const Scene& scene) {
  if (scene.others.empty()) return {};
  const auto curves_by = [](Timeline timeline) {
    return [timeline](const Scene& scene, const Progress& progress) {
      return compared_curves(scene, timeline, progress);
    };
  };
  const QString caption = "Each run’s held-out log-likelihood, estimated quickly as it learned.";
  return {{"compare-curves", "Runs by iteration", caption, curves_by(Timeline::iterations)},
          {"compare-times", "Runs by time", caption, curves_by(Timeline::seconds)}};
}

}  // namespace patchscope
