#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/models/bilinear/priors/gaussian_mixture.h"
#include "core/models/bilinear/priors/log_covariance.h"
#include "core/models/bilinear/priors/prior_parts.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/linalg.h"
#include "core/numeric/vector_math.h"

// The leading principal components of u = log d say what kind of patch it is: its contrast, its
// spectrum, and where its edges lie. Their density is far from normal, so this prior learns it.
// With orthonormal axes V, t = V u and S = ΩΩᵀ,
//
//     p(u) = N(u; 0, S) q(t) / N(t; 0, V S Vᵀ),
//
// where q is a mixture of Gaussians.

namespace patchscope::bilinear {
namespace {

constexpr int kMixtureAxes = 16;
constexpr int kMixtureComponents = 24;
/// A particle stays near its component from one step to the next. Full M-steps, as the paper's
/// learner takes, would let each component fit the noise of its own particles.
constexpr float kFastestMixtureUpdate = 0.1F;

Inverse of_regular_axes(std::optional<Inverse> inverse) {
  if (!inverse) throw Diverged("The axes of the mixture became linearly dependent.");
  return std::move(*inverse);
}

Matrix orthonormal_rows(const Matrix& m) {
  return product(of_regular_axes(inverse_cholesky(product(m, transpose(m)))).matrix, m);
}

/// V S Vᵀ
Matrix covariance_along(const Matrix& axes, const Matrix& omega) {
  const Matrix factor = product(axes, omega);
  return product(factor, transpose(factor));
}

/// (V S Vᵀ)⁻¹ V S: the regression of u on t, transposed.
Matrix regression_on(const Matrix& axes, const Matrix& omega) {
  return product(of_regular_axes(invert_positive(covariance_along(axes, omega))).matrix,
                 product(product(axes, omega), transpose(omega)));
}

/// Adds −log q(t) + log N(t; 0, V S Vᵀ) to the correlated prior's energy.
class MixtureCoordinates final : public CorrelatedCoordinates {
 public:
  MixtureCoordinates(const Matrix& omega, Matrix axes, GaussianMixture mixture,
                     const std::vector<float>& information)
      : CorrelatedCoordinates(omega, information),
        axes_(std::move(axes)),
        axes_in_w_(product(gradient_map(), transpose(axes_))),
        normal_(of_regular_axes(invert_positive(covariance_along(axes_, omega)))),
        mixture_(std::move(mixture)) {}

  void pull_back(const ScaleValues& at, float* by_d, float* by_w, Lanes* energy) const override {
    Tile t = make_tile(axes_.rows());
    multiply_tile(axes_, at.u, t.data());
    Tile normal_pull = make_tile(axes_.rows());
    multiply_tile(normal_.matrix, t.data(), normal_pull.data());
    auto [surprise, by_t] = mixture_.energy(t);
    add_scaled(by_t.values(), normal_pull.values(), -1);
    CorrelatedCoordinates::pull_back(at, by_d, by_w, energy);
    multiply_add_tile(axes_in_w_, by_t.data(), by_w);
    if (!energy) return;
    add_scaled(*energy, surprise);
    add_lane_dots(t.data(), normal_pull.data(), t.rows(), -0.5F, *energy);
  }

  std::optional<double> log_normaliser() const override {
    return CorrelatedCoordinates::log_normaliser().value_or(0) - normal_.log_determinant / 2;
  }

 private:
  Matrix axes_;
  Matrix axes_in_w_;
  Inverse normal_;
  GaussianMixture mixture_;
};

class MixtureLognormal final : public Prior {
 public:
  static constexpr const char* kName = "mixture-lognormal";

  MixtureLognormal(LogCovariance covariance, Matrix axes, GaussianMixture mixture)
      : covariance_(std::move(covariance)), axes_(std::move(axes)), mixture_(std::move(mixture)) {}

  std::string name() const override { return kName; }
  std::string title() const override { return "a mixture of log-normal d"; }
  PriorTraits traits() const override { return {.logarithmic = true, .models_contrast = true}; }

  void store(Record& record) const override {
    record.matrices["Omega"] = covariance_.omega;
    record.matrices["axes"] = axes_;
    record.matrices["mixture"] = mixture_.components();
  }

  Matrix draw(int size, int count, Random& random) const override {
    // Moving a Gaussian draw along its regression on t conditions it on a new t.
    Matrix d = product(covariance_.omega, random.normal_matrix(size, count));
    Matrix miss = mixture_.draw(count, random);
    multiply(axes_, d, miss, -1, 1);
    multiply(transpose(regression_on(axes_, covariance_.omega)), miss, d, 1, 1);
    exponentiate(d.values());
    return d;
  }

  /// Given a component, each log d is normal.
  PriorCurve curve() const override {
    const Matrix regression = regression_on(axes_, covariance_.omega);
    Matrix rest = covariance_.omega;
    multiply(transpose(regression), product(axes_, covariance_.omega), rest, -1, 1);
    const std::vector<float> own = row_norms(rest);
    std::vector<Matrix> means;
    std::vector<std::vector<float>> shared;
    for (int c = 0; c < mixture_.count(); ++c) {
      means.push_back(product(mixture_.mean(c), regression));
      shared.push_back(row_norms(product(transpose(regression), mixture_.root(c))));
    }
    const double reach = std::max(4.F, 3.5F * std::ranges::max(row_norms(covariance_.omega)));
    return tabulate("log d", -reach, reach, [&](double u) {
      double sum = 0;
      for (int c = 0; c < mixture_.count(); ++c) {
        for (int k = 0; k < axes_.cols(); ++k) {
          sum += mixture_.weight(c) *
                 normal_density(u, means[c](0, k), std::hypot(own[k], shared[c][k]));
        }
      }
      return sum / axes_.cols();
    });
  }

  std::unique_ptr<ScaleCoordinates> coordinates(std::vector<float> information) const override {
    return std::make_unique<MixtureCoordinates>(covariance_.omega, axes_, mixture_, information);
  }

  std::vector<float> log_scale_errors(const Matrix& d) const override {
    return row_means(plotted_values(d));
  }

  float learning_rate() const override { return covariance_.learning_rate; }

  PriorPtr updated(const Matrix& d, float fraction) const override {
    const Matrix u = plotted_values(d);
    LogCovariance covariance = covariance_.updated(u, fraction);
    // Subspace iteration that does not turn the axes within their span, so the mixture can follow.
    Matrix axes = regression_on(axes_, covariance.omega);
    add_scaled(axes.values(), axes_.values(), 1 - fraction, fraction);
    axes = orthonormal_rows(axes);
    GaussianMixture mixture =
        mixture_.updated(product(axes, u), std::min(fraction, kFastestMixtureUpdate));
    return std::make_shared<MixtureLognormal>(std::move(covariance), std::move(axes),
                                              std::move(mixture));
  }

  std::optional<Matrix> omega() const override { return covariance_.omega; }

 private:
  LogCovariance covariance_;
  Matrix axes_;  // V
  GaussianMixture mixture_;
};

PriorPtr read_mixture_lognormal(LogCovariance covariance, const Record& record) {
  const Matrix& axes = record.matrix("axes", Record::kAny, covariance.omega.rows());
  if (axes.empty() || !invert_positive(covariance_along(axes, covariance.omega))) {
    throw InputError("The model's axes should be linearly independent rows.");
  }
  return std::make_shared<MixtureLognormal>(
      std::move(covariance), axes, GaussianMixture::load(record.matrix("mixture"), axes.rows()));
}

PriorPtr start_mixture_lognormal(const Settings& settings, const PriorStart& start) {
  // The mixture would undo a held spread.
  LogCovariance covariance =
      LogCovariance::start(Settings(settings).set("model.hold_spread", false), start);
  if (start.learned.matrices.contains("mixture")) {
    return read_mixture_lognormal(std::move(covariance), start.learned);
  }
  const Matrix& omega = covariance.omega;
  Matrix axes = symmetric_eigensystem(product(omega, transpose(omega)))
                    .vectors.row_range(0, std::min(kMixtureAxes, start.size));
  GaussianMixture mixture =
      GaussianMixture::near_normal(kMixtureComponents, covariance_along(axes, omega));
  return std::make_shared<MixtureLognormal>(std::move(covariance), std::move(axes),
                                            std::move(mixture));
}

}  // namespace

PriorType mixture_lognormal_type() {
  std::vector<Setting> settings = LogCovariance::settings();
  std::erase_if(settings, [](const Setting& setting) { return setting.section == Section::prior; });
  return {.name = MixtureLognormal::kName,
          .settings = std::move(settings),
          .arrays = {"Omega", "axes", "mixture"},
          .load =
              [](const Record& record, int size) {
                return read_mixture_lognormal(LogCovariance::load(record, size), record);
              },
          .start = start_mixture_lognormal};
}

}  // namespace patchscope::bilinear
