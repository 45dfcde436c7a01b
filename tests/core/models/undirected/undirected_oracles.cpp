#include "tests/core/models/undirected/undirected_oracles.h"

#include <algorithm>
#include <cmath>

#include "core/analysis/likelihood.h"
#include "core/models/undirected/tile_math.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/hmc.h"

namespace patchscope::test {
namespace {

constexpr int kHalfInputs = 50;
constexpr int kPhaseUnits = 10;
constexpr float kPhaseGain = 60;
constexpr float kPhaseBias = 6.1F;

constexpr int kRadialInputs = 100;
constexpr int kRadialUnits = 20;
constexpr double kRadialGain = 40;
constexpr float kNudge = 4e-3F;

double relative_error(double found, double expected) {
  const double error = std::abs(found - expected) / (1 + std::abs(expected));
  // std::max would drop a NaN.
  return std::isnan(error) ? HUGE_VAL : error;
}

Chains scattered_chains(int dimension) {
  Chains chains(dimension);
  Random(3, "points").fill_normal(chains.position.values());
  return chains;
}

}  // namespace

Parameters random_mcrbm(int inputs, int factors, int covariance_units, int mean_units) {
  Random random(1, "tiny mcrbm");
  Matrix pools(covariance_units, factors);
  random.fill_uniform(pools.values());
  return {random.normal_matrix(factors, inputs),
          pools,
          random.normal_matrix(mean_units, inputs),
          random.normal_matrix(1, covariance_units, 2),
          random.normal_matrix(1, mean_units),
          random.normal_matrix(1, inputs, 0.3F),
          Matrix(1, 1, 1.2F)};
}

Parameters random_student(int inputs, int filters, float least_alpha) {
  Random random(2, "tiny student");
  Matrix w = Matrix::identity(filters, inputs);
  add_scaled(w.values(), random.normal_matrix(filters, inputs).values(), 0.7 / std::sqrt(inputs));
  Matrix alpha(filters, 1);
  for (float& value : alpha.values()) value = least_alpha + random.uniform();
  return {w, alpha};
}

Parameters radial_mcrbm(float bias) {
  Matrix filters = Matrix::identity(kRadialInputs, kRadialInputs);
  scale(filters.values(), std::sqrt(kRadialGain));
  return {filters,
          Matrix(kRadialUnits, kRadialInputs, 1.F / kRadialInputs),
          Matrix(1, kRadialInputs),
          Matrix(1, kRadialUnits, bias),
          Matrix(1, 1, -30),
          Matrix(1, kRadialInputs),
          Matrix(1, 1, 1)};
}

double radial_log_mass(float bias, double from, double to) {
  constexpr double kSpacing = 1e-3;
  constexpr double kHalf = kRadialInputs / 2.0;
  std::vector<double> terms;
  for (double r = from + kSpacing / 2; r < to; r += kSpacing) {
    const double pooled = kRadialGain * r * r / (r * r + kHalf);
    terms.push_back((kRadialInputs - 1) * std::log(r) - r * r / 2 +
                    kRadialUnits * std::log1p(std::exp(bias - pooled / 2)));
  }
  return log_sum_exp(terms) + std::log(2 * kSpacing) + kHalf * std::log(M_PI) - std::lgamma(kHalf);
}

Parameters two_phase_mcrbm() {
  Matrix filters = Matrix::identity(kHalfInputs, 2 * kHalfInputs);
  scale(filters.values(), std::sqrt(kPhaseGain));
  return {filters,
          Matrix(kPhaseUnits, kHalfInputs, 1.F / kHalfInputs),
          Matrix(1, 2 * kHalfInputs),
          Matrix(1, kPhaseUnits, kPhaseBias),
          Matrix(1, 1, -30),
          Matrix(1, 2 * kHalfInputs),
          Matrix(1, 1, 1)};
}

Parameters four_phase_mcrbm() {
  Matrix filters = Matrix::identity(2 * kHalfInputs, 4 * kHalfInputs);
  scale(filters.values(), std::sqrt(kPhaseGain));
  Matrix pooling(2 * kPhaseUnits, 2 * kHalfInputs);
  for (const int set : {0, 1}) {
    pooling.set_block(set * kPhaseUnits, set * kHalfInputs, two_phase_mcrbm()[Mcrbm::kP]);
  }
  return {filters,
          pooling,
          Matrix(1, 4 * kHalfInputs),
          Matrix(1, 2 * kPhaseUnits, kPhaseBias),
          Matrix(1, 1, -30),
          Matrix(1, 4 * kHalfInputs),
          Matrix(1, 1, 1)};
}

double two_phase_log_normaliser() {
  constexpr double kSpacing = 0.05;
  constexpr int kNodes = 300;
  std::vector<double> terms;
  for (int i = 0; i < kNodes * kNodes; ++i) {
    const auto [row, column] = std::div(i, kNodes);
    const double pooled_norm = (row + 0.5) * kSpacing;
    const double other_norm = (column + 0.5) * kSpacing;
    const double square = pooled_norm * pooled_norm + other_norm * other_norm;
    const double pooled = kPhaseGain * pooled_norm * pooled_norm / (square / 2 + kHalfInputs / 2.0);
    terms.push_back(log_sphere_area(kHalfInputs, pooled_norm) +
                    log_sphere_area(kHalfInputs, other_norm) - square / 2 +
                    kPhaseUnits * std::log1p(std::exp(kPhaseBias - pooled / 2)));
  }
  return log_sum_exp(terms) + 2 * std::log(kSpacing);
}

double planar_log_normaliser(const UndirectedModel& model) {
  // x = sinh(u) reaches far into a heavy tail with few points.
  constexpr int kSide = 200;
  constexpr double kSpacing = 0.06;
  const auto node = [](int i) { return (i - (kSide - 1) / 2.0) * kSpacing; };
  Matrix grid(kSide * kSide, 2);
  for (int i = 0; i < grid.rows(); ++i) {
    grid(i, 0) = std::sinh(node(i / kSide));
    grid(i, 1) = std::sinh(node(i % kSide));
  }
  std::vector<double> terms = model.free_energies(grid);
  for (int i = 0; i < grid.rows(); ++i) {
    terms[i] = std::log(std::cosh(node(i / kSide)) * std::cosh(node(i % kSide))) - terms[i];
  }
  return log_sum_exp(terms) + 2 * std::log(kSpacing);
}

double evaluated_log_normaliser(const UndirectedModel& model) {
  const Matrix data = Random(4, "held out").normal_matrix(20, model.dimension());
  const Evaluation result = evaluate(model, data);
  return result.settled ? -result.per_item[0] - model.free_energies(data)[0] : std::nan("");
}

double worst_slope_error(Energy& energy, const std::vector<float>& nudges) {
  Chains centre = scattered_chains(energy.dimension());
  // As inside a trajectory, where no energy is asked for.
  Tile quick = centre.gradient;
  energy.evaluate(centre.position, quick, nullptr);
  centre.refresh(energy);
  double worst = 0;
  for (int i = 0; i < energy.dimension(); ++i) {
    std::vector<double> errors(kLanes, HUGE_VAL);
    for (const float nudge : nudges) {
      Chains above = centre;
      Chains below = centre;
      add_scaled(above.position.row(i), Lanes(nudge));
      add_scaled(below.position.row(i), Lanes(-nudge));
      above.refresh(energy);
      below.refresh(energy);
      for (int lane = 0; lane < kLanes; ++lane) {
        const double expected = (above.energy[lane] - below.energy[lane]) / (2 * nudge);
        const double error = std::max(relative_error(centre.gradient(i, lane), expected),
                                      relative_error(quick(i, lane), expected));
        errors[lane] = std::min(errors[lane], error);
      }
    }
    worst = std::max(worst, std::ranges::max(errors));
  }
  return worst;
}

double worst_parameter_error(FreeEnergy& energy, Parameters parameters) {
  Chains chains = scattered_chains(energy.dimension());
  Lanes weights;
  Random(5, "weights").fill_uniform(weights);
  scale(weights, 0.1F);
  const auto weighted_energy = [&] {
    energy.bind(parameters);
    chains.refresh(energy);
    return dot(weights, chains.energy);
  };
  Parameters gradient = parameters;
  for (Matrix& array : gradient) array.fill(0);
  weighted_energy();
  energy.add_gradient(chains.position, weights, gradient);
  double worst = 0;
  for (std::size_t a = 0; a < parameters.size(); ++a) {
    for (std::size_t i = 0; i < parameters[a].size(); ++i) {
      float& value = parameters[a].data()[i];
      const float original = value;
      value = original + kNudge;
      const double above = weighted_energy();
      value = original - kNudge;
      const double expected = (above - weighted_energy()) / (2 * kNudge);
      value = original;
      worst = std::max(relative_error(gradient[a].data()[i], expected), worst);
    }
  }
  return worst;
}

std::shared_ptr<const Matrix> sparse_mixtures(int count, int dimension) {
  Random random(6, "sparse sources");
  Matrix sources = random.normal_matrix(count, dimension);
  for (float& value : sources.values()) value *= 0.6F * std::exp(0.6F * random.normal());
  Matrix mixing = Matrix::identity(dimension, dimension);
  for (int i = 1; i < dimension; ++i) {
    mixing(i - 1, i) = 0.8F;
    mixing(i, i) = 0.4F;
  }
  return std::make_shared<Matrix>(product(sources, mixing));
}

Settings settings_of(const std::string& kind, const Settings& changes) {
  Settings settings = default_settings(family(kind).settings);
  for (const auto& [key, value] : changes.values) settings.set(key, value);
  return settings;
}

void run_steps(Learner& learner, int from, int to, int total) {
  for (int i = from; i < to; ++i) {
    const float progress = static_cast<float>(i) / total;
    learner.step({i, 1 - progress, progress}, {});
  }
}

}  // namespace patchscope::test
