#include "core/models/field/dynamics.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/models/field/units.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope::field {
namespace {

/// The dynamics are stable below 2, in grey. The mass leaves out what couples the colours, which
/// can lower that limit to 2/√3.
constexpr float kStepSize = 1;
/// The fraction of the velocity that outlasts a step, when sampling and when descending.
constexpr float kPersistence = 0.8F;
constexpr float kDescentPersistence = 0.5F;

/// Conjugate gradients end once the residual has shrunk by this factor.
constexpr float kResidualLeft = 0.03F;
constexpr int kMostIterationsInAStep = 20;
constexpr float kResidualLeftAtStart = 1e-3F;
constexpr int kMostIterationsAtStart = 200;

using Plane = std::vector<float>;

Extent torus_of(const ImageChain& chain) { return {chain.torus.height, chain.torus.width}; }

/// A positive definite convolution on one channel of a torus.
struct Circulant {
  Circulant(Plane spectrum, Extent torus)
      : torus(torus), factors(std::move(spectrum)), roots(factors), inverses(factors) {
    for (float& value : roots) value = std::sqrt(value);
    for (float& value : inverses) value = 1 / value;
  }

  Plane apply(const Plane& by, std::span<const float> plane) const {
    Plane result(plane.begin(), plane.end());
    transform(result, torus);
    multiply_values(result, by);
    transform_back(result, torus);
    return result;
  }

  /// Solves the system that is left among the pixels where `free` is 1, by conjugate gradients. The
  /// inverse on the whole torus is the preconditioner.
  Plane solve_within(const Plane& free, Plane residual, float shrinkage, int most_iterations,
                     const Progress& progress) const {
    const auto within = [&](const Plane& by, const Plane& plane) {
      Plane result = apply(by, plane);
      multiply_values(result, free);
      return result;
    };
    multiply_values(residual, free);
    Plane solution(residual.size());
    Plane direction = within(inverses, residual);
    double size = dot(residual, direction);
    const double enough = size * shrinkage * shrinkage;
    for (int i = 0; i < most_iterations && size > enough; ++i) {
      progress.check();
      const Plane image = within(factors, direction);
      const auto length = static_cast<float>(size / dot(direction, image));
      add_scaled(solution, direction, length);
      add_scaled(residual, image, -length);
      const Plane improved = within(inverses, residual);
      const double before = std::exchange(size, dot(residual, improved));
      add_scaled(direction, improved, 1, static_cast<float>(size / before));
    }
    return solution;
  }

  Extent torus;
  Plane factors;
  Plane roots;
  Plane inverses;
};

/// A's packed spectrum.
Plane precision_of(const Parameters& p, int channel, Extent torus) {
  const Extent table{2 * p.reach + 1, 2 * p.reach + 1};
  Plane precision = packed(spectrum_of(p.cepstrum.row(channel), table, torus));
  exponentiate(precision);
  return precision;
}

/// The most curvature that the units can add to A, as a table of lags for each channel. A softplus
/// is convex, so it only takes curvature away, and a covariance unit is most on where y = 0.
Matrix curvature_bound(const Parameters& p) {
  Matrix open(1, p.pools.rows(), p.covariance_bias);
  logistic(open.values());
  std::vector<float> weights = p.curvature;
  const Matrix pooled = product(open, p.pools);
  weights.insert(weights.end(), pooled.values().begin(), pooled.values().end());
  Matrix weighted = p.filters;
  scale_rows(weighted, weights);
  const Matrix gram = product(transpose(weighted), p.filters);

  const int channels = p.crop.channels;
  const int width = 2 * p.side - 1;
  std::vector<int> places(p.side * p.side);
  for (int i = 0; i < std::ssize(places); ++i) places[i] = i / p.side * width + i % p.side;
  Matrix lags(channels, width * width);
  for (int a = 0; a < gram.rows(); ++a) {
    const int c = a % channels;
    float* around = &lags(c, lags.cols() / 2 - places[a / channels]);
    for (int b = 0; b < std::ssize(places); ++b) around[places[b]] += gram(a, b * channels + c);
  }
  return lags;
}

/// The transform of −∂E/∂x for one channel, given the units' part of it as a plane.
void complete_force(std::span<float> force, std::span<const float> position, const Plane& precision,
                    float bias, Extent torus) {
  Plane pull(position.begin(), position.end());
  transform(pull, torus);
  multiply_values(pull, precision);
  transform(force, torus);
  add_scaled(force, pull, -1);
  force[0] += bias * static_cast<float>(torus.area());
}

Matrix step_noise(const ImageChain& chain, int step) {
  return Random(chain.seed, "field step", step, chain.item)
      .normal_matrix(chain.position.rows(), chain.position.cols());
}

}  // namespace

bool is_regular(const Parameters& p) {
  // Uneven lighting raises all the long lags alike, so it is their swing that counts.
  constexpr float kLeastSwing = 0.25F;
  const Extent table{2 * p.crop.height - 1, 2 * p.crop.width - 1};
  const std::span<const float> lags = p.autocovariance.row(0);
  float lowest = HUGE_VALF;
  float highest = -HUGE_VALF;
  for (int i = 0; i < table.area(); ++i) {
    const int down = std::abs(i / table.columns - table.rows / 2);
    const int across = std::abs(i % table.columns - table.columns / 2);
    if (3 * down < p.crop.height && 3 * across < p.crop.width) continue;
    lowest = std::min(lowest, lags[i]);
    highest = std::max(highest, lags[i]);
  }
  return highest - lowest > kLeastSwing * lags[table.area() / 2];
}

PatchShape torus_around(const PatchShape& shown, int margin) {
  return {quick_length(shown.height + 2 * margin), quick_length(shown.width + 2 * margin),
          shown.channels};
}

void start_from_gaussian(const Parameters& p, ImageChain& chain, const Progress& progress) {
  const Extent torus = torus_of(chain);
  const Extent table{2 * p.crop.height - 1, 2 * p.crop.width - 1};
  const Matrix noise =
      Random(chain.seed, "field start", 0, chain.item).normal_matrix(p.crop.channels, torus.area());
  for (int c = 0; c < p.crop.channels; ++c) {
    Plane spectrum = packed(spectrum_of(p.autocovariance.row(c), table, torus));
    for (float& power : spectrum) power = 1 / std::max(power, kLeastPower);
    const Circulant precision(std::move(spectrum), torus);
    Plane push = precision.apply(precision.roots, noise.row(c));
    if (chain.free.empty()) {
      push = precision.apply(precision.inverses, push);
    } else {
      add_scaled(push, precision.apply(precision.factors, chain.position.row(c)), -1);
      push = precision.solve_within(chain.free, push, kResidualLeftAtStart, kMostIterationsAtStart,
                                    progress);
    }
    add_scaled(chain.position.row(c), push);
  }
  chain.velocity = Matrix(p.crop.channels, torus.area());
}

ImageChain new_chain(const Parameters& p, const PatchShape& shown, const PatchShape& torus,
                     std::uint64_t seed, std::int64_t item) {
  ImageChain chain{.shown = shown,
                   .torus = torus,
                   .seamless = shown == torus || !is_regular(p),
                   .position = Matrix(torus.channels, torus.height * torus.width),
                   .seed = seed,
                   .item = item};
  start_from_gaussian(p, chain, {});
  return chain;
}

void advance_chain(const Parameters& p, ImageChain& chain, int steps, float temperature,
                   const Progress& progress) {
  const Extent torus = torus_of(chain);
  const Matrix bound = curvature_bound(p);
  std::vector<Plane> precisions;
  std::vector<Circulant> masses;
  for (int c = 0; c < p.crop.channels; ++c) {
    Plane mass = packed(spectrum_of(bound.row(c), {2 * p.side - 1, 2 * p.side - 1}, torus));
    for (float& value : mass) value = std::max(value, 0.0F);
    add_scaled(mass, precisions.emplace_back(precision_of(p, c, torus)));
    masses.emplace_back(std::move(mass), torus);
  }

  // BAOAB in terms of the displacement alone, which needs one solution for the mass in a step. Each
  // draw of noise then enters two steps.
  const float kept = temperature > 0 ? kPersistence : kDescentPersistence;
  const float force_gain = (1 + kept) / 2 * kStepSize * kStepSize;
  const float noise_gain = kStepSize / 2 * std::sqrt((1 - kept * kept) * temperature);
  Matrix noise = step_noise(chain, chain.steps);
  for (int step = 0; step < steps; ++step) {
    progress.report(1.0 * step / steps);
    Matrix force = force_of_units(p, chain, progress);
    Matrix kicks = std::exchange(noise, step_noise(chain, ++chain.steps));
    add_scaled(kicks.values(), noise.values());
    for (int c = 0; c < p.crop.channels; ++c) {
      const std::span<float> push = force.row(c);
      complete_force(push, chain.position.row(c), precisions[c], p.pixel_bias[c], torus);
      transform(kicks.row(c), torus);
      multiply_values(kicks.row(c), masses[c].roots);
      add_scaled(push, kicks.row(c), noise_gain, force_gain);
      if (chain.free.empty()) multiply_values(push, masses[c].inverses);
      transform_back(push, torus);
      if (!chain.free.empty()) {
        std::ranges::copy(masses[c].solve_within(chain.free, {push.begin(), push.end()},
                                                 kResidualLeft, kMostIterationsInAStep, progress),
                          push.begin());
      }
    }
    add_scaled(chain.velocity.values(), force.values(), 1, kept);
    add_scaled(chain.position.values(), chain.velocity.values());
  }
}

double energy_at(const Parameters& p, const ImageChain& chain, Matrix& gradient) {
  const Extent torus = torus_of(chain);
  double energy = energy_of_units(p, Planes::of_chain(chain, p.side));
  gradient = force_of_units(p, chain, {});
  for (int c = 0; c < p.crop.channels; ++c) {
    const std::span<const float> x = chain.position.row(c);
    const Circulant precision(precision_of(p, c, torus), torus);
    energy += dot(x, precision.apply(precision.factors, x)) / 2 -
              p.pixel_bias[c] * std::accumulate(x.begin(), x.end(), 0.0);
    complete_force(gradient.row(c), x, precision.factors, p.pixel_bias[c], torus);
    transform_back(gradient.row(c), torus);
  }
  scale(gradient.values(), -1);
  return energy;
}

}  // namespace patchscope::field
