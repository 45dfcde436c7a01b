#include "core/models/bilinear_mixture/learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/error.h"
#include "core/data/preprocess.h"
#include "core/models/bilinear_mixture/mixture.h"
#include "core/models/bilinear_mixture/online_em.h"
#include "core/numeric/linalg.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear_mixture {
namespace {

constexpr int kPatchesForCovariance = 20000;
constexpr int kSettlingSteps = 1000;
/// Of all the components' Φ and Ψ together. A run holds several copies.
constexpr double kMostParameters = 1 << 25;
/// Relative to the data's variance. It keeps a group from collapsing onto exactly flat patches.
constexpr double kLeastVariance = 1e-6;
/// A patch teaches only the components that may well have made it, which are about two.
constexpr float kLeastMembership = 0.03F;
/// The weight of a batch in the running means, relative to `train.rate`.
constexpr float kForgetting = 0.2F;
/// A new component must move far, whatever its weight.
constexpr float kBoldSteps = 100;
constexpr int kStepsBetweenSplits = 25;
/// Halves need time to settle, so splitting ends once the rates have fallen this far.
constexpr float kCoolestSplit = 0.55F;

/// De-whitening, followed by the principal axes that whitening keeps.
Matrix pixel_coordinates(const LearnerStart& start) {
  const int size = start.data->cols();
  if (!start.preprocess) return Matrix::identity(size, size);
  return product(Operand(start.preprocess->eigenvectors).row_range(0, size),
                 start.preprocess->dewhiten);
}

/// The data's covariance is stretched along a few patches, so that the components differ. The
/// groups start at evenly spaced log contrasts.
Component initial_component(const Matrix& whitened, const Matrix& covariance,
                            const Matrix& to_pixels, int groups, float least_variance,
                            Random& random) {
  constexpr int kSeedPatches = 4;
  constexpr float kLowestLogVariance = -5;
  constexpr float kLogVarianceRange = 7;
  constexpr float kLogVarianceJitter = 0.3F;
  constexpr float kInitialNu = 20;
  std::vector<int> chosen(kSeedPatches);
  std::ranges::generate(chosen, [&] { return random.below(whitened.rows()); });
  Matrix seeds = whitened.select_rows(chosen);
  const double typical = norm(whitened.values()) / std::sqrt(whitened.size());
  for (int n = 0; n < seeds.rows(); ++n) {
    scale(seeds.row(n), 2 * typical / std::max(norm(seeds.row(n)), 1e-20));
  }
  seeds = product(seeds, transpose(to_pixels));
  Matrix stretched = covariance;
  multiply(transpose(seeds), seeds, stretched, 1, 1);
  Eigensystem system = symmetric_eigensystem(stretched);

  Component component{std::move(system.vectors), Matrix(groups, covariance.rows()),
                      std::vector<float>(groups, 1), std::vector<float>(groups, kInitialNu)};
  for (int j = 0; j < groups; ++j) {
    const float contrast = kLowestLogVariance + kLogVarianceRange * (j + 0.5F) / groups;
    for (int i = 0; i < component.dimension(); ++i) {
      const double variance =
          system.values[i] * std::exp(contrast + kLogVarianceJitter * random.normal());
      component.psi(j, i) = std::sqrt(std::max<double>(variance, least_variance));
    }
  }
  return component;
}

void normalise_weights(std::vector<Component>& components) {
  double total = 0;
  for (const Component& component : components) total += component.weight();
  for (Component& component : components) scale(component.weights, 1 / total);
}

class OnlineLearner final : public Learner {
 public:
  explicit OnlineLearner(const LearnerStart& start) : data_(start.data), seed_(start.seed) {
    configure(start.settings);
    if (start.model) model_ = Mixture::load(start.model->record());
    const auto coordinates = model_ ? model_->coordinates()
                                    : std::make_shared<PixelCoordinates>(pixel_coordinates(start));
    const Matrix whitened = data_->evenly_spaced(kPatchesForCovariance);
    const Matrix patches = product(whitened, transpose(coordinates->from_whitened));
    least_variance_ = kLeastVariance * dot(patches.values(), patches.values()) / patches.size();
    if (!(least_variance_ > 0)) throw InputError("All the patches are 0, so nothing fits them.");
    if (model_) return;

    std::vector<Component> components(start.settings.integer("model.size"));
    const int groups = start.settings.integer("model.d_size");
    const int size = data_->cols();
    if (1.0 * components.size() * size * (size + groups) > kMostParameters) {
      throw InputError(
          fmt::format("{} bases of {} features are too large. Lower model.size or data.components.",
                      components.size(), size));
    }
    Matrix covariance(size, size);
    multiply(transpose(patches), patches, covariance, 1.0F / patches.rows());
    parallel_for(components.size(), [&](int k, int /*worker*/) {
      Random random(seed_, "bilinear mixture start", 0, k);
      components[k] = initial_component(whitened, covariance, coordinates->from_whitened, groups,
                                        least_variance_, random);
    });
    normalise_weights(components);
    model_ = std::make_shared<Mixture>(coordinates, std::move(components));
  }

  int step(const Step& step, const std::stop_token& stop) override {
    const Progress progress{stop};
    Random random(seed_, "bilinear mixture batch", step.iteration);
    std::vector<int> rows(batch_size_);
    std::ranges::generate(rows, [&] { return random.below(data_->rows()); });
    const Matrix batch =
        product(data_->select_rows(rows), transpose(model_->coordinates()->from_whitened));

    std::vector<Density> densities;
    for (const Component& component : model_->components())
      densities.emplace_back(component, added_variance_);
    const Matrix memberships = e_step(densities, batch, progress);

    const float rate = rate_ * step.cooling;
    const EmRates rates{.forgetting = std::max(kForgetting * rate, 1.0F / (step.iteration + 3)),
                        .rotation = rate,
                        .added_variance = added_variance_,
                        .caution = std::min(1.0F, step.iteration / kBoldSteps),
                        .least_variance = least_variance_};
    std::vector<Component> components(densities.size());
    parallel_for(components.size(), [&](int k, int /*worker*/) {
      progress.check();
      std::vector<int> members;
      std::vector<float> weights;
      for (int n = 0; n < batch.rows(); ++n) {
        if (memberships(k, n) < kLeastMembership) continue;
        members.push_back(n);
        weights.push_back(memberships(k, n));
      }
      components[k] =
          maximise(densities[k], {densities[k], batch, members, weights}, batch.rows(), rates);
    });
    if ((step.iteration + 1) % kStepsBetweenSplits == 0 && step.cooling > kCoolestSplit) {
      split_commonest(components, random);
    }
    normalise_weights(components);
    model_ =
        std::make_shared<Mixture>(model_->coordinates(), std::move(components), added_variance_);
    return batch.rows();
  }

  void configure(const Settings& settings) override {
    rate_ = settings.number("train.rate");
    batch_size_ = settings.integer("train.batch_size");
    added_variance_ = std::pow(settings.number("train.added_noise") / 255, 2);
  }

  ModelPtr model() const override { return model_; }
  std::int64_t settling_steps() const override { return kSettlingSteps; }

  std::vector<Measure> measures() const override {
    double entropy = 0;
    for (const Component& component : model_->components()) {
      entropy -= component.weight() * std::log(component.weight());
    }
    return {{"components-in-use", "Effective number of components", std::exp(entropy)}};
  }

  Record state() const override { return model_->record(); }

  void restore(const Record& state) override {
    state.matrix("R", data_->cols(), data_->cols());
    model_ = Mixture::load(state);
  }

 private:
  /// (K, batch): p(k | u).
  static Matrix e_step(const std::vector<Density>& densities, const Matrix& batch,
                       const Progress& progress) {
    Matrix memberships(densities.size(), tile_count(batch.rows()) * kLanes);
    parallel_for(tile_count(batch.rows()), [&](int index, int /*worker*/) {
      progress.check();
      Tile tile = make_tile(batch.cols());
      load_tile(batch, index * kLanes, tile);
      ComponentPosterior posterior(densities);
      posterior.infer(tile);
      memberships.set_block(0, index * kLanes, posterior.memberships());
    });
    return memberships;
  }

  std::shared_ptr<const Matrix> data_;
  std::uint64_t seed_;
  float least_variance_ = 0;
  float rate_ = 0;
  float added_variance_ = 0;
  int batch_size_ = 0;
  std::shared_ptr<const Mixture> model_;
};

}  // namespace

std::unique_ptr<Learner> start_learner(const LearnerStart& start) {
  return std::make_unique<OnlineLearner>(start);
}

}  // namespace patchscope::bilinear_mixture
