#include "ui/figures/views/gabor_views.h"

#include <QObject>
#include <QtMath>
#include <cmath>

#include "ui/figures/grid.h"
#include "ui/figures/parts/numbers.h"
#include "ui/text.h"

namespace patchscope {
namespace {

/// A plot with one mark for each good fit, whose points `add` supplies.
Plot plot_of_fits(const FittedBank& bank, std::span<const float> weights, Series series,
                  const std::function<void(const GaborFit&, Series&)>& add) {
  for (int filter = 0; filter < std::ssize(bank.fits); ++filter) {
    if (!bank.fits[filter].good()) continue;
    add(bank.fits[filter], series);
    series.items.push_back({Item::Kind::filter, bank.index, filter});
    if (!weights.empty()) series.values.push_back(weights[filter]);
  }
  return {.series = {std::move(series)}, .scale = {.label = QObject::tr("Weight")}};
}

Plot bandwidth_plot(const std::vector<float>& values, const QString& label, double high) {
  constexpr int kBins = 16;
  Series bars = histogram(values, kBins, 0, high);
  for (double& height : bars.y) height = std::round(height * std::ssize(values) * high / kBins);
  return {.x = {.label = label, .high = high, .step = high / 4},
          .y = {.label = QObject::tr("Filters")},
          .series = {std::move(bars)}};
}

FigurePtr population_figure(const FittedBank& bank) {
  const Grid grid{
      .panels = {{make_figure(position_plot(bank)), bank.tally()},
                 {make_figure(polar_plot(bank)), QObject::tr("Orientation and frequency")},
                 {make_figure(frequency_bandwidth_plot(bank))},
                 {make_figure(orientation_bandwidth_plot(bank))}}};
  return with_table(make_figure(grid), gabor_table(bank));
}

}  // namespace

QString FittedBank::tally() const {
  const int good = count_good(fits);
  return QObject::tr("%1 fitted well, %2 left out").arg(good).arg(std::ssize(fits) - good);
}

FittedBank fit_bank(const Scene& scene, int bank, const Progress& progress) {
  const FilterBank vectors = scene.model().banks().at(bank);
  const Tiles tiles = bank_tiles(scene.run, vectors, scene.options.role.value_or(vectors.role));
  const PatchShape shape{tiles.height, tiles.width, tiles.channels};
  return {bank, to_qt(vectors.symbol), shape, fit_gabors(tiles.pixels, shape, progress)};
}

bool can_fit_gabors(const Run& run) {
  const PatchShape& shape = run.preprocess->shape;
  return std::min(shape.height, shape.width) >= GaborFit::kSmallestSide;
}

Plot position_plot(const FittedBank& bank, std::span<const float> weights) {
  const Series lines{.kind = Series::Kind::segments};
  Plot plot = plot_of_fits(bank, weights, lines, [&](const GaborFit& fit, Series& series) {
    const double half = std::min(0.25 / fit.frequency, bank.shape.width / 6.0);
    for (const double reach : {-half, half}) {
      series.x.push_back(fit.position_x + reach * std::cos(fit.orientation));
      series.y.push_back(fit.position_y - reach * std::sin(fit.orientation));
    }
  });
  plot.x = {.label = QObject::tr("x (pixels)"), .low = -0.5, .high = bank.shape.width - 0.5};
  plot.y = {.label = QObject::tr("y (pixels)"),
            .low = -0.5,
            .high = bank.shape.height - 0.5,
            .reversed = true};
  plot.shape = Plot::Shape::square;
  return plot;
}

Plot polar_plot(const FittedBank& bank, std::span<const float> weights) {
  const Series dots{.kind = Series::Kind::scatter};
  Plot plot = plot_of_fits(bank, weights, dots, [](const GaborFit& fit, Series& series) {
    series.x.push_back(qRadiansToDegrees(fit.orientation));
    series.y.push_back(fit.frequency);
  });
  double reach = 0.4;
  for (const double frequency : plot.series[0].y)
    reach = std::max(reach, std::ceil(5 * frequency) / 5);
  plot.x = {.label = QObject::tr("orientation")};
  plot.y = {.label = QObject::tr("cycles/pixel"), .high = reach, .step = 0.2};
  plot.shape = Plot::Shape::half_polar;
  return plot;
}

Plot frequency_bandwidth_plot(const FittedBank& bank) {
  std::vector<float> octaves;
  for (const GaborFit& fit : bank.fits) {
    if (fit.good() && !fit.bandwidth_at_limit()) octaves.push_back(fit.frequency_bandwidth());
  }
  Plot plot = bandwidth_plot(octaves, QObject::tr("Frequency bandwidth (octaves)"), 4);
  // In a bar, the fits that stopped at their limit would pass for a peak.
  if (const auto wider = count_good(bank.fits) - std::ssize(octaves); wider > 0) {
    const Gabor widest{.frequency = GaborFit::kFewestCycles, .width = 1};
    plot.note = QObject::tr("%1 more are over %2 octaves")
                    .arg(wider)
                    .arg(number_text(widest.frequency_bandwidth(), 2));
  }
  return plot;
}

Plot orientation_bandwidth_plot(const FittedBank& bank) {
  std::vector<float> degrees;
  for (const GaborFit& fit : bank.fits) {
    if (fit.good()) degrees.push_back(qRadiansToDegrees(fit.orientation_bandwidth()));
  }
  return bandwidth_plot(degrees, QObject::tr("Orientation bandwidth (°)"), 180);
}

Table gabor_table(const FittedBank& bank) {
  Table table{.headings = {"filter", "good", "quality", "x", "y", "centre_x", "centre_y",
                           "orientation_degrees", "frequency_cycles_per_pixel", "phase_degrees",
                           "width", "length", "amplitude", "frequency_bandwidth_octaves",
                           "orientation_bandwidth_degrees", "colourfulness", "bandwidth_at_limit"}};
  for (const GaborFit& fit : bank.fits) {
    const std::vector<float> numbers = {static_cast<float>(table.rows.size()),
                                        fit.good() ? 1.0F : 0.0F,
                                        fit.quality,
                                        fit.position_x,
                                        fit.position_y,
                                        fit.x,
                                        fit.y,
                                        qRadiansToDegrees(fit.orientation),
                                        fit.frequency,
                                        qRadiansToDegrees(fit.phase),
                                        fit.width,
                                        fit.length,
                                        fit.amplitude,
                                        fit.frequency_bandwidth(),
                                        qRadiansToDegrees(fit.orientation_bandwidth()),
                                        fit.colourfulness(),
                                        fit.bandwidth_at_limit() ? 1.0F : 0.0F};
    table.rows.emplace_back(numbers.begin(), numbers.end());
  }
  return table;
}

std::vector<View> gabor_views(const Scene& scene) {
  if (!can_fit_gabors(scene.run)) return {};
  std::vector<View> views;
  for (int index = 0; const FilterBank& bank : scene.model().banks()) {
    views.push_back({"gabors-" + bank.id, QObject::tr("Gabor fits of %1").arg(to_qt(bank.symbol)),
                     QObject::tr("How the filters tile position, orientation and frequency, and "
                                 "their bandwidths. Poor fits are left out."),
                     [index](const Scene& drawn, const Progress& progress) {
                       return population_figure(fit_bank(drawn, index, progress));
                     }});
    ++index;
  }
  return views;
}

}  // namespace patchscope
