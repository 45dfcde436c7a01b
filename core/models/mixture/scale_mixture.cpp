#include "core/models/mixture/scale_mixture.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "core/base/error.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

bool is_symmetric(const Matrix& m) {
  Matrix difference = m.transposed();
  add_scaled(difference.values(), m.values(), -1);
  return norm(difference.values()) <= 1e-4 * norm(m.values());
}

}  // namespace

ScaleMixture::Component::Component(Matrix covariance) : covariance(std::move(covariance)) {
  std::optional<Matrix> lower = cholesky(this->covariance);
  std::optional<Inverse> inverse = lower ? invert(*lower) : std::nullopt;
  if (!inverse || !is_symmetric(this->covariance)) {
    throw InputError("A covariance of the mixture is not symmetric and positive definite.");
  }
  root = std::move(*lower);
  whitener = std::move(inverse->matrix);
  log_determinant = 2 * inverse->log_determinant;
}

MixturePosterior::MixturePosterior(const ScaleMixture& mixture)
    : mixture_(mixture),
      log_peaks_(mixture.weights.rows(), mixture.weights.cols()),
      centred_(make_tile(mixture.dimension())),
      white_(make_tile(mixture.dimension())),
      distances_(make_tile(log_peaks_.rows())),
      posterior_(make_tile(static_cast<int>(log_peaks_.size()))) {
  for (int k = 0; k < log_peaks_.rows(); ++k) {
    for (int s = 0; s < log_peaks_.cols(); ++s) {
      const double volume =
          mixture.dimension() * std::log(2 * std::numbers::pi * mixture.scales(k, s)) +
          mixture.components[k].log_determinant;
      log_peaks_(k, s) = static_cast<float>(std::log(mixture.weights(k, s)) - volume / 2);
    }
  }
}

void MixturePosterior::whiten(int k) {
  // The whitener is triangular, so multiplying in bands of rows skips nearly half of the work.
  constexpr int kBand = 12;
  const Operand whitener = mixture_.components[k].whitener;
  for (int first = 0; first < whitener.rows; first += kBand) {
    Operand band = whitener.row_range(first, std::min(kBand, whitener.rows - first));
    band.cols = first + band.rows;
    multiply_tile(band, lanes(centred_), lanes(white_, first));
  }
}

void MixturePosterior::infer(const Tile& patches) {
  for (int i = 0; i < dimension(); ++i) {
    const float mean = mixture_.mean[i];
    std::ranges::transform(patches.row(i), lanes(centred_, i), [=](float x) { return x - mean; });
  }
  for (int k = 0; k < log_peaks_.rows(); ++k) {
    whiten(k);
    Lanes distance;
    for (int i = 0; i < dimension(); ++i) {
      const float* white = lanes(white_, i);
      for (int lane = 0; lane < kLanes; ++lane) distance[lane] += white[lane] * white[lane];
    }
    std::ranges::copy(distance, lanes(distances_, k));
    for (int s = 0; s < log_peaks_.cols(); ++s) {
      const float peak = log_peaks_(k, s);
      const float slope = 0.5F / mixture_.scales(k, s);
      std::ranges::transform(distance, lanes(posterior_, k * log_peaks_.cols() + s),
                             [=](float q) { return peak - slope * q; });
    }
  }
  normalise();
}

void MixturePosterior::normalise() {
  Lanes largest(std::numeric_limits<float>::lowest());
  for (int i = 0; i < posterior_.rows(); ++i) {
    const float* term = lanes(posterior_, i);
    for (int lane = 0; lane < kLanes; ++lane) largest[lane] = std::max(largest[lane], term[lane]);
  }
  Lanes total;
  for (int i = 0; i < posterior_.rows(); ++i) {
    add_scaled(posterior_.row(i), largest, -1);
    exponentiate(posterior_.row(i));
    add_scaled(total, posterior_.row(i));
  }
  for (int lane = 0; lane < kLanes; ++lane) {
    log_density_[lane] = largest[lane] + std::log(total[lane]);
    total[lane] = 1 / total[lane];
  }
  scale_columns(posterior_, total);
}

const float* MixturePosterior::responsibility(int k, int s) const {
  return lanes(posterior_, k * log_peaks_.cols() + s);
}

Lanes MixturePosterior::membership(int k) const {
  Lanes total;
  for (int s = 0; s < log_peaks_.cols(); ++s) add_scaled(total, {responsibility(k, s), kLanes});
  return total;
}

Lanes MixturePosterior::precision(int k) const {
  Lanes total;
  for (int s = 0; s < log_peaks_.cols(); ++s) {
    add_scaled(total, {responsibility(k, s), kLanes}, 1 / mixture_.scales(k, s));
  }
  return total;
}

void MixturePosterior::evaluate(const Tile& position, Tile& gradient, Lanes* energy) {
  infer(position);
  gradient.fill(0);
  for (int k = 0; k < log_peaks_.rows(); ++k) {
    whiten(k);
    scale_columns(white_, precision(k));
    multiply_add_tile(transpose(mixture_.components[k].whitener), lanes(white_), lanes(gradient));
  }
  if (energy) std::ranges::transform(log_density_, energy->begin(), std::negate{});
}

}  // namespace patchscope
