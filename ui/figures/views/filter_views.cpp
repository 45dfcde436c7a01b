#include "ui/figures/views/filter_views.h"

#include <fmt/format.h>

#include <QObject>
#include <QtMath>
#include <algorithm>
#include <cmath>

#include "core/analysis/filters/order.h"
#include "core/analysis/filters/spectrum.h"
#include "core/analysis/groups/coupling.h"
#include "core/base/error.h"
#include "core/numeric/vector_math.h"
#include "ui/figures/grid.h"
#include "ui/figures/heat_map.h"
#include "ui/figures/text_figure.h"
#include "ui/figures/views/gabor_views.h"
#include "ui/figures/views/kept_patches.h"
#include "ui/text.h"

namespace patchscope {
namespace {

PatchShape filter_shape(const BankStudy& study) {
  return study.bank.shape.value_or(study.scene.run.preprocess->shape);
}

FigurePtr filter_beside_fit(const BankStudy& study, int filter, const GaborFit& fit) {
  const BankRole role = study.scene.options.role.value_or(study.bank.role);
  Mosaic mosaic{.tiles = study.tiles.select({&filter, 1}),
                .contrast = Contrast::shared,
                .columns = 2,
                .labels = {role == BankRole::basis ? QObject::tr("Basis") : QObject::tr("Filter")}};
  for (const float value : mosaic.tiles.pixels.values()) {
    mosaic.limit = std::max(mosaic.limit, std::abs(value));
  }
  if (fit.quality > 0) {
    Tiles fitted = mosaic.tiles;
    std::ranges::copy(fit.picture(filter_shape(study)), fitted.pixels.data());
    mosaic.tiles.append(fitted);
    mosaic.labels << QObject::tr("Gabor fit");
  }
  return make_figure(std::move(mosaic));
}

FigurePtr filter_spectrum(std::span<const float> picture, const PatchShape& shape) {
  constexpr int kCells = 63;  // Odd, so that zero frequency lies in the middle.
  const Axis axis{.label = QObject::tr("Cycles/pixel"), .low = -0.5, .high = 0.5, .step = 0.5};
  return make_figure(
      HeatMap{.values = amplitude_spectrum(picture, shape, kCells),
              .scale = {.map = ColourScale::Map::sequential, .label = QObject::tr("Amplitude")},
              .x = axis,
              .y = axis});
}

FigurePtr fit_facts(const GaborFit& fit) {
  Table table{.headings = {fit.good() ? "Gabor fit" : "Poor fit",
                           fmt::format("explains {:.0f}%", 100 * fit.quality)}};
  if (fit.quality == 0) return make_figure(std::move(table));
  table.rows = {
      {"Position", fmt::format("{:.1f}, {:.1f} px", fit.position_x, fit.position_y)},
      {"Orientation", fmt::format("{:.0f}°", qRadiansToDegrees(fit.orientation))},
      {"Frequency", fmt::format("{:.2f} cycles/px", fit.frequency)},
      {"Phase", fmt::format("{}°", qRound(qRadiansToDegrees(fit.phase)))},
      {"Envelope", fmt::format("{:.1f} × {:.1f} px", fit.width, fit.length)},
      {"Bandwidth",
       fmt::format("{}{:.1f} oct, {:.0f}°", fit.bandwidth_at_limit() ? "over " : "",
                   fit.frequency_bandwidth(), qRadiansToDegrees(fit.orientation_bandwidth()))}};
  if (fit.colour.size() > 1) {
    table.rows.push_back({"Colour", fmt::format("{:.0f}%", 100 * fit.colourfulness())});
  }
  return make_figure(std::move(table));
}

FigurePtr activation_histogram(const BankStudy& study, int filter) {
  constexpr int kBins = 41;
  const std::span<const float> values = study.statistics.values.row(filter);
  const double deviation = std::max(1e-12, norm(values) / std::sqrt(values.size()));
  const double reach = 6 * deviation;
  Series bars = histogram(values, kBins, -reach, reach);
  bars.name = QObject::tr("Patches");
  Series gaussian{.name = QObject::tr("Gaussian"), .x = bars.x, .colour = 1, .dashed = true};
  const auto density = [&](double x) {
    return std::exp(-0.5 * std::pow(x / deviation, 2)) / (deviation * std::sqrt(2 * M_PI));
  };
  std::ranges::transform(bars.x, std::back_inserter(gaussian.y), density);
  const double one_patch = kBins / (2 * reach * static_cast<double>(values.size()));
  const double peak = std::max(std::ranges::max(bars.y), density(0));
  return make_figure(Plot{
      .x = {.label = QObject::tr("Activation"), .low = -reach, .high = reach},
      .y = {.label = QObject::tr("Density"),
            .low = one_patch / 2,
            .high = 2 * peak,
            .logarithmic = true},
      .series = {std::move(bars), std::move(gaussian)},
      .note = QObject::tr("Excess kurtosis %1").arg(study.statistics.kurtosis[filter], 0, 'f', 1),
      .aspect = 1.35});
}

FigurePtr portrait_figure(const Scene& scene, int bank) {
  const BankStudy study(scene, bank);
  const FilterPortrait portrait = filter_portrait(study, scene.options.filter);
  Grid grid{.panels = {{portrait.pictures,
                        to_qt(fmt::format("{} {}", study.bank.symbol, scene.options.filter))},
                       {portrait.facts},
                       {portrait.spectrum, QObject::tr("Spectrum")}},
            .lettered = true};
  if (portrait.histogram) {
    grid.panels.push_back({portrait.histogram, QObject::tr("Activations")});
    grid.panels.push_back({portrait.drivers, QObject::tr("Driven most by")});
  }
  return make_figure(std::move(grid));
}

}  // namespace

std::vector<int> sorted_filters(const Scene& scene, int bank, FilterSort sort, int grouping,
                                const Progress& progress) {
  switch (sort) {
    case FilterSort::none:
      break;
    case FilterSort::norm: {
      const FilterBank vectors = scene.model().banks().at(bank);
      const BankRole role = scene.options.role.value_or(vectors.role);
      return descending_order(row_norms(bank_tiles(scene.run, vectors, role).pixels));
    }
    case FilterSort::use:
      return descending_order(BankStudy(scene, bank).statistics.use);
    case FilterSort::orientation:
      return fit_order(fit_bank(scene, bank, progress).fits, &Gabor::orientation);
    case FilterSort::frequency:
      return fit_order(fit_bank(scene, bank, progress).fits, &Gabor::frequency);
    case FilterSort::group:
      return cluster_coupling(coupling_matrix(scene.model().groupings().at(grouping))).order;
  }
  return {};
}

BankStudy::BankStudy(const Scene& scene, int bank)
    : scene(scene),
      index(bank),
      bank(scene.model().banks().at(bank)),
      tiles(bank_tiles(scene.run, this->bank, scene.options.role.value_or(this->bank.role))),
      groupings(scene.model().groupings()) {
  if (kept_count(scene.run) == 0) return;
  const Matrix probes = probe_patches(scene.run);
  statistics = activation_statistics(scene.model().activations(bank, probes));
  contrasts = row_norms(probes);
}

FilterPortrait filter_portrait(const BankStudy& study, int filter) {
  if (filter < 0 || filter >= study.tiles.count()) {
    throw InputError(fmt::format("There is no filter {}: {} has {}, numbered from 0.", filter,
                                 study.bank.symbol, study.tiles.count()));
  }
  const PatchShape shape = filter_shape(study);
  FilterPortrait portrait{.fit = fit_gabor(study.tiles.pixels.row(filter), shape)};
  portrait.pictures = filter_beside_fit(study, filter, portrait.fit);
  portrait.spectrum = filter_spectrum(study.tiles.pixels.row(filter), shape);
  portrait.facts = fit_facts(portrait.fit);
  if (!study.statistics.values.empty()) {
    portrait.histogram = activation_histogram(study, filter);
    const Matrix drive = selective_activity(
        study.statistics.values.row_range(filter, 1).transposed(), study.contrasts);
    portrait.drivers = make_figure(driving_patches(study.scene.run, drive.row(0), 12, 6));
  }
  return portrait;
}

std::vector<View> filter_views(const Scene& scene) {
  std::vector<View> views;
  for (int index = 0; const FilterBank& bank : scene.model().banks()) {
    views.push_back({"one-filter-" + bank.id,
                     QObject::tr("One filter of %1").arg(to_qt(bank.symbol)),
                     QObject::tr("A filter with its Gabor fit, its spectrum, its activations and "
                                 "the patches that drive it most."),
                     [index](const Scene& drawn, const Progress& /*progress*/) {
                       return portrait_figure(drawn, index);
                     }});
    ++index;
  }
  return views;
}

}  // namespace patchscope
