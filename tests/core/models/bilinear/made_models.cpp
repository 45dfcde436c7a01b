#include "tests/core/models/bilinear/made_models.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "core/models/bilinear/learners/options.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/hmc.h"

namespace patchscope::test {
namespace {

using bilinear::Parameters;

Matrix near_identity(int rows, int cols, Random& random) {
  Matrix m = random.normal_matrix(rows, cols, 0.3F);
  for (int i = 0; i < std::max(rows, cols); ++i) m(i % rows, i % cols) += 1;
  return m;
}

double normal_density(double x, double mean, double variance) {
  return std::exp(-(x - mean) * (x - mean) / (2 * variance)) /
         std::sqrt(2 * std::numbers::pi * variance);
}

/// The density of one of the independent d, written from the definitions.
double density_of_d(const Settings& prior, double d) {
  const std::string& name = prior.text("prior");
  if (name == "exponential") {
    const double k = prior.number("gamma_shape");
    return std::pow(k, k) * std::pow(d, k - 1) * std::exp(-k * d) / std::tgamma(k);
  }
  if (name == "laplace") {
    const double k = prior.number("exponent");
    const double s = std::sqrt(2 * std::tgamma(1 / k) / std::tgamma(3 / k));
    return k / (2 * s * std::tgamma(1 / k)) * std::exp(-std::pow(std::abs(d) / s, k));
  }
  if (name == "rayleigh") return d * std::exp(-d * d / 2);
  return normal_density(std::log(d), 0, std::pow(prior.number("spread"), 2)) / d;
}

double correlated_density(const Matrix& o, double u0, double u1) {
  const double determinant = o(0, 0) * o(1, 1) - o(0, 1) * o(1, 0);
  const double w0 = (o(1, 1) * u0 - o(0, 1) * u1) / determinant;
  const double w1 = (o(0, 0) * u1 - o(1, 0) * u0) / determinant;
  return std::exp(-(w0 * w0 + w1 * w1) / 2) / (2 * std::numbers::pi * std::abs(determinant));
}

/// With two orthonormal axes, the mixture alone is the density of u.
double mixture_density(const Record& prior, double u0, double u1) {
  const Matrix& axes = prior.matrices.at("axes");
  const Matrix& mixture = prior.matrices.at("mixture");
  double sum = 0;
  for (int c = 0; c < mixture.rows(); ++c) {
    const std::span<const float> row = mixture.row(c);
    const double t0 = axes(0, 0) * u0 + axes(0, 1) * u1 - row[1];
    const double t1 = axes(1, 0) * u0 + axes(1, 1) * u1 - row[2];
    const double slope = row[4] / row[3];
    sum += row[0] * normal_density(t0, 0, row[3]) *
           normal_density(t1, slope * t0, row[6] - slope * row[4]);
  }
  return sum;
}

double joint_density(const Record& prior, double d0, double d1) {
  const auto omega = prior.matrices.find("Omega");
  if (omega == prior.matrices.end()) {
    return density_of_d(prior.attributes, d0) * density_of_d(prior.attributes, d1);
  }
  if (prior.matrices.contains("mixture")) {
    return mixture_density(prior, std::log(d0), std::log(d1)) / (d0 * d1);
  }
  const Matrix& o = omega->second;
  const auto contrast = prior.matrices.find("contrast");
  if (contrast == prior.matrices.end()) {
    return correlated_density(o, std::log(d0), std::log(d1)) / (d0 * d1);
  }
  const double s = std::log((d0 * d0 + d1 * d1) / 2) / 2;
  const double half_difference = std::log(d0 / d1) / 2;
  const double variance = (std::pow(o(0, 0) + o(1, 0), 2) + std::pow(o(0, 1) + o(1, 1), 2)) / 4;
  double learned = 0;
  for (int i = 0; i < contrast->second.rows(); ++i) {
    const std::span<const float> component = contrast->second.row(i);
    learned += component[0] * normal_density(s, component[1], component[2] * component[2]);
  }
  return correlated_density(o, s + half_difference, s - half_difference) * learned /
         (normal_density(s, 0, variance) * d0 * d1);
}

double density_given_d(const Parameters& model, std::span<const float> x, double d0, double d1) {
  constexpr int kMost = 6;
  using Square = std::array<std::array<double, kMost>, kMost>;
  const int size = model.inputs();
  Square a{};
  for (int m = 0; m < model.features(); ++m) {
    const double g = model.psi(m, 0) * d0 + model.psi(m, 1) * d1;
    for (int l = 0; l < size; ++l) {
      for (int j = 0; j < model.c_size(); ++j) a[l][j] += model.phi(l, m) * g * model.theta(m, j);
    }
  }
  Square covariance{};
  std::array<double, kMost> rest{};
  for (int l = 0; l < size; ++l) {
    rest[l] = x[l];
    covariance[l][l] = model.sigma * model.sigma;
    for (int k = 0; k < size; ++k) {
      for (int j = 0; j < model.c_size(); ++j) covariance[l][k] += a[l][j] * a[k][j];
    }
  }
  // Conditions on one coordinate after another.
  double density = 1;
  for (int l = 0; l < size; ++l) {
    const double variance = covariance[l][l];
    density *=
        std::exp(-rest[l] * rest[l] / (2 * variance)) / std::sqrt(2 * std::numbers::pi * variance);
    for (int i = l + 1; i < size; ++i) {
      const double slope = covariance[i][l] / variance;
      rest[i] -= slope * rest[l];
      for (int k = l + 1; k < size; ++k) covariance[i][k] -= slope * covariance[l][k];
    }
  }
  return density;
}

}  // namespace

Parameters made_parameters(Sizes sizes, const std::string& prior, float shape) {
  Random random(1, "made parameters");
  Parameters model{near_identity(sizes.inputs, sizes.features, random),
                   near_identity(sizes.features, sizes.c_size, random),
                   near_identity(sizes.features, sizes.d_size, random), 0.3F};
  const bilinear::PriorType& type = bilinear::prior_type(prior);
  Settings settings = default_settings(type.settings);
  for (const Setting& setting : type.settings) {
    if (setting.initial == Value(1.0)) settings.set(setting.key, shape);
  }
  const Matrix skewed(2, 3, std::array{0.3F, -1.F, 0.8F, 0.7F, 0.4F, 0.3F});
  Record learned{.matrices = {{"Omega", near_identity(sizes.d_size, sizes.d_size, random)},
                              {"contrast", skewed}}};
  if (sizes.d_size >= 2) {
    Matrix& axes = learned.matrices["axes"] = Matrix(2, sizes.d_size);
    axes.set_block(0, 0, Matrix(2, 2, std::array{0.6F, 0.8F, -0.8F, 0.6F}));
    learned.matrices["mixture"] = Matrix(2, 7,
                                         std::array{0.25F, -0.9F, 0.6F, 0.5F, 0.2F, 0.2F, 0.4F,
                                                    0.75F, 0.3F, -0.2F, 0.9F, -0.3F, -0.3F, 0.6F});
  }
  model.prior = type.start(settings, {.size = sizes.d_size, .learned = learned});
  for (float& value : model.psi.values()) value = std::abs(value);
  return model;
}

double exact_log_likelihood(const Parameters& model, std::span<const float> x) {
  constexpr double kStep = 0.125;
  const Record prior = to_record(model);
  std::vector<double> nodes;
  for (int i = -120; i < 80; ++i) {
    nodes.push_back(std::exp(i * kStep));
    if (model.prior->traits().is_signed) nodes.push_back(-nodes.back());
  }
  // From d = 1 outward, so that the sum soon shows which nodes are negligible.
  std::ranges::sort(nodes, {}, [](double d) { return std::abs(std::log(std::abs(d))); });
  const double peak = std::pow(normal_density(0, 0, model.sigma * model.sigma), model.inputs());
  double sum = 0;
  for (const double d0 : nodes) {
    for (const double d1 : nodes) {
      const double weight = joint_density(prior, d0, d1) * std::abs(d0 * d1) * kStep * kStep;
      if (weight * peak > 1e-7 * sum) sum += weight * density_given_d(model, x, d0, d1);
    }
  }
  return std::log(sum);
}

double sampled_log_likelihood(const Parameters& model, std::span<const float> x) {
  constexpr int kDraws = 200000;
  Random random(0, "sampled likelihood");
  const Matrix d = model.prior->draw(2, kDraws, random);
  double sum = 0;
  for (int i = 0; i < kDraws; ++i) sum += density_given_d(model, x, d(0, i), d(1, i));
  return std::log(sum / kDraws);
}

double linear_gaussian_log_likelihood(Parameters model, std::span<const float> x) {
  model.psi = Matrix(model.features(), 2, 0.5F);
  return std::log(density_given_d(model, x, 1, 1));
}

Settings settings_with(const Changes& changes) {
  Settings settings = default_settings(bilinear::bilinear_settings());
  settings.set("train.batch_size", 256).set("model.sigma", 0.3).set("train.learn_sigma", false);
  for (const auto& [key, value] : changes) settings.set(key, value);
  return settings;
}

void train(Learner& learner, int steps, int first) {
  for (int i = 0; i < steps; ++i) {
    const float spent = static_cast<float>(i) / steps;
    learner.step({first + i, std::min(1.F, 2 * (1 - spent)), first > 0 ? 1 : spent}, {});
  }
}

double gradient_gap(Energy& energy, const Tile& position) {
  constexpr float kStep = 2e-3F;
  Chains centre(energy.dimension());
  centre.position = position;
  energy.evaluate(centre.position, centre.gradient, nullptr);
  Lanes gaps;
  for (int i = 0; i < position.rows(); ++i) {
    Chains above = centre;
    Chains below = centre;
    for (int lane = 0; lane < kLanes; ++lane) {
      above.position(i, lane) += kStep;
      below.position(i, lane) -= kStep;
    }
    above.refresh(energy);
    below.refresh(energy);
    for (int lane = 0; lane < kLanes; ++lane) {
      const float slope = (above.energy[lane] - below.energy[lane]) / (2 * kStep);
      const float claimed = centre.gradient(i, lane);
      gaps[lane] = std::max(std::abs(slope - claimed) / (1 + std::abs(claimed)), gaps[lane]);
    }
  }
  std::ranges::sort(gaps);
  return gaps[kLanes / 2];
}

}  // namespace patchscope::test
