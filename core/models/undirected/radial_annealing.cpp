#include "core/models/undirected/radial_annealing.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numbers>

#include "core/models/undirected/sphere_walk.h"
#include "core/numeric/parallel.h"

namespace patchscope {
namespace {

constexpr int kStepsPerEffort = 250;
constexpr int kAnnealingLeapfrogs = 4;
constexpr int kLeastSteps = 32;
/// Smaller models are cheap and differ by fewer nats, so they get proportionally more steps.
constexpr double kSmallDimension = 64;
constexpr double kMostRefinement = 4;
/// An inward run descends to a mode, and then burns in for a few steps and a part of its length.
constexpr int kDescentSteps = 40;
constexpr int kLeastBurnIn = 10;
constexpr int kStepsPerBurnIn = 20;
constexpr int kAnnealingTiles = 2;
constexpr int kRuns = kAnnealingTiles * SphereWalk::kIslands;

/// The radius at which F first differs from its central value by about √L. Closer in, the spheres
/// are nearly uniform and need few steps.
double find_knee(const RadialTarget& target) {
  const double limit = target.outer_radius ? *target.outer_radius / 4 : 1e4;
  const std::unique_ptr<Energy> energy = target.energy();
  SphereEnergy sphere(*energy, target.excluded);
  Chains chains(sphere.dimension());
  Random(0, "knee").fill_normal(chains.position.values());
  chains.refresh(sphere);
  const Lanes centre = chains.energy;
  double knee = limit;
  for (double radius = limit * 1e-9; radius < knee; radius *= 2) {
    sphere.radii = Lanes(static_cast<float>(radius));
    chains.refresh(sphere);
    for (int lane = 0; lane < kLanes; ++lane) {
      const float change = std::abs(chains.energy[lane] - centre[lane]);
      if (change > std::sqrt(sphere.dimension())) knee = radius;
    }
  }
  return knee;
}

/// A pilot run: anneals outward in long steps until the mass is kFall nats below its peak.
double find_tail(const RadialTarget& target, double knee, const Progress& progress) {
  constexpr double kStride = 1.06;
  constexpr double kFall = 14;
  std::unique_ptr<Energy> energy = target.energy();
  const int dimension = energy->dimension();
  SphereWalk walk(std::move(energy), target.excluded, Random(0, "scout"));
  double peak = -HUGE_VAL;
  double radius = knee / 2;
  for (; radius < knee * 1e7; radius *= kStride) {
    progress.check();
    walk.anneal_to(radius);
    walk.mix(kAnnealingLeapfrogs);
    double best = -HUGE_VAL;
    for (int i = 0; i < SphereWalk::kIslands; ++i) best = std::max(best, walk.log_ratio(i));
    const double log_mass = best + dimension * std::log(radius);
    peak = std::max(peak, log_mass);
    if (log_mass < peak - kFall) break;
  }
  // Fast annealing underestimates the mass at large radii, so leave a margin.
  return 2 * radius;
}

RadialPath find_path(const RadialTarget& target, const Progress& progress) {
  const double knee = find_knee(target);
  const double outer =
      target.outer_radius ? *target.outer_radius : find_tail(target, knee, progress);
  return {knee, std::asinh(outer / knee)};
}

/// For each run and interval, the log of the mean of exp(−F) over the sphere in its middle.
using SphereMeans = std::vector<std::vector<double>>;

double middle(int interval, int intervals) { return (interval + 0.5) / intervals; }

/// Integrates over the radius. Outward runs are unbiased for a sphere's mean, and so `power` is 1;
/// inward runs are unbiased for its reciprocal, and it is −1.
RadialEstimate integrate_spheres(const SphereMeans& means, const RadialPath& path, int dimension,
                                 double power, std::span<const float> radii) {
  const int intervals = static_cast<int>(means.front().size());
  std::vector<double> pooled(intervals);
  std::vector<double> log_masses(intervals);
  for (int i = 0; i < intervals; ++i) {
    std::array<double, kRuns> terms{};
    for (int run = 0; run < kRuns; ++run) terms[run] = power * means[run][i];
    pooled[i] = power * (log_sum_exp(terms) - std::log(kRuns));
    const double radius = path.radius(middle(i, intervals));
    const double thickness = std::hypot(radius, path.knee) * path.span / intervals;
    log_masses[i] = pooled[i] + log_sphere_area(dimension, radius) + std::log(thickness);
  }
  RadialEstimate estimate{.log_normaliser = log_sum_exp(log_masses),
                          .runs = kRuns,
                          .path = path,
                          .probabilities = std::vector<double>(intervals),
                          .log_means = pooled};
  for (const float radius : radii) {
    const int interval = std::min(static_cast<int>(path.along(radius) * intervals), intervals - 1);
    estimate.probabilities[interval] += 1.0 / radii.size();
  }
  for (int i = 0; radii.empty() && i < intervals; ++i) {
    estimate.probabilities[i] = std::exp(log_masses[i] - estimate.log_normaliser);
  }
  // Each run's weight in the result. Their mean is 1.
  double mean_square = 0;
  for (const std::vector<double>& run : means) {
    double weight = 0;
    for (int i = 0; i < intervals; ++i) {
      weight += estimate.probabilities[i] * std::exp(power * (run[i] - pooled[i]));
    }
    mean_square += weight * weight / kRuns;
  }
  estimate.effective_runs = kRuns / mean_square;
  // The mass past the path, if the density at its end held over this range of log r.
  constexpr double kExtrapolated = 10;
  const double beyond =
      radii.empty() ? kExtrapolated * estimate.probabilities.back() * intervals / path.span : 0;
  estimate.error = std::hypot(std::sqrt(std::max(mean_square - 1, 0.0) / (kRuns - 1)), beyond);
  return estimate;
}

/// Inward if there are `starts`, a row for each chain.
RadialEstimate anneal_radially(const RadialTarget& target, const Matrix* starts,
                               const Annealing& annealing, const Progress& progress) {
  const RadialPath path = find_path(target, progress);
  const int dimension = target.energy()->dimension();
  const double refinement = std::clamp(kSmallDimension / dimension, 1.0, kMostRefinement);
  const double steps = annealing.effort * kStepsPerEffort * refinement;
  const int intervals = std::max(kLeastSteps, static_cast<int>(steps));
  SphereMeans means(kRuns, std::vector<double>(intervals));
  Matrix energies(intervals, kAnnealingTiles * kLanes);
  std::atomic<int> done = 0;
  parallel_for(kAnnealingTiles, [&](int tile, int /*worker*/) {
    const Random random(annealing.seed, starts ? "inward" : "outward", 0, tile);
    SphereWalk walk(target.energy(), target.excluded, random);
    if (starts) {
      Tile directions = make_tile(dimension);
      load_tile(*starts, tile * kLanes, directions);
      walk.aim(directions);
      walk.move_to(Lanes(static_cast<float>(path.radius(1))));
      for (int i = 0; i < kDescentSteps + intervals / kStepsPerBurnIn + kLeastBurnIn; ++i) {
        progress.check();
        // At this radius, the deepest mode found holds nearly all of the sphere's mass.
        if (i == kDescentSteps) walk.collapse_to_lowest();
        walk.mix(kAnnealingLeapfrogs);
      }
    }
    const auto runs = std::span(means).subspan(tile * SphereWalk::kIslands, SphereWalk::kIslands);
    for (int step = 0; step < intervals; ++step) {
      progress.report(static_cast<double>(done++) / intervals / kAnnealingTiles);
      const int interval = starts ? intervals - 1 - step : step;
      walk.anneal_to(path.radius(middle(interval, intervals)));
      for (int i = 0; i < SphereWalk::kIslands; ++i) runs[i][interval] = walk.log_ratio(i);
      walk.mix(kAnnealingLeapfrogs);
      std::ranges::copy(walk.free_energies(), &energies(interval, tile * kLanes));
    }
    // Both directions are normalised at the origin, where the mean is exp(−F(0)).
    if (starts) walk.anneal_to(0);
    for (int i = 0; i < SphereWalk::kIslands; ++i) {
      const double offset = walk.central_energy() + (starts ? walk.log_ratio(i) : 0);
      for (double& mean : runs[i]) mean -= offset;
    }
  });
  RadialEstimate estimate =
      integrate_spheres(means, path, dimension, starts ? -1 : 1, target.radii);
  estimate.energies = std::move(energies);
  return estimate;
}

/// The point of the path below which lies `fraction` of the mass.
double radial_quantile(const std::vector<double>& probabilities, double fraction) {
  std::size_t i = 0;
  for (; i + 1 < probabilities.size() && fraction > probabilities[i]; ++i)
    fraction -= probabilities[i];
  return (static_cast<double>(i) + std::min(1.0, fraction / probabilities[i])) /
         probabilities.size();
}

}  // namespace

double RadialPath::radius(double along) const { return knee * std::sinh(along * span); }

double RadialPath::along(double radius) const { return std::asinh(radius / knee) / span; }

SphereMean RadialEstimate::sphere_mean(double radius) const {
  // A Catmull-Rom spline, which goes on in a straight line past both ends.
  const int intervals = static_cast<int>(log_means.size());
  const double place = path.along(radius) * intervals - 0.5;
  if (!std::isfinite(place)) return {place, place};
  const auto i = static_cast<int>(std::clamp(place, 1.0, intervals - 3.0));
  const double t = std::clamp(place - i, -1.5, 2.0);
  const double first = (log_means[i + 1] - log_means[i - 1]) / 2;
  const double rise = log_means[i + 1] - log_means[i];
  const double cubic = first + (log_means[i + 2] - log_means[i]) / 2 - 2 * rise;
  const double square = rise - first - cubic;
  const double slope = first + t * (2 * square + 3 * t * cubic);
  return {log_means[i] + t * (first + t * (square + t * cubic)) + (place - i - t) * slope,
          slope * intervals / path.span * radius / std::hypot(radius, path.knee)};
}

bool RadialEstimate::has_visited(double radius, float energy) const {
  const int intervals = energies.rows();
  const auto at = static_cast<int>(std::min(intervals - 1.0, path.along(radius) * intervals));
  EnergyRange range;
  for (int i = std::max(0, at - 1); i <= std::min(intervals - 1, at + 1); ++i) {
    for (const float value : energies.row(i)) range.include(value);
  }
  return range.is_near(energy);
}

double RadialEstimate::share_of(const std::function<bool(float, float)>& contains) const {
  double share = 0;
  for (int i = 0; i < energies.rows(); ++i) {
    const auto radius = static_cast<float>(path.radius(middle(i, energies.rows())));
    const auto inside = [&](float energy) { return contains(radius, energy); };
    share += probabilities[i] * std::ranges::count_if(energies.row(i), inside) / energies.cols();
  }
  return share;
}

double log_sphere_area(int dimension, double radius) {
  const double half = dimension / 2.0;
  return std::log(2) + half * std::log(std::numbers::pi) - std::lgamma(half) +
         (dimension - 1) * std::log(radius);
}

RadialEstimate anneal_outward(const RadialTarget& target, const Annealing& annealing,
                              const Progress& progress) {
  return anneal_radially(target, nullptr, annealing, progress);
}

RadialEstimate anneal_inward(const RadialTarget& target, const Matrix& patches,
                             const Matrix& mode_directions, const Annealing& annealing,
                             const Progress& progress) {
  Matrix starts(kAnnealingTiles * kLanes, patches.cols());
  for (int chain = 0; chain < starts.rows(); ++chain) {
    // Up to a quarter of each island starts in the modes' directions.
    const int member = chain % SphereWalk::kIslandSize;
    const bool at_mode = member < std::min(mode_directions.rows(), SphereWalk::kIslandSize / 4);
    std::ranges::copy(at_mode ? mode_directions.row(member) : patches.row(chain % patches.rows()),
                      starts.row(chain).begin());
  }
  return anneal_radially(target, &starts, annealing, progress);
}

std::vector<float> sample_radii(const RadialEstimate& outward, int count, std::uint64_t seed) {
  std::vector<float> radii(count);
  Random random(seed, "sample radius");
  for (float& radius : radii) {
    radius = outward.path.radius(radial_quantile(outward.probabilities, random.uniform()));
  }
  return radii;
}

Matrix sample_directions(const RadialTarget& target, std::span<const float> radii,
                         std::uint64_t seed, const Progress& progress) {
  // Half as many steps leave too few chains in narrow modes, such as stripes.
  constexpr int kAnnealingSteps = 40;
  constexpr int kMixingSteps = 100;
  constexpr int kLeapfrogs = 8;
  const auto count = static_cast<int>(radii.size());
  Matrix samples(count, target.energy()->dimension());
  const double knee = find_knee(target);
  parallel_for(tile_count(count), [&](int tile, int /*worker*/) {
    SphereWalk walk(target.energy(), target.excluded, Random(seed, "sample direction", 0, tile));
    for (int step = 1; step <= kAnnealingSteps + kMixingSteps; ++step) {
      progress.report(static_cast<double>(tile) / tile_count(count));
      if (step <= kAnnealingSteps) {
        Lanes reached(knee);
        for (int lane = 0; lane < std::min(kLanes, count - tile * kLanes); ++lane) {
          const RadialPath path{knee, std::asinh(radii[tile * kLanes + lane] / knee)};
          reached[lane] = path.radius(static_cast<double>(step) / kAnnealingSteps);
        }
        walk.move_to(reached);
      }
      walk.mix(kLeapfrogs);
    }
    store_tile(walk.points(), tile * kLanes, samples);
  });
  return samples;
}

}  // namespace patchscope
