#include "core/models/bilinear/priors/prior_parts.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {

Setting shape_setting(std::string key, std::string label, double low, double high, std::string help,
                      bool (*applies)(const Settings&)) {
  return {.key = std::move(key),
          .label = std::move(label),
          .initial = 1.0,
          .low = low,
          .high = high,
          .logarithmic = true,
          .help = std::move(help),
          .section = Section::prior,
          .live = true,
          .applies = applies};
}

Setting spread_setting() {
  return shape_setting("model.spread", "Spread", 0.1, 3,
                       "The standard deviation of log d. A wider spread is sparser.",
                       [](const Settings& settings) {
                         const bool learned = prior_has_setting(settings, "model.hold_spread") &&
                                              !settings.flag("model.hold_spread");
                         return prior_has_setting(settings, "model.spread") && !learned;
                       });
}

float read_shape(const Record& record, const std::string& name) {
  return record.attributes.contains(name) ? record.number(name, 0.05, 30) : 1;
}

Matrix draw_each(int size, int count, const std::function<float()>& draw) {
  Matrix d(size, count);
  std::ranges::generate(d.values(), draw);
  return d;
}

std::vector<float> log_row_means(const Matrix& values) {
  std::vector<float> means = row_means(values);
  log_magnitudes(means);
  return means;
}

PriorCurve tabulate(std::string variable, double from, double to,
                    const std::function<double(double)>& density) {
  constexpr int kPoints = 201;
  PriorCurve curve{.variable = std::move(variable)};
  for (int i = 0; i < kPoints; ++i) {
    curve.x.push_back(from + (to - from) * i / (kPoints - 1));
    curve.density.push_back(density(curve.x.back()));
  }
  return curve;
}

double normal_density(double x, double mean, double deviation) {
  const double z = (x - mean) / deviation;
  return std::exp(-z * z / 2) / (std::sqrt(2 * std::numbers::pi) * deviation);
}

PriorCurve lognormal_curve(const std::vector<float>& deviations) {
  const double reach = std::max(4.F, 3 * std::ranges::max(deviations));
  return tabulate("log d", -reach, reach, [&](double u) {
    double sum = 0;
    for (const double deviation : deviations) sum += normal_density(u, 0, deviation);
    return sum / static_cast<double>(deviations.size());
  });
}

}  // namespace patchscope::bilinear
