#include "core/models/mixture/mixture_learner.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/error.h"
#include "core/numeric/parallel.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr int kPatchesAtOnce = 32 * kLanes;
/// Keeps a scale from collapsing onto exactly flat patches.
constexpr double kSmallestScale = 1e-6;
/// The weight, in patches, of a prior at the data's covariance. It keeps the covariance of a nearly
/// empty component positive definite.
constexpr float kPriorPatches = 4;
/// The fit ends when a pass changes the log-likelihood by fewer nats per patch than this.
constexpr double kConverged = 1e-3;
constexpr int kDefaultPasses = 60;
/// The initial log scales are evenly spaced, relative to the data's variance.
constexpr float kLowestLogScale = -6;
constexpr float kLogScaleRange = 9;

std::vector<float> mean_row(const Matrix& data) {
  std::vector<double> total(data.cols());
  for (int n = 0; n < data.rows(); ++n) {
    std::ranges::transform(total, data.row(n), total.begin(), std::plus{});
  }
  std::vector<float> mean(data.cols());
  std::ranges::transform(total, mean.begin(), [&](double sum) { return sum / data.rows(); });
  return mean;
}

/// Σₙ weightsₙ (xₙ − mean)(xₙ − mean)ᵀ, skipping the patches whose weight is 0.
Matrix weighted_scatter(const Matrix& data, std::span<const float> mean,
                        std::span<const float> weights, const Progress& progress) {
  Matrix scatter(data.cols(), data.cols());
  constexpr int kBlockRows = 512;
  Matrix block(std::min(data.rows(), kBlockRows), data.cols());
  int filled = 0;
  for (int n = 0; n < data.rows(); ++n) {
    if (weights[n] > 0) {
      const std::span<float> row = block.row(filled++);
      const float root = std::sqrt(weights[n]);
      std::ranges::copy(data.row(n), row.begin());
      add_scaled(row, mean, -root, root);
    }
    if (filled == block.rows() || n == data.rows() - 1) {
      progress.check();
      const Operand rows = Operand(block).row_range(0, std::exchange(filled, 0));
      multiply(transpose(rows), rows, scatter, 1, 1);
    }
  }
  return scatter;
}

/// Keeps a covariance positive definite when the patches lie in a subspace.
Matrix with_ridge(Matrix covariance) {
  constexpr double kRidge = 1e-5;
  constexpr double kLeastVariance = 1e-2;  // Of the mean variance.
  double trace = 0;
  for (int i = 0; i < covariance.rows(); ++i) trace += covariance(i, i);
  if (!(trace > 0)) throw InputError("All the patches are the same, so no Gaussian fits them.");
  // Relative to each coordinate's own variance, since those of unwhitened patches differ widely.
  const double least = kLeastVariance * trace / covariance.rows();
  for (int i = 0; i < covariance.rows(); ++i) {
    covariance(i, i) += kRidge * std::max<double>(covariance(i, i), least);
  }
  return covariance;
}

/// Sums over patches, for each (k, s), of the responsibility and of its product with the distance.
struct SufficientStatistics {
  explicit SufficientStatistics(std::size_t size) : patches(size), distances(size) {}

  std::vector<double> patches;
  std::vector<double> distances;
  double log_likelihood = 0;
};

class MixtureLearner final : public Learner {
 public:
  MixtureLearner(const MixtureVariant& variant, const LearnerStart& start)
      : variant_(variant), data_(start.data) {
    ScaleMixture mixture{.mean = mean_row(*data_)};
    const std::vector<float> weights(data_->rows(), 1.F / data_->rows());
    covariance_ = with_ridge(weighted_scatter(*data_, mixture.mean, weights, {}));
    if (start.model && variant_.has_scales) {
      model_ = MixtureModel::load(variant_, start.model->record());
      return;
    }
    const int components = variant_.has_components ? start.settings.integer("model.size") : 1;
    const int scales = variant_.has_scales ? start.settings.integer("model.scales") : 1;
    mixture.weights = Matrix(components, scales, 1.F / (components * scales));
    mixture.scales = Matrix(components, scales, 1);
    for (int k = 0; k < components; ++k) {
      mixture.components.emplace_back(components == 1 ? covariance_
                                                      : initial_covariance(start.seed, k));
      for (int s = 0; s < scales && scales > 1; ++s) {
        mixture.scales(k, s) = std::exp(kLowestLogScale + kLogScaleRange * s / (scales - 1));
      }
    }
    model_ = std::make_shared<MixtureModel>(variant_, std::move(mixture));
  }

  int step(const Step& /*step*/, const std::stop_token& stop) override {
    ScaleMixture mixture = model_->mixture();
    Matrix precisions(mixture.weights.rows(), data_->rows());
    const SufficientStatistics totals = e_step(precisions, {stop});
    if (variant_.has_scales) fit_scales(totals, mixture);
    if (variant_.has_components) fit_covariances(totals, precisions, mixture, {stop});
    const double score = totals.log_likelihood / data_->rows();
    finished_ = !variant_.has_scales || (score_ && std::abs(score - *score_) < kConverged);
    score_ = score;
    model_ = std::make_shared<MixtureModel>(variant_, std::move(mixture));
    return data_->rows();
  }

  void configure(const Settings& /*settings*/) override {}
  ModelPtr model() const override { return model_; }
  std::int64_t settling_steps() const override { return variant_.has_scales ? kDefaultPasses : 1; }
  bool finished() const override { return finished_; }

  std::vector<Measure> measures() const override {
    if (!score_) return {};
    return {{"training-likelihood", "Training log-likelihood", *score_}};
  }

  Record state() const override {
    Record state = model_->record();
    state.attributes.set("finished", finished_);
    if (score_) state.attributes.set("score", *score_);
    return state;
  }

  void restore(const Record& state) override {
    state.vector("mean", data_->cols());
    model_ = MixtureModel::load(variant_, state);
    finished_ = state.attributes.flag("finished");
    score_.reset();
    if (state.attributes.contains("score")) score_ = state.attributes.number("score");
  }

 private:
  /// The data's covariance, stretched along a few patches to break the symmetry.
  Matrix initial_covariance(std::uint64_t seed, int k) const {
    constexpr int kSeedPatches = 4;
    Random random(seed, "mixture start", 0, k);
    std::vector<int> chosen(kSeedPatches);
    std::ranges::generate(chosen, [&] { return random.below(data_->rows()); });
    Matrix patches = data_->select_rows(chosen);
    const double typical = std::sqrt(norm(covariance_.values()) / std::sqrt(data_->cols()));
    for (int n = 0; n < patches.rows(); ++n) {
      scale(patches.row(n), 2 * typical / std::max(norm(patches.row(n)), 1e-20));
    }
    Matrix covariance = covariance_;
    multiply(transpose(patches), patches, covariance, 1, 1);
    return with_ridge(std::move(covariance));
  }

  /// The E-step. `precisions`, (K, N), receives each patch's weight in each covariance.
  SufficientStatistics e_step(Matrix& precisions, const Progress& progress) const {
    const std::size_t size = model_->mixture().weights.size();
    const int count = (data_->rows() + kPatchesAtOnce - 1) / kPatchesAtOnce;
    std::vector<SufficientStatistics> parts(count, SufficientStatistics(size));
    parallel_for(count, [&](int part, int /*worker*/) {
      MixturePosterior posterior(model_->mixture());
      Tile tile = make_tile(data_->cols());
      const int end = std::min(data_->rows(), (part + 1) * kPatchesAtOnce);
      for (int first = part * kPatchesAtOnce; first < end; first += kLanes) {
        progress.check();
        const int rows = load_tile(*data_, first, tile);
        posterior.infer(tile);
        accumulate(posterior, first, rows, parts[part], precisions);
      }
    });
    SufficientStatistics totals(size);
    for (const SufficientStatistics& part : parts) {
      for (std::size_t i = 0; i < size; ++i) {
        totals.patches[i] += part.patches[i];
        totals.distances[i] += part.distances[i];
      }
      totals.log_likelihood += part.log_likelihood;
    }
    return totals;
  }

  void accumulate(const MixturePosterior& posterior, int first, std::size_t rows,
                  SufficientStatistics& totals, Matrix& precisions) const {
    const Lanes ones(1);
    const auto sum = [&](const float* a, const float* b) { return dot({a, rows}, {b, rows}); };
    const int scales = model_->mixture().scales.cols();
    totals.log_likelihood += sum(posterior.log_density().data(), ones.data());
    for (int k = 0; k < precisions.rows(); ++k) {
      for (int s = 0; s < scales; ++s) {
        const float* responsibility = posterior.responsibility(k, s);
        totals.patches[k * scales + s] += sum(responsibility, ones.data());
        totals.distances[k * scales + s] += sum(responsibility, posterior.distance(k));
      }
      const Lanes membership = posterior.membership(k);
      const Lanes precision = posterior.precision(k);
      // Most patches belong to few components, and the M-step is much faster without the others.
      constexpr float kNegligible = 1e-3F;
      for (std::size_t lane = 0; lane < rows; ++lane) {
        precisions.row(k)[first + lane] = membership[lane] > kNegligible ? precision[lane] : 0;
      }
    }
  }

  void fit_scales(const SufficientStatistics& totals, ScaleMixture& mixture) const {
    // A pseudo-count keeps the weight of an unused scale above 0, and its value unchanged.
    constexpr double kPseudoCount = 1e-3;
    const std::span<float> scales = mixture.scales.values();
    for (std::size_t i = 0; i < scales.size(); ++i) {
      const double patches = totals.patches[i] + kPseudoCount;
      const double variance = totals.distances[i] / data_->cols() + kPseudoCount * scales[i];
      scales[i] = std::max(variance / patches, kSmallestScale);
      mixture.weights.data()[i] = patches / (data_->rows() + kPseudoCount * scales.size());
    }
  }

  void fit_covariances(const SufficientStatistics& totals, const Matrix& precisions,
                       ScaleMixture& mixture, const Progress& progress) const {
    const Matrix& old_scales = model_->mixture().scales;
    parallel_for(precisions.rows(), [&](int k, int /*worker*/) {
      // fit_scales() has already absorbed the change in overall variance, so divide it out here.
      double patches = 0;
      double size = 0;
      for (int s = 0; s < old_scales.cols(); ++s) {
        patches += totals.patches[k * old_scales.cols() + s];
        size += totals.distances[k * old_scales.cols() + s] / old_scales(k, s) / data_->cols();
      }
      if (!(size > 1e-6)) return;
      Matrix covariance = weighted_scatter(*data_, mixture.mean, precisions.row(k), progress);
      const double total = patches + kPriorPatches;
      add_scaled(covariance.values(), covariance_.values(), kPriorPatches / total,
                 patches / size / total);
      mixture.components[k] = ScaleMixture::Component(with_ridge(std::move(covariance)));
    });
  }

  MixtureVariant variant_;
  std::shared_ptr<const Matrix> data_;
  Matrix covariance_;
  std::shared_ptr<const MixtureModel> model_;
  std::optional<double> score_;  ///< The mean training log-likelihood before the last step.
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<Learner> start_mixture_learner(const MixtureVariant& variant,
                                               const LearnerStart& start) {
  return std::make_unique<MixtureLearner>(variant, start);
}

}  // namespace patchscope
