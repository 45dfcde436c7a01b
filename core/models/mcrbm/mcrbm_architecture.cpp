#include "core/models/mcrbm/mcrbm_architecture.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/base/error.h"
#include "core/models/mcrbm/topography.h"
#include "core/models/undirected/learned_contrast.h"
#include "core/models/undirected/learning_options.h"
#include "core/models/undirected/tile_math.h"
#include "core/models/undirected/undirected_learner.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Longer filters improve the fit only on exactly flat patches, and force HMC to take short steps.
constexpr float kLongestFilter = 50;
constexpr double kInitialLength = 3;           ///< Of C's filters. The paper's is 1.
constexpr double kLogLengthDeviation = 0.4;    ///< Of C's initial filters.
constexpr float kMeanFilterDeviation = 0.05F;  ///< Of W's initial entries.
constexpr double kPaperLengthRate = 0.05;      ///< Of the running mean of the filters' length.
// With a learned contrast, and for data of unit variance. A small ε lets one set of filters serve
// every contrast. Longer mean filters would switch on for almost no patch.
constexpr float kRelativeEpsilon = 0.03F;
constexpr float kLongestMeanFilter = 1.3F;
constexpr float kSmallestSigma = 0.01F;
constexpr float kLargestSigma = 100;

double mean_length(const Matrix& filters) {
  const std::vector<float> lengths = row_norms(filters);
  return std::accumulate(lengths.begin(), lengths.end(), 0.0) / lengths.size();
}

void set_lengths(Matrix& filters, double length) {
  for (int i = 0; i < filters.rows(); ++i) {
    scale(filters.row(i), length / std::max(norm(filters.row(i)), 1e-20));
  }
}

/// A filter much shorter than the rest adds only to the Gaussian part of the energy, where any
/// rotation of such filters fits as well. So it would stay noise.
void lengthen_short_filters(Matrix& filters) {
  constexpr double kLeastRelativeLength = 0.7;  // To the geometric mean.
  std::vector<float> lengths = row_norms(filters);
  clip_below(lengths, 1e-20F);
  double mean_log = 0;
  for (const float length : lengths) mean_log += std::log(length) / lengths.size();
  const double least = kLeastRelativeLength * std::exp(mean_log);
  for (int i = 0; i < filters.rows(); ++i) {
    if (lengths[i] < least) scale(filters.row(i), least / lengths[i]);
  }
}

class McrbmArchitecture final : public Architecture {
 public:
  McrbmArchitecture(const RbmVariant& variant, const Settings& settings, const Matrix& data)
      : variant_(variant),
        settings_(settings),
        paper_(follows_paper(settings)),
        data_scale_(norm(data.values()) / std::sqrt(data.size())) {
    if (!variant.has_covariance_units) return;
    if (learns_contrast(settings)) {
      contrast_ = LearnedContrast::fit(data);
      epsilon_ = kRelativeEpsilon * data_scale_ * data_scale_;
    }
    equal_lengths_ = paper_ || settings.flag("train.equal_lengths");
    masked_ = settings.flag("model.mask");
    const int factors = settings.integer("model.size");
    if (settings.text("model.pooling") == "identity") {
      const int units = settings.integer("model.covariance_units");
      initial_pools_ = identity_pools(factors, units > 0 ? units : factors);
      return;
    }
    sheet_columns_ = settings.integer("model.sheet_columns");
    if (sheet_columns_ == 0) sheet_columns_ = squarest_sheet(factors);
    if (factors % sheet_columns_ != 0) {
      throw InputError(fmt::format("model.sheet_columns ({}) must divide model.size ({}).",
                                   sheet_columns_, factors));
    }
    const int window = settings.integer("model.window");
    const int stride = settings.integer("model.stride");
    if (stride > window) {
      throw InputError(fmt::format(
          "model.stride ({}) must not exceed model.window ({}), or some filters are in no pool.",
          stride, window));
    }
    initial_pools_ = topographic_pools(factors / sheet_columns_, sheet_columns_, window, stride);
  }

  /// Takes the mask of P from `model`, unless the settings describe the same topography.
  void adopt(const UndirectedModel& model) {
    const Matrix& pools = model.parameters()[Mcrbm::kP];
    const int columns = model.banks().front().sheet_columns;
    if (pools.rows() != initial_pools_.rows() || pools.cols() != initial_pools_.cols() ||
        columns != sheet_columns_) {
      initial_pools_ = pools;
    }
    sheet_columns_ = columns;
  }

  std::vector<ArrayRule> rules() const override {
    // Adam's rates are tuned for each of the two energies. With a learned contrast, faster biases
    // chase the chains and leave too few oriented samples, and a faster P makes copies of pools.
    const auto rate = [this](float learned, float gaussian) {
      return contrast_ ? learned : gaussian;
    };
    return {{"C", "c", 0.04F, 0.15F, Coordinates::filters, /*late=*/false, /*decays=*/true},
            {"P", "p", rate(0.003F, 0.002F), 0.0015F, Coordinates::pools, true, true},
            {"W", "w", rate(0.006F, 0.003F), 0.015F, Coordinates::plain, false, true},
            // At first these biases must be fast, or the filters grow to do their work, and
            // leave modes so narrow that the chains stick.
            {"bc", "biases", rate(0.01F, 0.1F), 0.0015F, Coordinates::plain, false, false,
             /*early_gain=*/rate(10, 1)},
            {"bm", "biases", rate(0.004F, 0.01F), 0.0075F},
            {"bv", "biases", rate(0.0003F, 0.003F), 0.0015F},
            {"sigma", "sigma", rate(0, 0.003F), 0.0015F, Coordinates::positive}};
  }

  Parameters initial(int dimension, std::uint64_t seed) const override {
    Random random(seed, "mcrbm start");
    Parameters arrays(Mcrbm::kArrays);
    arrays[Mcrbm::kC] = random.normal_matrix(initial_pools_.cols(), dimension);
    set_lengths(arrays[Mcrbm::kC], paper_ ? 1 : kInitialLength);
    if (!equal_lengths_) {
      // Short filters model high contrasts and long ones low contrasts, so start with a range.
      std::vector<float> factors(initial_pools_.cols());
      std::ranges::generate(factors,
                            [&] { return std::exp(kLogLengthDeviation * random.normal()); });
      scale_rows(arrays[Mcrbm::kC], factors);
    }
    arrays[Mcrbm::kP] = initial_pools_;
    arrays[Mcrbm::kW] = Matrix(0, dimension);
    if (variant_.has_covariance_units) {
      arrays[Mcrbm::kBc] =
          Matrix(1, initial_pools_.rows(), settings_.number("model.covariance_bias"));
    }
    if (variant_.has_mean_units) {
      const int units =
          settings_.integer(variant_.has_covariance_units ? "model.mean_units" : "model.size");
      arrays[Mcrbm::kW] = random.normal_matrix(units, dimension, kMeanFilterDeviation);
      arrays[Mcrbm::kBm] = Matrix(1, units, settings_.number("model.mean_bias"));
    }
    arrays[Mcrbm::kBv] = Matrix(1, dimension);
    const double unit = !paper_ && settings_.flag("train.learn_sigma") ? data_scale_ : 1;
    arrays[Mcrbm::kSigma] = Matrix(1, 1, settings_.number("model.sigma") * unit);
    for (int a = 0; contrast_ && a < Mcrbm::kArrays; ++a) separate_colour(a, arrays[a]);
    return arrays;
  }

  std::shared_ptr<const UndirectedModel> model(Parameters parameters) const override {
    return std::make_shared<McrbmModel>(variant_, std::move(parameters), sheet_columns_, contrast_,
                                        epsilon_);
  }

  void constrain(int index, const Matrix& before, Matrix& array) const override {
    if (contrast_ && index == Mcrbm::kW) limit_lengths(array, kLongestMeanFilter / data_scale_);
    if (contrast_) separate_colour(index, array);
    if (index == Mcrbm::kC && equal_lengths_) {
      // Every filter in `before` has the length of the running mean ν, so ν needs no state.
      const double rate = paper_ ? kPaperLengthRate : 1;
      set_lengths(array, std::lerp(mean_length(before), mean_length(array), rate));
    } else if (index == Mcrbm::kC) {
      limit_lengths(array, kLongestFilter);
      if (contrast_) lengthen_short_filters(array);
    } else if (index == Mcrbm::kP) {
      if (masked_) {
        std::ranges::transform(array.values(), initial_pools_.values(), array.data(),
                               [](float value, float first) { return first > 0 ? value : 0; });
      }
      normalise_pools(array, initial_pools_);
    } else if (index == Mcrbm::kSigma) {
      array(0, 0) = std::clamp(array(0, 0), kSmallestSigma * std::min(data_scale_, 1.F),
                               kLargestSigma * std::max(data_scale_, 1.F));
    }
  }

  void steer(const Settings& before, const Settings& after, Parameters& parameters) const override {
    const auto shift = [&](Mcrbm::Array which, std::string_view key) {
      for (float& bias : parameters[which].values()) bias += after.number(key) - before.number(key);
    };
    shift(Mcrbm::kBc, "model.covariance_bias");
    shift(Mcrbm::kBm, "model.mean_bias");
    if (!contrast_ && after.at("model.sigma") != before.at("model.sigma")) {
      parameters[Mcrbm::kSigma].fill(after.number("model.sigma"));
    }
  }

  std::vector<Measure> measures(const Parameters& parameters) const override {
    if (contrast_) return {};
    return {{"sigma", "σ", parameters[Mcrbm::kSigma](0, 0)}};
  }

 private:
  /// The filters see only a patch's pattern, except that the first mean filters are the colour axes
  /// themselves. Those units add only a constant to F, and carry the colour into the features.
  void separate_colour(int index, Matrix& array) const {
    const Matrix& axes = contrast_->axes();
    if (axes.empty() || array.empty()) return;
    if (index == Mcrbm::kC || index == Mcrbm::kW || index == Mcrbm::kBv) {
      array = contrast_->patterns(std::move(array));
    }
    if (index == Mcrbm::kW) {
      array.set_block(0, 0, axes.row_range(0, std::min(axes.rows(), array.rows())));
    } else if (index == Mcrbm::kBm) {
      std::fill_n(array.data(), std::min(axes.rows(), array.cols()), 0);
    }
  }

  RbmVariant variant_;
  Settings settings_;
  bool paper_;
  float data_scale_;  ///< The root mean square of the training patches.
  std::optional<LearnedContrast> contrast_;
  float epsilon_ = kPaperEpsilon;
  bool equal_lengths_ = false;
  bool masked_ = false;
  Matrix initial_pools_;
  int sheet_columns_ = 0;
};

}  // namespace

bool learns_contrast(const Settings& settings) {
  return settings.contains("model.contrast") && settings.text("model.contrast") == "learned" &&
         !follows_paper(settings);
}

std::unique_ptr<Learner> start_mcrbm_learner(const RbmVariant& variant, const LearnerStart& start) {
  auto architecture = std::make_unique<McrbmArchitecture>(variant, start.settings, *start.data);
  if (start.model) architecture->adopt(dynamic_cast<const UndirectedModel&>(*start.model));
  return start_undirected_learner(std::move(architecture), start);
}

}  // namespace patchscope
