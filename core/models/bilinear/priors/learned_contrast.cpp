#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/models/bilinear/priors/log_covariance.h"
#include "core/models/bilinear/priors/prior_parts.h"
#include "core/numeric/lane_math.h"
#include "core/numeric/normal_mixture.h"
#include "core/numeric/vector_math.h"

// A log-normal d gives patches far more contrast than photographs ever have. This prior keeps the
// correlations, and learns the density q of the log contrast s = ½ log mean(d²).
//
// Let v be log d, shifted along (1, …, 1) so that its mean is s. The shift has a Jacobian of 1, and
//
//     p(log d) = N(v; 0, ΩΩᵀ) q(s) / N(s; 0, τ²),
//
// where τ² is the variance of the mean of v under the first factor.

namespace patchscope::bilinear {
namespace {

constexpr int kContrastComponents = 6;
/// One patch fixes s only to about this much, so a narrower component would fit noise.
constexpr float kNarrowestComponent = 0.1F;

/// (1, count)
Matrix column_means(const Matrix& values) {
  return product(Matrix(1, values.rows(), 1.F / values.rows()), values);
}

/// s, as (1, count).
Matrix log_contrasts(Matrix d) {
  multiply_values(d.values(), d.values());
  Matrix s = column_means(d);
  log_magnitudes(s.values());
  scale(s.values(), 0.5F);
  return s;
}

/// Adds `to − from` to every row.
void shift_columns(Matrix& values, const Matrix& from, Matrix to) {
  add_scaled(to.values(), from.values(), -1);
  for (int k = 0; k < values.rows(); ++k) add_scaled(values.row(k), to.values());
}

/// v, as (K, count).
Matrix shifted_logarithms(Matrix d, const Matrix& s) {
  log_magnitudes(d.values());
  shift_columns(d, column_means(d), s);
  return d;
}

/// τ
float deviation_of_mean(const Matrix& omega) { return norm(column_means(omega).values()); }

/// With P = (ΩΩᵀ)⁻¹ and δ = s − mean(u), adds to the correlated prior's energy
///
///     δ 1ᵀP u + ½ δ² 1ᵀP 1 − s² / 2τ² − log q(s).
class ContrastCoordinates final : public CorrelatedCoordinates {
 public:
  ContrastCoordinates(const Matrix& omega, NormalMixture contrast,
                      const std::vector<float>& information)
      : CorrelatedCoordinates(omega, information),
        contrast_(std::move(contrast)),
        summaries_(2, omega.rows(), 1.F / omega.rows()),
        mean_precision_(std::pow(deviation_of_mean(omega), -2)) {
    summaries_.set_block(0, 0, product(Matrix(1, omega.rows(), 1), precision()));
    for (const float value : summaries_.row(0)) total_precision_ += value;
    summaries_in_w_ = product(gradient_map(), transpose(summaries_));
  }

  void pull_back(const ScaleValues& at, float* by_d, float* by_w, Lanes* energy) const override {
    const int size = summaries_.cols();
    std::array<Lanes, 2> summaries;
    multiply_tile(summaries_, at.u, summaries[0].data());
    const auto& [pull, mean] = summaries;
    Lanes power(1e-30F);
    add_lane_dots(at.d, at.d, size, 1.F / size, power);
    Lanes s = power;
    log_magnitudes(s);
    scale(s, 0.5F);
    const auto [surprise, slope] = contrast_.energy(s);

    std::array<Lanes, 2> by_summaries;
    Lanes through_power;
    for (int lane = 0; lane < kLanes; ++lane) {
      const float shift = s[lane] - mean[lane];
      const float by_shift = pull[lane] + shift * total_precision_;
      by_summaries[0][lane] = shift;
      by_summaries[1][lane] = -by_shift;
      const float by_s = by_shift + slope[lane] - mean_precision_ * s[lane];
      through_power[lane] = by_s / (size * power[lane]);
      if (!energy) continue;
      (*energy)[lane] += shift * (pull[lane] + by_shift) / 2 + surprise[lane] -
                         mean_precision_ * s[lane] * s[lane] / 2;
    }
    add_lane_multiples(by_d, through_power, at.d, size, by_d);
    CorrelatedCoordinates::pull_back(at, by_d, by_w, energy);
    multiply_add_tile(summaries_in_w_, by_summaries[0].data(), by_w);
  }

  std::optional<double> log_normaliser() const override {
    return CorrelatedCoordinates::log_normaliser().value_or(0) + std::log(mean_precision_) / 2;
  }

 private:
  NormalMixture contrast_;
  Matrix summaries_;       // (2, K): the rows that give 1ᵀP u and mean(u).
  Matrix summaries_in_w_;  // (K, 2): their gradients in w.
  float total_precision_ = 0;
  float mean_precision_;  // 1 / τ²
};

class LearnedContrast final : public Prior {
 public:
  static constexpr const char* kName = "learned-contrast";

  LearnedContrast(LogCovariance covariance, NormalMixture contrast)
      : covariance_(std::move(covariance)), contrast_(std::move(contrast)) {}

  std::string name() const override { return kName; }
  std::string title() const override { return "correlated d with learned contrast"; }
  PriorTraits traits() const override { return {.logarithmic = true, .models_contrast = true}; }

  void store(Record& record) const override {
    record.matrices["Omega"] = covariance_.omega;
    record.matrices["contrast"] = contrast_.components();
  }

  Matrix draw(int size, int count, Random& random) const override {
    const Matrix& omega = covariance_.omega;
    Matrix d = product(omega, random.normal_matrix(size, count));
    const Matrix s = draw_each(1, count, [&] { return contrast_.draw(random); });
    // Moving a Gaussian draw along its regression on the mean conditions it on that mean.
    Matrix miss = column_means(d);
    add_scaled(miss.values(), s.values(), 1, -1);
    multiply(product(omega, transpose(column_means(omega))), miss, d,
             std::pow(deviation_of_mean(omega), -2), 1);
    shift_columns(d, s, Matrix(1, count));
    exponentiate(d.values());
    Matrix factors = log_contrasts(d);
    add_scaled(factors.values(), s.values(), 1, -1);
    exponentiate(factors.values());
    scale_columns(d, factors.values());
    return d;
  }

  PriorCurve curve() const override {
    const double reach = std::max(3.F, 3.5F * contrast_.root_mean_square());
    return tabulate("log contrast", -reach, reach, [&](double s) { return contrast_.density(s); });
  }

  Matrix plotted_values(Matrix d) const override { return log_contrasts(std::move(d)); }

  std::unique_ptr<ScaleCoordinates> coordinates(std::vector<float> information) const override {
    return std::make_unique<ContrastCoordinates>(covariance_.omega, contrast_, information);
  }

  std::vector<float> log_scale_errors(const Matrix& d) const override {
    return row_means(shifted_logarithms(d, log_contrasts(d)));
  }

  float learning_rate() const override { return covariance_.learning_rate; }

  PriorPtr updated(const Matrix& d, float fraction) const override {
    const Matrix s = log_contrasts(d);
    return std::make_shared<LearnedContrast>(
        covariance_.updated(shifted_logarithms(d, s), fraction),
        contrast_.updated(s.values(), fraction, kNarrowestComponent));
  }

  std::optional<Matrix> omega() const override { return covariance_.omega; }

 private:
  LogCovariance covariance_;
  NormalMixture contrast_;
};

NormalMixture read_contrast(const Record& record) {
  const Matrix& components = record.matrix("contrast", Record::kAny, 3);
  if (NormalMixture::is_valid(components)) return NormalMixture(components);
  throw InputError(
      "Each row of the model's contrast should hold a weight, a mean and a deviation. The weights "
      "and deviations should be above 0, and the weights should sum to 1.");
}

PriorPtr start_learned_contrast(const Settings& settings, const PriorStart& start) {
  LogCovariance covariance = LogCovariance::start(settings, start, /*about_mean=*/true);
  const float deviation = std::max(deviation_of_mean(covariance.omega), 2 * kNarrowestComponent);
  return std::make_shared<LearnedContrast>(
      std::move(covariance), start.learned.matrices.contains("contrast")
                                 ? read_contrast(start.learned)
                                 : NormalMixture::near_normal(kContrastComponents, deviation));
}

}  // namespace

PriorType learned_contrast_type() {
  return {.name = LearnedContrast::kName,
          .settings = LogCovariance::settings(),
          .arrays = {"Omega", "contrast"},
          .load = [](const Record& record, int size) -> PriorPtr {
            return std::make_shared<LearnedContrast>(LogCovariance::load(record, size),
                                                     read_contrast(record));
          },
          .start = start_learned_contrast};
}

}  // namespace patchscope::bilinear
