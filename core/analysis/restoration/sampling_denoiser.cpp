// In principal components of unit variance, a noisy patch is z = s + noise, where the noise of
// component i has the variance σ²/λᵢ. A component that whitening drops is Gaussian, so its
// posterior mean is z λ / (λ + σ²). The others are sampled under the model.

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/analysis/restoration/patch_denoiser.h"
#include "core/analysis/restoration/patch_posterior.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// prepared = gain · raw + offset, for one patch. The log and sRGB are replaced by their tangents
/// at the patch's mean, which keeps the noise white and Gaussian and lets pixels be negative.
struct Tangent {
  float gain = 1;
  float offset = 0;
};

Tangent tangent_at(std::span<const float> raw, float noise, const Preprocess& preprocess) {
  const double size = raw.size();
  const float mean = std::accumulate(raw.begin(), raw.end(), 0.0) / size;
  Tangent line;
  if (preprocess.log || preprocess.srgb_to_linear) {
    const float at = std::max({mean, noise, 1e-4F, 2 * static_cast<float>(preprocess.log_floor)});
    std::array<float, 2> toned{at, 1.01F * at};
    preprocess.apply_tone(toned);
    line.gain = std::max((toned[1] - toned[0]) / (0.01F * at), 1e-3F);
    line.offset = toned[0] - line.gain * at;
  }
  if (preprocess.remove_patch_mean) line.offset = -line.gain * mean;
  if (preprocess.patch_norm > 0) {
    double squares = 0;
    for (const float value : raw) squares += std::pow(line.gain * value + line.offset, 2);
    const double of_noise = size * std::pow(line.gain * noise, 2);
    const float factor =
        preprocess.patch_norm / std::sqrt(std::max(squares - of_noise, 0.05 * of_noise));
    line = {line.gain * factor, line.offset * factor};
  }
  return line;
}

/// The variance v of the clean components, if all had the same, by the fixed point of the
/// likelihood's slope. It only places and scales the chain's start.
float likely_contrast(std::span<const float> seen, std::span<const float> noise) {
  double contrast = 1;
  for (int pass = 0; pass < 4; ++pass) {
    double excess = 0;
    double total = 0;
    for (std::size_t i = 0; i < seen.size(); ++i) {
      const double weight = 1 / std::pow(contrast + noise[i], 2);
      excess += weight * (seen[i] * seen[i] - noise[i]);
      total += weight;
    }
    contrast = std::max(excess / total, 0.01);
  }
  return contrast;
}

/// s = centre + width · t, with the energy E(s) + Σ (s − z)² / 2n.
class NoisyPatches : public PatchPosterior {
 public:
  /// `seen` and `noise` are z and n, (count, kept).
  NoisyPatches(const Model& model, const Matrix& to_model, const Matrix& seen, const Matrix& noise)
      : PatchPosterior(model, seen.cols()),
        to_model_(to_model),
        from_model_(to_model.transposed()),
        clean_(make_tile(seen.cols())) {
    Matrix centre = seen;
    Matrix width = seen;
    for (int r = 0; r < seen.rows(); ++r) {
      const float contrast = likely_contrast(seen.row(r), noise.row(r));
      for (int i = 0; i < seen.cols(); ++i) {
        const float gain = contrast / (contrast + noise(r, i));
        centre(r, i) *= gain;
        width(r, i) = std::sqrt(gain * noise(r, i));
      }
    }
    seen_ = precision_ = centre_ = width_ = clean_;
    load_tile(seen, 0, seen_);
    load_tile(noise, 0, precision_);
    load_tile(centre, 0, centre_);
    load_tile(width, 0, width_);
    for (float& value : precision_.values()) value = 1 / value;
  }

  const Tile& clean(const float* own) {
    for (int i = 0; i < clean_.rows(); ++i) {
      Lanes row;
      for (int lane = 0; lane < kLanes; ++lane) {
        row[lane] = centre_(i, lane) + width_(i, lane) * own[i * kLanes + lane];
      }
      std::ranges::copy(row, lanes(clean_, i));
    }
    return clean_;
  }

 private:
  void to_model(const float* own, Tile& inputs) override {
    multiply_tile(to_model_, lanes(clean(own)), lanes(inputs));
  }

  void from_model(const float* input_gradient, float* own_gradient, Lanes* energy) override {
    multiply_tile(from_model_, input_gradient, own_gradient);
    Lanes misfit;
    for (int i = 0; i < clean_.rows(); ++i) {
      Lanes row;
      for (int lane = 0; lane < kLanes; ++lane) {
        const float residual = clean_(i, lane) - seen_(i, lane);
        const float pull = residual * precision_(i, lane);
        misfit[lane] += residual * pull;
        row[lane] = (own_gradient[i * kLanes + lane] + pull) * width_(i, lane);
      }
      std::ranges::copy(row, own_gradient + i * kLanes);
    }
    if (energy != nullptr) add_scaled(*energy, misfit, 0.5F);
  }

  const Matrix& to_model_;
  Matrix from_model_;
  Tile clean_;
  Tile seen_;
  Tile precision_;
  Tile centre_;
  Tile width_;
};

class SamplingDenoiser final : public PatchDenoiser {
 public:
  SamplingDenoiser(const Model& model, const Preprocess& preprocess, float noise, double effort)
      : model_(model),
        preprocess_(preprocess),
        components_(preprocess),
        noise_(noise),
        effort_(effort) {}

  int batch_size() const override { return kLanes; }
  int usual_stride() const override { return std::max(1, preprocess_.shape.width / 4 * 2); }

  RestoredPatches denoise(Matrix patches, Random& random) const override {
    std::vector<Tangent> lines;
    for (int r = 0; r < patches.rows(); ++r) {
      const Tangent line = lines.emplace_back(tangent_at(patches.row(r), noise_, preprocess_));
      for (float& value : patches.row(r)) value = line.gain * value + line.offset;
      add_scaled(patches.row(r), preprocess_.mean, -1);
    }
    Matrix values = product(patches, transpose(preprocess_.eigenvectors));
    shrink(values, lines, random);
    patches = product(values, preprocess_.eigenvectors);
    for (int r = 0; r < patches.rows(); ++r) {
      add_scaled(patches.row(r), preprocess_.mean);
      for (float& value : patches.row(r)) value = (value - lines[r].offset) / lines[r].gain;
    }
    return patches;
  }

 private:
  /// From noisy components to clean ones, (count, D), in the units of prepared patches.
  void shrink(Matrix& values, std::span<const Tangent> lines, Random& random) const {
    Matrix seen(values.rows(), components_.kept);
    Matrix variances = seen;
    for (int r = 0; r < values.rows(); ++r) {
      for (int i = 0; i < values.cols(); ++i) {
        const float variance = std::pow(lines[r].gain * noise_ / components_.deviations[i], 2);
        if (i < components_.kept) {
          seen(r, i) = values(r, i) / components_.deviations[i];
          variances(r, i) = variance;
        } else {
          values(r, i) /= 1 + variance;
        }
      }
    }
    NoisyPatches posterior(model_, components_.to_model, seen, variances);
    const Tile mean = posterior.mean(effort_, random);
    store_tile(posterior.clean(lanes(mean)), 0, seen);
    scale_columns(seen, std::span(components_.deviations).first(components_.kept));
    values.set_block(0, 0, seen);
  }

  const Model& model_;
  const Preprocess& preprocess_;
  Components components_;
  float noise_;
  double effort_;
};

}  // namespace

std::unique_ptr<PatchDenoiser> sampling_denoiser(const Model& model, const Preprocess& preprocess,
                                                 float noise, double effort) {
  return std::make_unique<SamplingDenoiser>(model, preprocess, noise, effort);
}

}  // namespace patchscope
