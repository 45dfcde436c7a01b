#include "ui/figures/views/comparison_views.h"

#include <algorithm>
#include <set>

#include "core/config/schema.h"
#include "core/run/contender.h"
#include "core/training/likelihood_curve.h"
#include "ui/figures/grid.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/learning_views.h"
#include "ui/figures/views/model_views.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kComparedSamples = 64;
constexpr int kComparedFilters = 100;

std::vector<ComparedRun> compared_runs(const Scene& scene) {
  std::vector<ComparedRun> runs{{scene.run}};
  const Contender reference = contender_of(scene.run, {});
  for (const Run& other : scene.others) {
    runs.push_back({other, static_cast<int>(runs.size()),
                    !why_not_comparable(reference, contender_of(other, {}))});
  }
  return runs;
}

FigurePtr compared_curves(const Scene& scene, Timeline timeline, const Progress& progress) {
  std::vector<ComparedRun> runs = compared_runs(scene);
  const double share = 1.0 / runs.size();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    Run& run = runs[i].run;
    if (!run.likelihood.empty()) continue;
    run.likelihood = curve_from_history(run, 10, progress.part(i * share, (i + 1) * share));
  }
  return make_figure(overlaid_curves(runs, timeline));
}

FigurePtr first_filters(const Scene& scene) {
  if (scene.model().banks().empty()) return message_figure("This model has no filters.");
  Mosaic mosaic = bank_mosaic(scene, 0);
  mosaic.columns = 0;
  const int all = mosaic.tiles.count();
  const int shown = std::min(all, kComparedFilters);
  for (int i = 0; i < shown; ++i) mosaic.order.push_back(i * all / shown);
  return make_figure(std::move(mosaic));
}

std::string setting_text(const Run& run, const std::string& key) {
  return run.settings().contains(key) ? to_text(run.settings().at(key)) : "–";
}

/// Not if it only stands at its default in some runs, and does not exist in the others.
bool worth_comparing(const std::vector<ComparedRun>& runs, const std::string& key) {
  std::set<Value> values;
  for (const ComparedRun& compared : runs) {
    const Settings& settings = compared.run.settings();
    if (!settings.contains(key)) continue;
    values.insert(settings.at(key));
    values.insert(declaration(compared.run.model().kind(), key).initial);
  }
  return values.size() > 1;
}

std::string paths_text(const std::vector<std::filesystem::path>& paths, const char* if_none) {
  std::string text;
  for (const std::filesystem::path& path : paths)
    text += (text.empty() ? "" : ", ") + path.string();
  return text.empty() ? if_none : text;
}

}  // namespace

Plot overlaid_curves(const std::vector<ComparedRun>& runs, Timeline timeline) {
  const bool by_time = timeline == Timeline::seconds;
  Plot plot{.x = {.label = by_time ? "Training time (s)" : "Iteration"},
            .y = {.label = "Log-likelihood (nats per patch)"},
            .note = kQuickEstimateNote};
  for (const auto& [run, colour, comparable] : runs) {
    if (run.likelihood.empty()) continue;
    Series curve{.kind = run.likelihood.size() > 1 ? Series::Kind::line : Series::Kind::scatter,
                 .name = to_qt(run.name) + (comparable ? "" : " (not comparable)"),
                 .colour = colour,
                 .dashed = !comparable};
    for (const LikelihoodPoint& point : run.likelihood) {
      curve.x.push_back(by_time ? point.seconds : static_cast<double>(point.iteration));
      curve.y.push_back(point.mean);
      curve.error.push_back(point.standard_error);
    }
    // Each run's own plot knows how much of its first climb to leave out.
    const Plot own = likelihood_plot({run});
    const bool first = plot.series.empty();
    plot.y.low = first ? own.y.low : std::min(plot.y.low, own.y.low);
    plot.y.high = first ? own.y.high : std::max(plot.y.high, own.y.high);
    if (comparable && plot.references.empty()) plot.references = own.references;
    plot.series.push_back(std::move(curve));
  }
  note_hidden_references(plot);
  return plot;
}

Plot patch_scatter(const Run& reference, const ComparedRun& other) {
  Series points{.kind = Series::Kind::scatter,
                .x = reference.evaluation->evaluation.per_item,
                .y = other.run.evaluation->evaluation.per_item,
                .colour = other.colour};
  for (int i = 0; i < std::ssize(points.x); ++i) {
    points.y[i] -= points.x[i];
    points.items.push_back({Item::Kind::patch, 0, i});
  }
  return {.x = {.label = "Log-likelihood under " + to_qt(reference.name) + " (nats)"},
          .y = {.label = "Gain of " + to_qt(other.run.name) + " (nats)"},
          .series = {std::move(points)},
          .references = {{0, "Equal"}}};
}

FigurePtr side_by_side(const std::vector<ComparedRun>& runs, const Progress& progress) {
  Grid grid{.columns = static_cast<int>(runs.size())};
  for (const ComparedRun& compared : runs) {
    grid.panels.push_back({first_filters({compared.run}), to_qt(compared.run.name)});
  }
  const double share = 1.0 / runs.size();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Scene scene{runs[i].run};
    const Matrix samples =
        scene.model().sample(kComparedSamples, 0, progress.part(i * share, (i + 1) * share));
    grid.panels.push_back({make_figure(patch_mosaic(scene, samples, "Sample")), "Samples"});
  }
  return make_figure(std::move(grid));
}

Table differing_settings(const std::vector<ComparedRun>& runs) {
  Table table{.headings = {"Setting"}};
  std::set<std::string> keys;
  for (const ComparedRun& compared : runs) {
    table.headings.push_back(compared.run.name);
    for (const auto& [key, value] : compared.run.settings().values) keys.insert(key);
  }
  const auto add_if_different = [&](const std::string& heading, auto text_of) {
    std::vector<Cell> row{heading};
    for (const ComparedRun& compared : runs) row.emplace_back(text_of(compared.run));
    if (std::adjacent_find(row.begin() + 1, row.end(), std::not_equal_to{}) != row.end()) {
      table.rows.push_back(std::move(row));
    }
  };
  add_if_different("Data", [](const Run& run) { return paths_text(run.data.train, "bundled"); });
  add_if_different("Test data", [](const Run& run) { return paths_text(run.data.test, "none"); });
  add_if_different("model.kind", [](const Run& run) { return run.model().kind(); });
  for (const std::string& key : keys) {
    if (key == "model.kind" || !worth_comparing(runs, key)) continue;
    add_if_different(key, [&](const Run& run) { return setting_text(run, key); });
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
          {"compare-times", "Runs by time", caption, curves_by(Timeline::seconds)},
          {"compare-models", "Runs side by side", "Each run’s filters, above its samples.",
           [](const Scene& scene, const Progress& progress) {
             return side_by_side(compared_runs(scene), progress);
           }}};
}

}  // namespace patchscope
