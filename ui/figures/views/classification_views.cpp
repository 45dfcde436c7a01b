#include "ui/figures/views/classification_views.h"

#include <algorithm>
#include <numeric>

#include "core/data/survey.h"
#include "core/run/applied.h"
#include "ui/figures/heat_map.h"
#include "ui/figures/mosaic.h"
#include "ui/figures/text_figure.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kMostNamedClasses = 20;
constexpr int kMistakesShown = 15;

}  // namespace

FigurePtr confusion_figure(const Classification& result) {
  const int count = result.classes.size();
  HeatMap map{.values = Matrix(count, count),
              .scale = {.map = ColourScale::Map::sequential, .label = "% of the true class"},
              .x = {.label = "Predicted"},
              .y = {.label = "True", .reversed = true}};
  float worst = 0;
  for (int truth = 0; truth < count; ++truth) {
    const std::vector<int>& row = result.confusion[truth];
    const int total = std::max(1, std::reduce(row.begin(), row.end()));
    for (int predicted = 0; predicted < count; ++predicted) {
      map.values(truth, predicted) = 100.0F * row[predicted] / total;
      if (predicted != truth) worst = std::max(worst, map.values(truth, predicted));
    }
    if (count <= kMostNamedClasses) map.y.names << to_qt(result.classes[truth]);
  }
  map.x.names = map.y.names;
  // The scale suits the mistakes, and the diagonal runs off its top.
  map.scale.high = std::min(100.0, 5 * std::ceil(0.3 * worst + 0.01));
  return make_figure(std::move(map));
}

FigurePtr confusion_table(const Classification& result) {
  if (result.classes.size() > kMostNamedClasses) {
    return message_figure("There are too many classes for a table. Export the map as CSV.");
  }
  Table table{.headings = {"True"}};
  for (std::size_t truth = 0; truth < result.classes.size(); ++truth) {
    table.headings.push_back(result.classes[truth]);
    std::vector<Cell>& row = table.rows.emplace_back(1, result.classes[truth]);
    for (const double count : result.confusion[truth]) row.emplace_back(count);
  }
  return make_figure(std::move(table));
}

FigurePtr mistakes_figure(const Classification& result) {
  const int count = result.mistakes.size();
  if (count == 0) return message_figure("There were no mistakes.");
  const auto [height, width, channels] = result.pixel_shape;
  const int shown = std::min(count, kMistakesShown);
  Mosaic mosaic{.tiles = {Matrix(shown, result.pixel_shape.size()), height, width, channels},
                .contrast = Contrast::shared,
                .limit = 0.5F,
                .may_drop = true,
                .noun = "Mistake"};
  Image image(height, width, channels);
  for (int i = 0; i < shown; ++i) {
    const int index = 1LL * i * count / shown;
    std::ranges::copy(result.mistaken_pixels.row(index), image.pixels.begin());
    std::ranges::transform(DisplayRange(image).apply(image).pixels,
                           mosaic.tiles.pixels.row(i).begin(),
                           [](float value) { return value - 0.5F; });
    const Mistake& mistake = result.mistakes[index];
    mosaic.labels << to_qt(result.classes[mistake.truth] + "→" + result.classes[mistake.predicted]);
  }
  return make_figure(std::move(mosaic));
}

FigurePtr accuracy_figure(const Run& run, const std::vector<const Run*>& all,
                          std::optional<double> pixel_accuracy) {
  const std::optional<StoredAccuracy> own = stored_accuracy(run);
  if (!own || !own->log_likelihood) return nullptr;
  Plot plot{.x = {.label = "Held-out log-likelihood (nats)"},
            .y = {.label = "Accuracy (%)"},
            .note = to_qt(own->protocol)};
  for (const Run* other : all) {
    const std::optional<StoredAccuracy> point = stored_accuracy(*other);
    if (!point || !point->log_likelihood || point->protocol != own->protocol) continue;
    // Likelihoods compare only under the same whitening.
    if (other->patches->hash != run.patches->hash ||
        other->model().dimension() != run.model().dimension())
      continue;
    plot.series.push_back({.kind = Series::Kind::scatter,
                           .name = to_qt(other->name),
                           .x = {*point->log_likelihood},
                           .y = {100 * point->accuracy},
                           .error = {100 * point->standard_error},
                           .colour = static_cast<int>(plot.series.size()),
                           .size = 1.6});
  }
  if (pixel_accuracy) plot.references.push_back({100 * *pixel_accuracy, "Raw pixels"});
  return make_figure(std::move(plot));
}

}  // namespace patchscope
