#include "ui/figures/views/learning_views.h"

#include <algorithm>

#include "core/config/schema.h"
#include "core/models/capabilities.h"
#include "core/models/family.h"
#include "core/models/image_model.h"
#include "core/run/published.h"
#include "core/training/likelihood_curve.h"
#include "ui/figures/parts/numbers.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kPriorBins = 48;
constexpr int kPointsFromHistory = 8;
constexpr double kUsualLikelihoodSpan = 30;  // Nats, where no baseline gives a scale.

QString change_label(const Change& change, const std::string& kind) {
  const std::vector<Setting>& settings = declarations(kind);
  const auto setting = std::ranges::find(settings, change.key, &Setting::key);
  std::string name = change.key;
  if (setting != settings.end()) name = setting->symbol.empty() ? setting->label : setting->symbol;
  if (const bool* on = std::get_if<bool>(&change.to)) {
    if (setting != settings.end()) name = setting->label;
    return to_qt(name) + (*on ? ": on" : ": off");
  }
  const double* number = std::get_if<double>(&change.to);
  return to_qt(name) + " = " + (number ? number_text(*number, 3) : to_qt(to_text(change.to)));
}

/// The iteration axis and the marks. A dragged slider makes many changes, and gets one mark.
Plot timeline(const Scene& scene) {
  const Run& run = scene.run;
  const auto last = static_cast<double>(run.latest->iteration);
  Plot plot{.x = {.label = "Iteration", .high = round_limit(std::max(last, 5.0))}};
  for (auto change = run.changes.begin(); change != run.changes.end(); ++change) {
    if (change->iteration > scene.moment().iteration) break;
    const auto next = change + 1;
    const bool carried_on = next != run.changes.end() && next->key == change->key &&
                            next->seconds - change->seconds < 0.5;
    if (carried_on) continue;
    plot.marks.push_back(
        {static_cast<double>(change->iteration), change_label(*change, scene.model().kind())});
  }
  return plot;
}

/// So far under the curve's end that an axis which reached it would flatten the curve.
bool left_behind(const Baseline& baseline, const Run& run) {
  return !run.likelihood.empty() &&
         baseline.log_likelihood < run.likelihood.back().mean - kUsualLikelihoodSpan;
}

/// The range of the near baselines and the curve. It leaves out the depths from which a new model
/// climbs, and nothing that comes after that climb or after a live change.
std::pair<double, double> likelihood_range(const Run& run, const std::vector<Baseline>& lines) {
  Extent extent;
  for (const LikelihoodPoint& point : run.likelihood) {
    extent.add(point.mean - point.standard_error);
    extent.add(point.mean + point.standard_error);
  }
  Extent kept;
  kept.add(extent.most);
  for (const Baseline& baseline : lines) {
    if (!left_behind(baseline, run)) kept.add(baseline.log_likelihood);
  }
  if (!run.likelihood.empty())
    kept.add(run.likelihood.back().mean - run.likelihood.back().standard_error);
  if (kept.empty()) return {0, 0};
  const double deepest =
      std::min(kept.least - 0.25 * (kept.most - kept.least), kept.most - kUsualLikelihoodSpan);
  double low = std::clamp(extent.least, deepest, kept.least);
  const auto risen = std::ranges::find_if(run.likelihood, [&](const LikelihoodPoint& point) {
    const bool changed = std::ranges::any_of(run.changes, [&](const Change& change) {
      return change.iteration > 0 && change.iteration <= point.iteration;
    });
    return changed || point.mean >= deepest;
  });
  for (const LikelihoodPoint& point : std::span(risen, run.likelihood.end())) {
    low = std::min(low, point.mean - point.standard_error);
  }
  const double margin = 0.04 * (kept.most - low);
  return round_range(low - margin, kept.most + margin);
}

QString missing_baselines_note(const Run& run) {
  const std::vector<std::string> kinds = missing_baselines(run);
  // A run that was trained with no curve has no baselines, and none are on their way.
  if (run.baselines.empty() || kinds.empty()) return {};
  return ". The strongest baseline is pending: " + to_qt(family(kinds.back()).title);
}

FigurePtr draw_likelihood(const Scene& scene, const Progress& progress) {
  return make_figure(likelihood_plot(with_likelihood_curve(scene, progress)));
}

}  // namespace

Scene with_likelihood_curve(Scene scene, const Progress& progress) {
  if (scene.run.likelihood.empty()) {
    scene.run.likelihood = curve_from_history(scene.run, kPointsFromHistory, progress);
  }
  return scene;
}

void trace_likelihood(Series& curve, const Run& run, std::int64_t last, bool by_time) {
  const auto add = [&](const auto& moment, double mean, double error) {
    curve.x.push_back(by_time ? moment.seconds : static_cast<double>(moment.iteration));
    curve.y.push_back(mean);
    curve.error.push_back(error);
  };
  const LikelihoodPoint* previous = nullptr;
  for (const LikelihoodPoint& point : run.likelihood) {
    if (point.iteration > last) break;
    // Points are seconds apart, and a line across a change would start to fall before its mark.
    const auto change = std::ranges::find_if(run.changes, [&](const Change& made) {
      return previous && previous->iteration < made.iteration && made.iteration <= point.iteration;
    });
    if (change != run.changes.end()) add(*change, qQNaN(), 0);
    add(point, point.mean, point.standard_error);
    previous = &point;
  }
}

Plot likelihood_plot(const Scene& scene) {
  const Run& run = scene.run;
  Plot plot = timeline(scene);
  plot.y.label = "Log-likelihood (nats per patch)";
  std::vector<Baseline> lines = run.baselines;
  std::ranges::copy(published_lines(run), std::back_inserter(lines));
  std::tie(plot.y.low, plot.y.high) = likelihood_range(run, lines);

  plot.note = kQuickEstimateNote;

  Series& curve = plot.series.emplace_back(Series{.name = "Held out"});
  trace_likelihood(curve, run, scene.moment().iteration, false);
  if (curve.x.empty()) plot.note = "No estimate yet";
  plot.y.hidden = run.likelihood.empty() && run.baselines.empty();
  for (const Baseline& baseline : lines) {
    plot.references.push_back({baseline.log_likelihood, to_qt(baseline.title)});
  }
  note_hidden_references(plot);
  plot.note += missing_baselines_note(run);
  return plot;
}

void note_hidden_references(Plot& plot) {
  for (const auto& [level, title] : plot.references) {
    if (level >= plot.y.low) continue;
    plot.note += QString(". %1: %2, off the axis").arg(title, number_text(level));
  }
}

Plot measure_plot(const Scene& scene, const Curve& curve) {
  Plot plot = timeline(scene);
  plot.y.label = to_qt(curve.title);
  if (curve.id == kSampleDistance) {
    plot.y.logarithmic = true;
    plot.y.label = "Sliced Wasserstein";
    plot.note = "Lower is better";
  }
  const auto now = static_cast<double>(scene.moment().iteration);
  const auto shown = std::ranges::upper_bound(curve.iterations, now) - curve.iterations.begin();
  plot.series.push_back({.name = plot.y.label,
                         .x = {curve.iterations.begin(), curve.iterations.begin() + shown},
                         .y = {curve.values.begin(), curve.values.begin() + shown}});
  return plot;
}

std::optional<Plot> prior_plot(const Snapshot& snapshot) {
  const std::optional<PriorCurve> prior = snapshot.model->prior_curve();
  if (!prior) return std::nullopt;
  Plot plot{.x = {.label = to_qt(prior->variable)}, .y = {.label = "Density"}};
  if (prior->x.size() > 1)
    std::tie(plot.x.low, plot.x.high) = std::pair(prior->x.front(), prior->x.back());

  double tallest_bar = 0;
  if (!snapshot.posterior_values.empty()) {
    Series bars = histogram(snapshot.posterior_values, kPriorBins, plot.x.low, plot.x.high);
    bars.name = "Posterior";
    bars.colour = Style::kNeutral;
    tallest_bar = std::ranges::max(bars.y);
    plot.series.push_back(std::move(bars));
  }
  double peak = tallest_bar;
  if (!prior->density.empty()) {
    plot.series.push_back({.name = "Prior", .x = prior->x, .y = prior->density});
    // A sparse prior has no finite peak.
    peak = std::max(peak, std::ranges::max(prior->density));
    if (tallest_bar > 0) peak = std::min(peak, 2 * tallest_bar);
  }
  if (plot.series.empty()) return std::nullopt;
  plot.y.high = round_limit(1.02 * peak);
  return plot;
}

std::vector<View> learning_views(const Scene& scene) {
  std::vector<View> views;
  const bool scored = scene.model().offers<Scorer>() && !scene.run.patches->held_out.empty();
  if (!scene.run.likelihood.empty() || scored) {
    views.push_back(
        {"likelihood", "Held-out log-likelihood",
         "A quick estimate on a fixed set of held-out patches, as learning went on. "
         "Any dashed line is a simpler or a published model, and any dotted line a live change.",
         draw_likelihood});
  }
  for (const Curve& curve : scene.run.curves) {
    views.push_back({"curve-" + curve.id, to_qt(curve.title), "As learning went on.",
                     [curve](const Scene& scene, const Progress&) {
                       return make_figure(measure_plot(scene, curve));
                     }});
  }
  if (prior_plot(scene.moment())) {
    views.push_back({"prior", "Prior and posterior",
                     "The prior’s density, over the values that the training patches give.",
                     [](const Scene& scene, const Progress&) {
                       return make_figure(prior_plot(scene.moment()).value_or(Plot{}));
                     }});
  }
  return views;
}

}  // namespace patchscope
