#include "core/models/undirected/undirected_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/models/undirected/gaussian_annealing.h"
#include "core/models/undirected/tile_math.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/hmc.h"

namespace patchscope {

std::vector<double> UndirectedModel::free_energies(const Matrix& data,
                                                   const Progress& progress) const {
  std::vector<double> result(data.rows());
  std::vector<std::unique_ptr<FreeEnergy>> energies(thread_count());
  std::vector<Chains> tiles(thread_count(), Chains(dimension()));
  parallel_for(tile_count(data.rows()), [&](int tile, int worker) {
    progress.check();
    if (!energies[worker]) energies[worker] = free_energy();
    const int rows = load_tile(data, tile * kLanes, tiles[worker].position);
    tiles[worker].refresh(*energies[worker]);
    std::copy_n(tiles[worker].energy.begin(), rows, result.begin() + tile * kLanes);
  });
  return result;
}

RadialTarget UndirectedModel::radial_target() const {
  const auto energy = [this] { return free_energy(); };
  if (!contrast_) return {energy, outer_radius()};
  return {
      .energy = energy, .outer_radius = contrast_->outer_radius(), .excluded = contrast_->axes()};
}

RadialTarget UndirectedModel::target_for(const Matrix& data) const {
  RadialTarget target = radial_target();
  if (!contrast_ || data.empty()) return target;
  target.radii = contrast_->radii(data);
  target.outer_radius = std::ranges::max(target.radii);
  return target;
}

std::unique_ptr<Energy> UndirectedModel::joint_energy() const {
  if (!contrast_) return free_energy();
  std::call_once(spheres_found_, [this] { spheres_ = anneal_outward(radial_target(), {}); });
  return contrast_->joint_energy(free_energy(), spheres_);
}

Matrix UndirectedModel::sample(int count, std::uint64_t seed, const Progress& progress) const {
  const RadialTarget target = radial_target();
  if (contrast_) return contrast_->sample(target, count, seed, progress);
  // More samples reveal smaller errors in the distribution of radii, so they get more effort.
  constexpr double kSamplesPerEffort = 256;
  const Annealing annealing{std::clamp(count / kSamplesPerEffort, 0.5, 8.0), seed};
  const RadialEstimate outward = anneal_outward(target, annealing, progress.part(0, 0.5));
  Matrix samples =
      sample_directions(target, sample_radii(outward, count, seed), seed, progress.part(0.5, 1));
  if (const std::optional<float> sigma = gaussian_width()) {
    GaussianRun(target, *sigma, outward, seed, progress)
        .add_missed_samples(outward, samples, seed, progress);
  }
  return samples;
}

Estimate UndirectedModel::scored(const Matrix& data, double log_normaliser,
                                 const Progress& progress) const {
  Estimate estimate{.per_item = free_energies(data, progress), .method = "closed form"};
  for (double& value : estimate.per_item) value = -value - log_normaliser;
  return estimate;
}

Estimate UndirectedModel::annealed(const Matrix& data, const RadialEstimate& radial, Bias bias,
                                   std::string_view route, const Progress& progress) const {
  Estimate estimate = contrast_ ? scored(contrast_->patterns(data), 0, progress)
                                : scored(data, radial.log_normaliser, progress);
  if (contrast_) {
    std::ranges::transform(estimate.per_item, contrast_->log_factors(data, radial),
                           estimate.per_item.begin(), std::plus{});
  }
  estimate.bias = bias;
  estimate.estimator_error = radial.error;
  estimate.effective_sample_size = radial.effective_runs;
  estimate.chains = radial.runs;
  estimate.method = fmt::format("annealing {}, {} steps", route, radial.probabilities.size());
  return estimate;
}

Estimate UndirectedModel::log_likelihood(const Matrix& data, const Annealing& annealing,
                                         const Progress& progress) const {
  if (const std::optional<double> exact = exact_log_normaliser()) {
    return scored(data, *exact, progress);
  }
  const RadialTarget target = target_for(data);
  RadialEstimate outward = anneal_outward(target, annealing, progress);
  // A quick look must stay quick.
  if (const std::optional<float> sigma = gaussian_width(); sigma && annealing.effort > 1) {
    const GaussianRun broad(target, *sigma, outward, annealing.seed, progress);
    // Beside a heavy broad mode, an outward run that is far too short still gives a steady sum.
    constexpr double kHeavy = 0.2;
    constexpr double kLengthening = 4;
    if (broad.missed_mass(outward).mean > kHeavy) {
      const Annealing longer{kLengthening * annealing.effort, annealing.seed};
      outward = anneal_outward(target, longer, {progress.stop});
    }
    broad.add_missed_mass(outward);
  }
  return annealed(data, outward, Bias::overstates, "outward in radius", progress);
}

std::optional<Estimate> UndirectedModel::cross_check(const Matrix& data, const Annealing& annealing,
                                                     const Progress& progress) const {
  const auto pattern_of = [this](const Matrix& rows) {
    return contrast_ && !rows.empty() ? contrast_->patterns(rows) : rows;
  };
  constexpr std::string_view kRoute = "inward from the held-out patches";
  const RadialTarget target = target_for(data);
  const auto inward_from = [&](const Matrix& modes) {
    return anneal_inward(target, pattern_of(data), modes, annealing, progress);
  };
  if (const std::optional<float> sigma = gaussian_width()) {
    // An inward run cannot pass from a broad mode to a narrow one, so each is measured again by
    // itself. If there may be more modes, the plain run's disagreement is the right verdict.
    const Progress unreported{progress.stop};
    const std::uint64_t seed = ~annealing.seed;
    const RadialEstimate outward = anneal_outward(target, {1, seed}, unreported);
    const GaussianRun broad(target, *sigma, outward, seed, unreported);
    if (const auto narrow = broad.narrow_start(outward, data, seed, unreported)) {
      RadialEstimate inward = inward_from(stack_rows(*narrow, mode_directions()));
      GaussianRun(target, *sigma, inward, seed, unreported).add_missed_mass(inward);
      return annealed(data, inward, Bias::understates, kRoute, progress);
    }
  }
  const RadialEstimate inward = inward_from(pattern_of(mode_directions()));
  return annealed(data, inward, Bias::understates, kRoute, progress);
}

std::vector<float> UndirectedModel::unit_responses(const Matrix& patches) const {
  Matrix filters = banks().front().vectors;
  for (int i = 0; i < filters.rows(); ++i) {
    scale(filters.row(i), 1 / std::max(norm(filters.row(i)), 1e-20));
  }
  // A different few filters for each patch.
  constexpr int kEach = 16;
  std::vector<float> responses(patches.rows() * kEach);
  for (int i = 0; i < std::ssize(responses); ++i) {
    responses[i] = dot(patches.row(i / kEach), filters.row(i % filters.rows()));
  }
  return responses;
}

PriorCurve UndirectedModel::expert_curve(const std::function<double(double)>& energy) {
  constexpr int kEachSide = 100;
  constexpr double kSpacing = 0.05;
  PriorCurve curve{.variable = "Filter response"};
  for (int i = -kEachSide; i <= kEachSide; ++i) {
    curve.x.push_back(i * kSpacing);
    curve.density.push_back(-energy(i * kSpacing));
  }
  const double log_total = log_sum_exp(curve.density);
  for (double& density : curve.density) density = std::exp(density - log_total) / kSpacing;
  return curve;
}

}  // namespace patchscope
