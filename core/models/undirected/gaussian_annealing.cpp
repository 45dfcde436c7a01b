#include "core/models/undirected/gaussian_annealing.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "core/models/undirected/sphere_walk.h"
#include "core/numeric/categorical.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"
#include "core/sampling/annealing.h"

namespace patchscope {
namespace {

/// β F + (1 − β) ‖x‖²/2σ²
class GaussianBridge final : public Bridge {
 public:
  GaussianBridge(std::unique_ptr<Energy> free_energy, float sigma)
      : free_energy_(std::move(free_energy)), sigma_(sigma) {}

  int dimension() const override { return free_energy_->dimension(); }
  std::vector<float> widths() const override { return std::vector<float>(dimension(), sigma_); }

  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    free_energy_->evaluate(position, gradient, energy);
    const float precision = (1 - beta()) / (sigma_ * sigma_);
    add_scaled(gradient.values(), position.values(), precision, beta());
    if (energy) add_scaled(*energy, lane_dots(position, position), precision / 2, beta());
  }

 private:
  std::unique_ptr<Energy> free_energy_;
  float sigma_;
};

constexpr int kGaussianTiles = 2;
constexpr int kGaussianChains = kGaussianTiles * kLanes;
/// Enough for a chain to reach the bottom of its mode, and to forget its start.
constexpr int kRelaxingSteps = 60;
constexpr int kRelaxingLeapfrogs = 8;

}  // namespace

GaussianRun::GaussianRun(RadialTarget target, float sigma, const RadialEstimate& radial,
                         std::uint64_t seed, const Progress& progress)
    : target_(std::move(target)),
      sigma_(sigma),
      points_(kGaussianChains, target_.energy()->dimension()),
      log_weights_(kGaussianChains) {
  const int dimension = points_.cols();
  const double log_start = dimension * std::log(2 * std::numbers::pi * sigma * sigma) / 2;
  std::vector<float> energies(kGaussianChains);
  parallel_for(kGaussianTiles, [&](int tile, int /*worker*/) {
    Random random(seed, "from the Gaussian", 0, tile);
    GaussianBridge bridge(target_.energy(), sigma);
    AnnealingPath path{.temperatures = static_cast<int>(radial.probabilities.size() / 4),
                       .leapfrog_steps = 4,
                       .power = 2};
    Chains chains(dimension);
    chains.position = random.normal_matrix(dimension, kLanes, sigma);
    tune_steps(bridge, chains, path, random, progress);
    chains.position = random.normal_matrix(dimension, kLanes, sigma);
    const LogWeights weights = anneal(bridge, chains, path, Direction::forward, random, progress);
    store_tile(chains.position, tile * kLanes, points_);
    for (int lane = 0; lane < kLanes; ++lane) {
      energies[tile * kLanes + lane] = chains.energy[lane];
      log_weights_[tile * kLanes + lane] = weights[lane] + log_start;
    }
  });
  radii_ = row_norms(points_);
  for (int i = 0; i < kGaussianChains; ++i) excesses_.push_back(excess(radii_[i], energies[i]));

  // A few chains may have fallen into another mode.
  constexpr int kLeftOut = kGaussianChains / 10;
  std::vector<float> sorted = excesses_;
  std::ranges::sort(sorted);
  mode_ = {sorted[kLeftOut], sorted[kGaussianChains - 1 - kLeftOut]};
}

std::vector<double> GaussianRun::mass_ratios(const RadialEstimate& radial) const {
  std::vector<double> ratios(kGaussianChains);
  for (int i = 0; i < kGaussianChains; ++i) {
    if (!mode_.is_near(excesses_[i])) continue;
    ratios[i] = std::exp(log_weights_[i] - radial.log_normaliser);
  }
  return ratios;
}

MeanAndError GaussianRun::missed_mass(const RadialEstimate& radial) const {
  const double counted = radial.share_of(
      [&](float radius, float energy) { return mode_.is_near(excess(radius, energy)); });
  // The radial run measures its own main mode more precisely. A few of its chains may have
  // strayed into this one, and they count for far less than the mode holds.
  if (counted > 0.5) return {};
  const MeanAndError found = mean_and_error(mass_ratios(radial));
  if (!(found.mean > counted)) return {};
  return {found.mean - counted, found.standard_error};
}

void GaussianRun::add_missed_mass(RadialEstimate& radial) const {
  const MeanAndError missed = missed_mass(radial);
  radial.log_normaliser += std::log1p(missed.mean);
  // The radial run's error counts in full. If it was too short, it understates its own share too.
  radial.error = std::hypot(radial.error, missed.standard_error / (1 + missed.mean));
}

void GaussianRun::add_missed_samples(const RadialEstimate& outward, Matrix& samples,
                                     std::uint64_t seed, const Progress& progress) const {
  const double missed = missed_mass(outward).mean;
  if (missed == 0) return;
  const double kept = 1 / (1 + missed);
  const std::vector<double> ratios = mass_ratios(outward);
  parallel_for(tile_count(samples.rows()), [&](int tile, int /*worker*/) {
    Random random(seed, "sample the broad mode", 0, tile);
    std::vector<int> parents(kLanes);
    for (int& parent : parents) {
      parent = draw_index(
          kGaussianChains, [&](int i) { return ratios[i]; }, random);
    }
    const std::unique_ptr<Energy> energy = target_.energy();
    Chains chains(samples.cols());
    load_tile(points_.select_rows(parents), 0, chains.position);
    chains.refresh(*energy);
    Hmc hmc(samples.cols());
    Lanes step(sigma_ / 4);
    for (int i = 0; i < kRelaxingSteps; ++i) {
      progress.check();
      const Lanes acceptance =
          jittered_transition(hmc, *energy, chains, step, kRelaxingLeapfrogs, random);
      if (2 * i < kRelaxingSteps) adapt_steps(step, acceptance, 0.75F, 0.5F);
    }
    const Matrix drawn = chains.position.transposed();
    for (int lane = 0; lane < std::min(kLanes, samples.rows() - tile * kLanes); ++lane) {
      if (random.uniform() < kept) continue;
      samples.set_block(tile * kLanes + lane, 0, drawn.row_range(lane, 1));
    }
  });
}

float GaussianRun::excess(float radius, float energy) const {
  return energy - radius * radius / (2 * sigma_ * sigma_);
}

int GaussianRun::lowest_energy(const Matrix& points) const {
  Chains chains(points.cols());
  load_tile(points, 0, chains.position);
  chains.refresh(*target_.energy());
  for (int i = 0; i < kLanes; ++i) chains.energy[i] = excess(radii_[i], chains.energy[i]);
  return static_cast<int>(std::ranges::min_element(chains.energy) - chains.energy.begin());
}

int GaussianRun::count_strays(const RadialEstimate& outward, const Tile& starts,
                              const Random& random, const Progress& progress) const {
  SphereWalk walk(target_.energy(), target_.excluded, random);
  Lanes radii;
  std::copy_n(radii_.begin(), kLanes, radii.begin());
  walk.aim(starts);
  walk.move_to(radii);
  for (int i = 0; i < kRelaxingSteps; ++i) {
    progress.check();
    walk.mix(kRelaxingLeapfrogs);
  }
  EnergyRange broad;
  for (const float value : excesses_) broad.include(value);
  const Lanes energies = walk.free_energies();
  int strays = 0;
  for (int lane = 0; lane < kLanes; ++lane) {
    strays += !outward.has_visited(radii[lane], energies[lane]) &&
              !broad.is_near(excess(radii[lane], energies[lane]));
  }
  return strays;
}

std::optional<Matrix> GaussianRun::narrow_start(const RadialEstimate& outward,
                                                const Matrix& patches, std::uint64_t seed,
                                                const Progress& progress) const {
  // A chain may be in a mode's far tail.
  constexpr int kMostStrays = 1;
  const Matrix narrow = sample_directions(target_, std::span(radii_).first(kLanes), seed, progress);
  Matrix between = narrow;
  for (int i = 0; i < kLanes; ++i) {
    const float share = (i + 0.5F) / kLanes;
    add_scaled(between.row(i), points_.row(i), share, 1 - share);
  }
  Tile starts = make_tile(points_.cols());
  for (const Matrix* rows : {&std::as_const(between), &patches}) {
    load_tile(rows->evenly_spaced(kLanes), 0, starts);
    const Random random(seed, "look for a third mode");
    if (count_strays(outward, starts, random, progress) > kMostStrays) return std::nullopt;
  }
  return narrow.row_range(lowest_energy(narrow), 1);
}

}  // namespace patchscope
