// Under a Gaussian with the variances v along an orthonormal basis, a noisy patch's coefficients
// have the variances v + σ², and their posterior mean is v / (v + σ²) times the noisy ones:
// Wiener's filter. Under a mixture, the filters are averaged with each Gaussian's posterior
// probability.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/restoration/patch_denoiser.h"
#include "core/models/shared_bases.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/lane_softmax.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Large enough that the patches of one basis fill a tile.
constexpr int kWienerBatch = 1024;
/// A basis filters a patch only if it is at least this probable, relative to the likeliest.
constexpr float kLeastRelativeProbability = 0.2F;

/// The Gaussians on one basis, with the noise added.
struct NoisyBasis {
  NoisyBasis(const GaussiansOnBasis& clean, const Preprocess& preprocess, float noise_variance)
      : vectors(preprocess.basis_pixels(clean.basis)),
        squared_vectors(vectors),
        precisions(clean.variances),
        gains(clean.variances),
        slopes(clean.weights.size(), -0.5F) {
    multiply_values(squared_vectors.values(), vectors.values());
    for (float& value : precisions.values()) value = 1 / (value + noise_variance);
    multiply_values(gains.values(), precisions.values());
    Matrix logs = precisions;
    log_magnitudes(logs.values());
    for (int j = 0; j < logs.rows(); ++j) {
      log_peaks.push_back(std::log(clean.weights[j]) +
                          std::accumulate(logs.row(j).begin(), logs.row(j).end(), 0.0) / 2);
    }
  }

  Matrix vectors;  ///< (L, D)
  Matrix squared_vectors;
  Matrix precisions;  ///< (Gaussians, L): 1 / (v + σ²).
  Matrix gains;       ///< (Gaussians, L): v / (v + σ²).
  std::vector<float> slopes;
  std::vector<float> log_peaks;
};

/// What one basis makes of a tile of patches.
struct BasisPosterior {
  explicit BasisPosterior(const NoisyBasis& like)
      : coefficients(make_tile(like.vectors.rows())),
        gains(coefficients),
        probabilities(make_tile(like.gains.rows())) {}

  /// Returns log p(basis, patch), but for a constant.
  Lanes infer(const NoisyBasis& basis, const Tile& patches) {
    Tile& squares = gains;
    multiply_tile(basis.vectors, lanes(patches), lanes(coefficients));
    multiply_elements(coefficients, coefficients, squares);
    multiply_tile(basis.precisions, lanes(squares), lanes(probabilities));
    return softmax_lanes(probabilities, basis.slopes, basis.log_peaks);
  }

  /// Follows infer(). Writes each pixel's posterior mean, and its variance over the noise's.
  void filter(const NoisyBasis& basis, Tile& means, Tile& variances) {
    multiply_tile(transpose(basis.gains), lanes(probabilities), lanes(gains));
    multiply_elements(coefficients, gains, coefficients);
    multiply_tile(transpose(basis.vectors), lanes(coefficients), lanes(means));
    multiply_tile(transpose(basis.squared_vectors), lanes(gains), lanes(variances));
  }

  Tile coefficients;
  Tile gains;
  Tile probabilities;
};

class WienerDenoiser final : public PatchDenoiser {
 public:
  WienerDenoiser(std::vector<NoisyBasis> bases, const Preprocess& preprocess, float noise_variance)
      : bases_(std::move(bases)), preprocess_(preprocess) {
    const int kept = preprocess.dimension();
    const int size = preprocess.shape.size();
    const Matrix dropped = preprocess.eigenvectors.row_range(kept, size - kept);
    other_filter_ = Matrix(size, size);
    for (int i = 0; i < dropped.rows(); ++i) {
      const float variance = std::max(preprocess.eigenvalues[kept + i], 0.0F);
      const Operand axis = Operand(dropped).row_range(i, 1);
      multiply(transpose(axis), axis, other_filter_, variance / (variance + noise_variance), 1);
    }
    if (preprocess.remove_patch_mean) {
      for (float& value : other_filter_.values()) value += 1.0F / size;
    }
  }

  int batch_size() const override { return kWienerBatch; }
  int usual_stride() const override { return std::max(1, preprocess_.shape.width / 4); }

  RestoredPatches denoise(Matrix patches, Random& /*random*/) const override {
    for (int n = 0; n < patches.rows(); ++n) add_scaled(patches.row(n), preprocess_.mean, -1);
    Matrix means = product(patches, other_filter_);
    Matrix variances(patches.rows(), patches.cols());
    for (int i = 0; i < patches.cols(); ++i) variances(0, i) = other_filter_(i, i);
    for (int n = 0; n < patches.rows(); ++n) {
      add_scaled(means.row(n), preprocess_.mean);
      if (n > 0) std::ranges::copy(variances.row(0), variances.row(n).begin());
    }
    const Matrix probabilities = basis_probabilities(patches);
    for (int k = 0; k < probabilities.rows(); ++k) {
      add_filtered(bases_[k], patches, probabilities.row(k), means, variances);
    }
    // A pixel is trusted in proportion to 1 / its posterior deviation.
    log_magnitudes(variances.values());
    scale(variances.values(), -0.5F);
    exponentiate(variances.values());
    return {std::move(means), std::move(variances)};
  }

 private:
  /// (bases, count), with the small ones set to 0.
  Matrix basis_probabilities(const Matrix& patches) const {
    const int count = static_cast<int>(bases_.size());
    Matrix probabilities(count, patches.rows());
    BasisPosterior posterior(bases_.front());
    Tile tile = make_tile(patches.cols());
    Tile each = make_tile(count);
    for (int first = 0; first < patches.rows(); first += kLanes) {
      const int used = load_tile(patches, first, tile);
      for (int k = 0; k < count; ++k) {
        std::ranges::copy(posterior.infer(bases_[k], tile), lanes(each, k));
      }
      softmax_lanes(each);
      for (int lane = 0; lane < used; ++lane) {
        float most = 0;
        for (int k = 0; k < count; ++k) most = std::max(most, each(k, lane));
        float total = 0;
        for (int k = 0; k < count; ++k) {
          if (each(k, lane) < kLeastRelativeProbability * most) each(k, lane) = 0;
          total += each(k, lane);
        }
        for (int k = 0; k < count; ++k) probabilities(k, first + lane) = each(k, lane) / total;
      }
    }
    return probabilities;
  }

  static void add_filtered(const NoisyBasis& basis, const Matrix& patches,
                           std::span<const float> probabilities, Matrix& means, Matrix& variances) {
    std::vector<int> members;
    for (int n = 0; n < patches.rows(); ++n) {
      if (probabilities[n] > 0) members.push_back(n);
    }
    Matrix own_means = patches.select_rows(members);
    Matrix own_variances = own_means;
    BasisPosterior posterior(basis);
    Tile tile = make_tile(patches.cols());
    Tile spread = tile;
    for (int first = 0; first < own_means.rows(); first += kLanes) {
      load_tile(own_means, first, tile);
      posterior.infer(basis, tile);
      posterior.filter(basis, tile, spread);
      store_tile(tile, first, own_means);
      store_tile(spread, first, own_variances);
    }
    for (int r = 0; r < own_means.rows(); ++r) {
      add_scaled(means.row(members[r]), own_means.row(r), probabilities[members[r]]);
      add_scaled(variances.row(members[r]), own_variances.row(r), probabilities[members[r]]);
    }
  }

  std::vector<NoisyBasis> bases_;
  const Preprocess& preprocess_;
  /// (D, D), for what the model does not see. It keeps a patch's own mean, and takes the components
  /// that whitening drops as Gaussian.
  Matrix other_filter_;
};

}  // namespace

std::unique_ptr<PatchDenoiser> wiener_denoiser(const Model& model, const Preprocess& preprocess,
                                               float noise) {
  if (!model.offers<SharedBases>() || !is_linear(preprocess)) return nullptr;
  std::vector<NoisyBasis> bases;
  for (const GaussiansOnBasis& clean : model.as<SharedBases>().shared_bases()) {
    bases.emplace_back(clean, preprocess, noise * noise);
  }
  // An imported model may have been made under another whitening.
  if (!is_orthonormal(bases.front().vectors)) return nullptr;
  return std::make_unique<WienerDenoiser>(std::move(bases), preprocess, noise * noise);
}

}  // namespace patchscope
