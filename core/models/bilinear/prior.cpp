#include "core/models/bilinear/prior.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/base/error.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

float draw_independent(const Prior& prior, float scale, Random& random) {
  if (prior.family == PriorFamily::exponential) return random.gamma(prior.shape) / prior.shape;
  if (prior.family == PriorFamily::rayleigh) return std::sqrt(-2 * std::log(random.uniform()));
  const float magnitude = scale * std::pow(random.gamma(1 / prior.shape), 1 / prior.shape);
  return random.uniform() < 0.5F ? -magnitude : magnitude;
}

template <typename Density>
PriorCurve tabulate(std::string variable, double from, double to, const Density& density) {
  constexpr int kPoints = 201;
  PriorCurve curve{.variable = std::move(variable)};
  for (int i = 0; i < kPoints; ++i) {
    curve.x.push_back(from + (to - from) * i / (kPoints - 1));
    curve.density.push_back(density(curve.x.back()));
  }
  return curve;
}

}  // namespace

const std::vector<std::string>& prior_names() {
  static const std::vector<std::string> names = {"exponential", "laplace", "lognormal",
                                                 "correlated-lognormal"};
  return names;
}

const std::string& prior_name(PriorFamily family) {
  return prior_names().at(static_cast<std::size_t>(family));
}

PriorFamily prior_family(const std::string& name) {
  const auto found = std::ranges::find(prior_names(), name);
  if (found == prior_names().end()) {
    throw InputError(fmt::format("The prior should be one of {}, not \"{}\".",
                                 fmt::join(prior_names(), ", "), name));
  }
  return static_cast<PriorFamily>(found - prior_names().begin());
}

std::string shape_name(PriorFamily family) {
  if (family == PriorFamily::exponential) return "gamma_shape";
  if (family == PriorFamily::laplace) return "exponent";
  return family == PriorFamily::lognormal ? "spread" : "";
}

std::string prior_title(const Prior& prior) {
  if (prior.lognormal()) return prior.correlated() ? "correlated log-normal" : "log-normal";
  if (prior.is_signed()) return prior.shape == 1 ? "Laplace" : "generalised Gaussian";
  return prior.shape == 1 ? "exponential" : "gamma";
}

float laplace_scale(float exponent) {
  return std::sqrt(2 * std::tgamma(1.0 / exponent) / std::tgamma(3.0 / exponent));
}

Matrix draw_scales(const Prior& prior, int size, int count, Random& random) {
  if (prior.lognormal()) {
    Matrix d = random.normal_matrix(size, count, prior.correlated() ? 1 : prior.shape);
    if (prior.correlated()) d = product(prior.omega, d);
    exponentiate(d.values());
    return d;
  }
  const float scale = prior.is_signed() ? laplace_scale(prior.shape) : 1;
  Matrix d(size, count);
  for (float& value : d.values()) value = draw_independent(prior, scale, random);
  return d;
}

PriorCurve marginal_curve(const Prior& prior) {
  const double k = prior.shape;
  if (prior.lognormal()) {
    const std::vector<float> spreads =
        prior.correlated() ? row_norms(prior.omega) : std::vector{prior.shape};
    const double reach = std::max(4.F, 3 * std::ranges::max(spreads));
    return tabulate("log d", -reach, reach, [&](double u) {
      double sum = 0;
      for (const double spread : spreads) sum += std::exp(-u * u / (2 * spread * spread)) / spread;
      return sum / (std::sqrt(2 * std::numbers::pi) * static_cast<double>(spreads.size()));
    });
  }
  if (prior.is_signed()) {
    const double s = laplace_scale(prior.shape);
    return tabulate("d", -5, 5, [&](double d) {
      return k / (2 * s * std::tgamma(1 / k)) * std::exp(-std::pow(std::abs(d) / s, k));
    });
  }
  // A shape below 1 has a pole at 0.
  return tabulate("d", 0.025, 5, [&](double d) {
    return std::pow(k * d, k) * std::exp(-k * d) / (d * std::tgamma(k));
  });
}

}  // namespace patchscope::bilinear
