#include "ui/figures/views/sample_views.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/sample_statistics.h"
#include "core/models/image_model.h"
#include "ui/figures/grid.h"
#include "ui/figures/heat_map.h"
#include "ui/figures/text_figure.h"

namespace patchscope {
namespace {

constexpr int kContrastBins = 30;
constexpr int kJointBins = 21;
constexpr float kJointLimit = 3.5;
constexpr float kJointFloor = -3;  ///< log₁₀ density
constexpr int kPooledPairs = 50;
constexpr int kPooledPartners = 8;

FigurePtr joint_panel(Matrix density) {
  for (float& value : density.values()) value = std::max(std::log10(value), kJointFloor);
  const auto axis = [](const QString& label) {
    return Axis{.label = label, .low = -kJointLimit, .high = kJointLimit, .step = 2};
  };
  return make_figure(HeatMap{.values = std::move(density),
                             .scale = {.map = ColourScale::Map::sequential,
                                       .low = kJointFloor,
                                       .high = 0,
                                       .label = QObject::tr("log₁₀ p")},
                             .x = axis(QObject::tr("Filter (SD)")),
                             .y = axis(QObject::tr("Partner (SD)"))});
}

}  // namespace

Matrix samples_for_statistics(const Model& model, int count, std::uint64_t seed,
                              const Progress& progress) {
  constexpr int kCropsAcross = 4;
  if (!model.offers<ImageModel>()) return model.sample(count, seed, progress);
  return model.as<ImageModel>().crops_of_one_sample(count, kCropsAcross, seed, 0, progress);
}

FigurePtr contrast_figure(const Scene& scene, const Matrix& samples) {
  const std::vector<float> of_data = log_contrasts(scene.run.patches->training);
  // The range follows the data alone, so that it holds still while the model learns.
  const auto [least, most] = std::ranges::minmax(of_data);
  // Large crops of a texture differ far less in contrast than patches do.
  const double round_to = scene.run.preprocess->pixelwise ? 0.1 : 0.5;
  const double low = std::floor(least / round_to - 0.5) * round_to;
  const double high = std::ceil(most / round_to + 0.5) * round_to;
  Series data = histogram(of_data, kContrastBins, low, high);
  data.name = QObject::tr("Data");
  data.colour = Style::kNeutral;
  Series model = histogram(log_contrasts(samples), kContrastBins, low, high);
  model.name = QObject::tr("Samples");
  model.kind = Series::Kind::line;
  return make_figure(
      Plot{.x = {.label = QObject::tr("log₁₀ contrast, whitened"), .low = low, .high = high},
           .y = {.label = QObject::tr("Density")},
           .series = {data, model}});
}

FigurePtr spectrum_figure(const Scene& scene, const Matrix& samples) {
  const Preprocess& preprocess = *scene.run.preprocess;
  const auto line = [&preprocess](const Matrix& whitened, const QString& name, int colour) {
    const RadialSpectrum spectrum =
        radial_spectrum(preprocess.basis_pixels(whitened), preprocess.shape);
    return Series{.name = name, .x = spectrum.frequencies, .y = spectrum.power, .colour = colour};
  };
  Series data = line(scene.run.patches->training, QObject::tr("Data"), Style::kNeutral);
  data.size = 2;
  return make_figure(Plot{.x = {.label = QObject::tr("Cycles per pixel")},
                          .y = {.label = QObject::tr("Power"), .logarithmic = true},
                          .series = {data, line(samples, QObject::tr("Samples"), 0)}});
}

FigurePtr joint_figure(const Scene& scene, const Matrix& samples, int bank, int filter) {
  const Model& model = scene.model();
  const Matrix of_data =
      model.banks().empty() ? Matrix() : model.activations(bank, scene.run.patches->training);
  if (of_data.cols() < 2) return message_figure(QObject::tr("This model has no pair of filters."));
  const std::vector<FilterPair> pairs =
      dependent_pairs(of_data, filter < 0 ? kPooledPairs : kPooledPartners, filter);
  const std::vector<float> scales = activation_scales(of_data);
  const auto panel = [&](const Matrix& activations, const QString& title) {
    return Panel{joint_panel(joint_density(activations, scales, pairs, kJointBins, kJointLimit)),
                 title};
  };
  return make_figure(
      Grid{.panels = {panel(model.activations(bank, samples), QObject::tr("Samples")),
                      panel(of_data, QObject::tr("Data"))},
           .columns = 2});
}

std::vector<View> sample_views(const Scene& scene) {
  if (scene.run.patches->training.empty()) return {};
  const auto sampled = [](auto draw) {
    return [draw](const Scene& shown, const Progress& progress) {
      const int count = shown.options.count > 0 ? shown.options.count : kSamplesForStatistics;
      return draw(shown,
                  samples_for_statistics(shown.model(), count, shown.options.seed, progress));
    };
  };
  return {
      {"samples-contrast", QObject::tr("Contrast of samples and data"),
       QObject::tr("The root mean square of whitened patches, for the data and for samples."),
       sampled(contrast_figure)},
      {"samples-spectrum", QObject::tr("Power spectra of samples and data"),
       QObject::tr("Power against spatial frequency, within the components that whitening keeps."),
       sampled(spectrum_figure)},
      {"samples-joint", QObject::tr("Joint histograms of filter pairs"),
       QObject::tr("The activations of the most dependent pairs of filters. Round contours mean a "
                   "shared amplitude, and a cross or a diamond means independence."),
       sampled([](const Scene& shown, const Matrix& samples) {
         return joint_figure(shown, samples, 0, -1);
       })},
  };
}

}  // namespace patchscope
