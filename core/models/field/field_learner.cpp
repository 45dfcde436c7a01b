#include "core/models/field/field_learner.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/base/error.h"
#include "core/models/field/data_summary.h"
#include "core/models/field/dynamics.h"
#include "core/models/field/field_model.h"
#include "core/numeric/adam.h"
#include "core/numeric/parallel.h"
#include "core/numeric/vector_math.h"

namespace patchscope::field {
namespace {

/// A step moves one cohort of chains. The cohorts take turns, and differ in age.
constexpr int kCohorts = 4;
/// A new chain takes these steps before it counts. It is still close to its Gaussian start, and
/// learning from that difference would make the filters grow without end.
constexpr int kBurnIn = 60;
/// A chain's picture over a crop, along one side.
constexpr double kChainOverCrop = 4.0 / 3;
/// The margin that keeps that picture away from open seams, over a filter's side.
constexpr double kMarginOverFilter = 0.75;
constexpr int kCropsForEachChain = 3;
constexpr int kSummarisedCrops = 400;
constexpr int kWindowsForWhitening = 10'000;
constexpr int kDistanceSide = 3;
constexpr std::int64_t kSettlingSteps = 3000;

constexpr int kReach = 12;
constexpr float kFirstFilterNorm = 0.5F;
constexpr float kFirstMeanBias = -1;
constexpr float kFirstCovarianceBias = 1;
/// Each covariance filter's weights in P sum to this, which leaves the scale to C.
constexpr float kPoolWeight = 0.5F;

/// Adam's step for a filter, as a norm, and for an entry of the other arrays.
constexpr float kFilterRate = 0.1F;
constexpr float kBiasRate = 0.04F;
constexpr float kPoolRate = 0.003F;
constexpr float kMomentum = 0.5F;
/// The fractions of their errors by which a step corrects the spectrum and the mean.
constexpr float kSpectrumRate = 0.03F;
constexpr float kMeanRate = 0.2F;
/// The most by which one periodogram may claim that a frequency has too much power.
constexpr float kMostExcessPower = 8;
/// Factors on all the rates. If the parameters outrun the chains, samples swing between stripes and
/// faint noise. A regular texture's chain responds as one piece, and overshoots sooner.
constexpr float kIrregularRate = 0.5F;
constexpr float kRegularRate = 0.3F;
/// How quickly ρ and κ follow the units' statistics on the data.
constexpr float kTrendRate = 0.1F;
/// The largest norm of a filter. Longer ones make the energy so stiff that the chains stop mixing.
constexpr double kLongestFilter = 8;
/// κ's fraction of a mean unit's curvature, for an irregular texture. The rest adds power, which A
/// cannot do once the covariance units have taken over its precision.
constexpr float kCurvatureRemoved = 0.9F;
/// The parameters swing about their goal, because the chains lag behind them. The model is
/// therefore their running average, over this many steps while the rates are full and fewer as they
/// cool.
constexpr float kAveragedSteps = 80;

struct LiveOptions {
  explicit LiveOptions(const Settings& settings)
      : rate(settings.number("train.rate")),
        langevin_steps(settings.integer("train.langevin_steps")),
        chain_life(settings.integer("train.chain_life")),
        learns_w(!settings.flag("train.freeze_w")),
        learns_c(!settings.flag("train.freeze_c")),
        learns_p(!settings.flag("train.freeze_p")) {}

  float rate;
  int langevin_steps;
  int chain_life;
  bool learns_w;
  bool learns_c;
  bool learns_p;
};

/// What one chain and its share of the training crops contribute to a step.
struct Contribution {
  Statistics data;
  Statistics model;
  std::vector<Matrix> power;  ///< The chain's periodogram for each channel, at the crops' size.
  std::vector<float> mean;
};

PatchShape checked_crop(const LearnerStart& start) {
  if (!start.preprocess || !start.preprocess->pixelwise) {
    throw InputError("A field learns from images, with data.whitening = pixelwise.");
  }
  const PatchShape& crop = start.preprocess->shape;
  const std::int64_t side = start.settings.integer("model.filter_size");
  if (std::min(crop.height, crop.width) < side) {
    throw InputError(
        fmt::format("The crops of {} × {} pixels are smaller than the filters of {} × {}. Raise "
                    "data.patch_size, or lower model.filter_size.",
                    crop.width, crop.height, side, side));
  }
  return crop;
}

std::vector<Planes> planes_of(const Matrix& crops, const PatchShape& crop) {
  std::vector<Planes> planes;
  planes.reserve(crops.rows());
  for (int i = 0; i < crops.rows(); ++i) planes.push_back(Planes::of_crop(crops.row(i), crop));
  return planes;
}

/// Fades a table of lags toward its edge, which smooths its spectrum.
std::vector<float> smoothed_lags(const Matrix& spectrum, int reach) {
  const int width = 2 * reach + 1;
  const auto fade = [&](int i) { return std::sin(std::numbers::pi * (i + 1) / (width + 1)); };
  std::vector<float> fades(width);
  for (int i = 0; i < width; ++i) fades[i] = fade(i);
  std::vector<float> lags = lags_of(spectrum, {width, width});
  for (int i = 0; i < width * width; ++i) lags[i] *= fades[i / width] * fades[i % width];
  return lags;
}

class FieldLearner : public Learner {
 public:
  FieldLearner(const LearnerStart& start, const PatchShape& crop, const Matrix& some,
               const std::vector<Planes>& planes)
      : data_(start.data),
        seed_(start.seed),
        options_(start.settings),
        cohort_size_(start.settings.integer("train.chains")),
        distance_(planes, std::min({kDistanceSide, crop.height, crop.width})) {
    if (start.model) {
      p_ = Parameters::from(start.model->record());
    } else {
      p_ = {.crop = crop, .side = static_cast<int>(start.settings.integer("model.filter_size"))};
    }
    p_.autocovariance = measure_autocovariance(some, crop);
    for (int c = 0; c < crop.channels; ++c) {
      Matrix& power = power_.emplace_back(spectrum_of(p_.autocovariance.row(c),
                                                      {2 * crop.height - 1, 2 * crop.width - 1},
                                                      {crop.height, crop.width}));
      for (float& value : power.values()) value = std::max(value, 0.0F) + kLeastPower;
    }
    regular_ = is_regular(p_);
    Random places(0, "field windows");
    whitening_ = window_whitening(random_windows(planes, p_.side, kWindowsForWhitening, places));
    if (!start.model) initialise(start.settings);
    average_ = p_;

    for (int cohort = 0; cohort < kCohorts; ++cohort) {
      for (int i = 0; i < cohort_size_; ++i) {
        chains_.push_back(born(cohort - kCohorts, i));
        chains_.back().steps = cohort * options_.chain_life / kCohorts;
      }
    }
  }

  int step(const Step& step, const std::stop_token& stop) override {
    const auto cohort =
        std::span(chains_).subspan(step.iteration % kCohorts * cohort_size_, cohort_size_);
    std::vector<ImageChain> moved(cohort.begin(), cohort.end());
    std::vector<Contribution> parts(cohort_size_, {Statistics(p_), Statistics(p_)});
    parallel_for(cohort_size_, [&](int i, int /*worker*/) {
      if (moved[i].steps >= options_.chain_life) {
        moved[i] = born(step.iteration, i);
        advance_chain(p_, moved[i], kBurnIn, 1, {stop});
      }
      advance_chain(p_, moved[i], options_.langevin_steps, 1, {stop});
      measure(moved[i], Random(seed_, "field crops", step.iteration, i), parts[i]);
    });
    std::ranges::move(moved, cohort.begin());
    const float rate = options_.rate * step.cooling * (regular_ ? kRegularRate : kIrregularRate);
    learn_units(parts, rate);
    learn_gaussian(parts, rate);
    if (!p_.finite()) throw Diverged("The field's parameters are no longer finite.");
    average_.move_toward(p_, 1 / (1 + kAveragedSteps * step.cooling));
    return cohort_size_ * kCropsForEachChain;
  }

  void configure(const Settings& settings) override { options_ = LiveOptions(settings); }
  ModelPtr model() const override { return make_model(average_); }
  std::int64_t settling_steps() const override { return kSettlingSteps; }

  std::vector<Measure> measures() const override {
    std::vector<Planes> images;
    images.reserve(chains_.size());
    for (const ImageChain& chain : chains_) {
      images.push_back(Planes::of_crop(chain.picture().pixels, chain.shown));
    }
    return {{kSampleDistance, "Distance of samples from data", distance_.of(images)}};
  }

  Record state() const override {
    Record state = p_.record();
    const Record average = average_.record();
    for (const auto& [name, matrix] : average.matrices) state.matrices["average_" + name] = matrix;
    for (const auto& [name, vector] : average.vectors) state.vectors["average_" + name] = vector;
    for (const auto& [name, adam] : adams_) state.matrices["adam_" + name] = adam.moments;
    for (std::size_t i = 0; i < chains_.size(); ++i) {
      const ImageChain& chain = chains_[i];
      const std::string name = fmt::format("chain{}_", i);
      state.attributes.set(name + "item", chain.item).set(name + "steps", chain.steps);
      state.matrices[name + "position"] = chain.position;
      state.matrices[name + "velocity"] = chain.velocity;
    }
    return state;
  }

  void restore(const Record& state) override {
    state.matrix("W", p_.mean_units(), p_.window().size());
    state.matrix("P", p_.pools.rows(), p_.pools.cols());
    state.matrix("cepstrum", p_.cepstrum.rows(), p_.cepstrum.cols());
    const Parameters stored = Parameters::from(state);
    if (stored.crop != p_.crop) throw InputError("Its crops have another shape.");
    p_ = stored;
    Record average = p_.record();
    for (auto& [name, matrix] : average.matrices) {
      matrix = state.matrix("average_" + name, matrix.rows(), matrix.cols());
    }
    for (auto& [name, vector] : average.vectors) {
      vector = state.vector("average_" + name, static_cast<int>(vector.size()));
    }
    average_ = Parameters::from(average);
    for (auto& [name, adam] : adams_) adam.moments = state.matrix("adam_" + name);
    for (std::size_t i = 0; i < chains_.size(); ++i) {
      ImageChain& chain = chains_[i];
      const std::string name = fmt::format("chain{}_", i);
      chain.item = state.attributes.integer(name + "item");
      chain.steps = static_cast<int>(state.attributes.integer(name + "steps"));
      const int pixels = chain.torus.height * chain.torus.width;
      chain.position = state.matrix(name + "position", p_.crop.channels, pixels);
      chain.velocity = state.matrix(name + "velocity", p_.crop.channels, pixels);
    }
  }

 private:
  /// Small filters, so that the model starts as the Gaussian with the data's spectrum.
  void initialise(const Settings& settings) {
    const int means = static_cast<int>(settings.integer("model.mean_units"));
    const int factors = static_cast<int>(settings.integer("model.size"));
    const int taps = p_.window().size();
    const float deviation = kFirstFilterNorm / std::sqrt(static_cast<float>(taps));
    p_.filters = product(
        Random(seed_, "field filters").normal_matrix(means + factors, taps, deviation), whitening_);
    p_.pools = Matrix((factors + 1) / 2, factors);
    for (int factor = 0; factor < factors; ++factor) p_.pools(factor / 2, factor) = kPoolWeight;
    p_.mean_bias.assign(means, kFirstMeanBias);
    const float on = 1 / (1 + std::exp(-kFirstMeanBias));
    p_.slope.assign(means, on);
    p_.curvature.assign(means, on * (1 - on));
    p_.covariance_bias.assign(p_.pools.rows(), kFirstCovarianceBias);
    p_.pixel_bias.assign(p_.crop.channels, 0);

    p_.reach = std::min(kReach, (std::min(p_.crop.height, p_.crop.width) - 1) / 2);
    p_.cepstrum = Matrix(p_.crop.channels, (2 * p_.reach + 1) * (2 * p_.reach + 1));
    for (int c = 0; c < p_.crop.channels; ++c) {
      Matrix log_power = power_[c];
      log_magnitudes(log_power.values());
      add_scaled(p_.cepstrum.row(c), smoothed_lags(log_power, p_.reach), -1);
    }
  }

  /// Chain `index` of a cohort that starts at `iteration`. The first cohorts count as starting just
  /// before iteration 0.
  ImageChain born(std::int64_t iteration, int index) const {
    const auto longer = [](int side) {
      return static_cast<int>(std::lround(kChainOverCrop * side));
    };
    const PatchShape shown{longer(p_.crop.height), longer(p_.crop.width), p_.crop.channels};
    const PatchShape torus =
        torus_around(shown, regular_ ? static_cast<int>(kMarginOverFilter * p_.side) : 0);
    return new_chain(p_, regular_ ? shown : torus, torus, seed_, iteration * cohort_size_ + index);
  }

  void measure(const ImageChain& chain, Random random, Contribution& part) const {
    for (int i = 0; i < kCropsForEachChain; ++i) {
      part.data.add(p_, Planes::of_crop(data_->row(random.below(data_->rows())), p_.crop));
    }
    const Image picture = chain.picture();
    const Planes planes = Planes::of_crop(picture.pixels, picture.shape());
    part.model.add(p_, chain.seamless ? Planes::of_chain(chain, p_.side) : planes);
    part.mean = row_means(planes.values.block(0, 0, picture.channels, planes.extent.area()));
    // Through the same taper as the data's, so that both spectra leak alike.
    const Extent crop{p_.crop.height, p_.crop.width};
    const int top = random.below(picture.height - crop.rows + 1);
    const int left = random.below(picture.width - crop.columns + 1);
    Matrix plane(crop.rows, crop.columns);
    for (int c = 0; c < p_.crop.channels; ++c) {
      for (int y = 0; y < crop.rows; ++y) {
        for (int x = 0; x < crop.columns; ++x) plane(y, x) = picture.at(top + y, left + x, c);
      }
      part.power.push_back(periodogram(plane, crop));
    }
  }

  void learn_units(const std::vector<Contribution>& parts, float rate) {
    Statistics data(p_);
    Statistics gradient(p_);
    const float weight = 1.0F / static_cast<float>(cohort_size_);
    for (const Contribution& part : parts) {
      data.add_means(part.data, weight);
      gradient.add_means(part.data, weight);
      gradient.add_means(part.model, -weight);
    }
    const auto ascend = [&](const char* name, std::span<float> values, std::span<float> slope,
                            float size) {
      adams_.at(name).to_step(slope, rate * size, kMomentum);
      add_scaled(values, slope);
    };
    ascend("bm", p_.mean_bias, gradient.mean_units, kBiasRate);
    ascend("bc", p_.covariance_bias, gradient.covariance_units, kBiasRate);
    if (options_.learns_p) {
      ascend("P", p_.pools.values(), gradient.pools.values(), kPoolRate);
      normalise_pools();
    } else {
      p_.pools = average_.pools;
    }

    Matrix change = product(gradient.filters, whitening_);
    adams_.at("filters").to_step(change.values(),
                                 rate * kFilterRate / std::sqrt(static_cast<float>(change.cols())),
                                 kMomentum);
    change = product(change, whitening_);
    for (int filter = 0; filter < change.rows(); ++filter) {
      if (filter < p_.mean_units() ? options_.learns_w : options_.learns_c) {
        add_scaled(p_.filters.row(filter), change.row(filter));
        scale(p_.filters.row(filter), std::min(1.0, kLongestFilter / norm(p_.filters.row(filter))));
      } else {
        std::ranges::copy(average_.filters.row(filter), p_.filters.row(filter).begin());
      }
    }
    const float follow = std::min(1.0F, kTrendRate * rate);
    add_scaled(p_.slope, data.mean_units, follow, 1 - follow);
    add_scaled(p_.curvature, data.variances, follow * (regular_ ? 1 : kCurvatureRemoved),
               1 - follow);
    // Rounding can take a saturated unit's variance below zero.
    for (float& value : p_.curvature) value = std::max(value, 0.0F);
  }

  void normalise_pools() {
    for (float& value : p_.pools.values()) value = std::max(value, 0.0F);
    std::vector<float> factors = row_means(p_.pools.transposed());
    for (float& factor : factors) factor = factor > 0 ? kPoolWeight / factor / p_.pools.rows() : 0;
    scale_columns(p_.pools, factors);
  }

  /// Natural gradient steps: log A rises by the relative excess of the chains' power.
  void learn_gaussian(const std::vector<Contribution>& parts, float rate) {
    const float weight = 1.0F / static_cast<float>(cohort_size_);
    for (int c = 0; c < p_.crop.channels; ++c) {
      Matrix excess(p_.crop.height, p_.crop.width);
      float mean = 0;
      for (const Contribution& part : parts) {
        add_scaled(excess.values(), part.power[c].values(), weight);
        mean += weight * part.mean[c];
      }
      std::ranges::transform(
          excess.values(), power_[c].values(), excess.data(),
          [](float own, float wanted) { return std::min(own / wanted - 1, kMostExcessPower); });
      const std::span<float> cepstrum = p_.cepstrum.row(c);
      add_scaled(cepstrum, smoothed_lags(excess, p_.reach), rate * kSpectrumRate);
      const float stiffness = std::exp(std::accumulate(cepstrum.begin(), cepstrum.end(), 0.0F));
      p_.pixel_bias[c] -= rate * kMeanRate * stiffness * mean;
    }
  }

  std::shared_ptr<const Matrix> data_;
  std::uint64_t seed_;
  LiveOptions options_;
  int cohort_size_;
  SampleDistance distance_;
  std::vector<Matrix> power_;  ///< The data's spectrum for each channel, at the crops' size.
  Matrix whitening_;
  bool regular_ = false;

  Parameters p_;
  Parameters average_;  ///< What is frozen holds at its value here, which the user has seen.
  std::map<std::string, Adam> adams_{{"filters", {}}, {"P", {}}, {"bm", {}}, {"bc", {}}};
  std::vector<ImageChain> chains_;
};

}  // namespace

std::unique_ptr<Learner> start_learner(const LearnerStart& start) {
  const PatchShape crop = checked_crop(start);
  const Matrix some = start.data->evenly_spaced(kSummarisedCrops);
  return std::make_unique<FieldLearner>(start, crop, some, planes_of(some, crop));
}

}  // namespace patchscope::field
