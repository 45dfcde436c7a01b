#include "core/models/bilinear/inference/given_scales.h"

#include <cmath>

#include "core/numeric/linalg.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

// With B = Φ G ΘΘᵀ, Σ is B G Φᵀ + σ²I, and the gradient is the diagonal of Φᵀ (Σ⁻¹ − ααᵀ) B, where
// α = Σ⁻¹x.

namespace patchscope::bilinear {
namespace {

/// Plain loops, which at these sizes are faster than a library's calls.
class ExactGivenScales final : public GivenScales {
 public:
  ExactGivenScales(const Matrix& phi, const Matrix& theta, float sigma)
      : inputs_(phi.rows()),
        features_(phi.cols()),
        variance_(1.0 * sigma * sigma),
        phi_(phi.values().begin(), phi.values().end()),
        coupling_(features_ * features_),
        scaled_(phi_.size()),
        coupled_(phi_.size()),
        factor_(inputs_ * inputs_),
        solved_(inputs_ * width()) {
    const std::vector<double> rows(theta.values().begin(), theta.values().end());
    for (int m = 0; m < features_; ++m) {
      for (int n = 0; n < features_; ++n) {
        coupling_[m * features_ + n] =
            inner(&rows[m * theta.cols()], &rows[n * theta.cols()], theta.cols());
      }
    }
  }

  double energy(std::span<const float> x, std::span<const float> g,
                std::span<float> by_g) override {
    for (int l = 0; l < inputs_; ++l) {
      double* scaled = &scaled_[l * features_];
      for (int m = 0; m < features_; ++m) scaled[m] = phi_[l * features_ + m] * g[m];
      for (int m = 0; m < features_; ++m) {
        coupled_[l * features_ + m] = inner(scaled, &coupling_[m * features_], features_);
      }
    }
    const double half_log_determinant = factorise();
    solve(x);

    double distance = 0;
    for (int l = 0; l < inputs_; ++l) distance += std::pow(solved_[l * width()], 2);
    for (int m = 0; m < features_; ++m) {
      double trace = 0;
      double through_phi = 0;
      double through_coupled = 0;
      for (int l = 0; l < inputs_; ++l) {
        const double* row = &solved_[l * width()];
        trace += row[1 + m] * row[1 + features_ + m];
        through_phi += row[0] * row[1 + m];
        through_coupled += row[0] * row[1 + features_ + m];
      }
      by_g[m] = trace - through_phi * through_coupled;
    }
    return distance / 2 + half_log_determinant;
  }

 private:
  static double inner(const double* a, const double* b, int size) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < size; ++i) sum += a[i] * b[i];
    return sum;
  }

  int width() const { return 1 + 2 * features_; }

  /// The Cholesky factor R of Σ, with its diagonal inverted. Returns log det R.
  double factorise() {
    double log_determinant = 0;
    for (int i = 0; i < inputs_; ++i) {
      double* row = &factor_[i * inputs_];
      for (int j = 0; j <= i; ++j) {
        const double* earlier = &factor_[j * inputs_];
        const double rest = inner(&coupled_[i * features_], &scaled_[j * features_], features_) -
                            inner(row, earlier, j);
        row[j] = j < i ? rest * earlier[j] : 1 / std::sqrt(rest + variance_);
      }
      log_determinant -= std::log(row[i]);
    }
    return log_determinant;
  }

  /// R⁻¹ [x Φ B]
  void solve(std::span<const float> x) {
    const int count = width();
    for (int i = 0; i < inputs_; ++i) {
      double* row = &solved_[i * count];
      row[0] = x[i];
      std::copy_n(&phi_[i * features_], features_, row + 1);
      std::copy_n(&coupled_[i * features_], features_, row + 1 + features_);
      for (int j = 0; j < i; ++j) {
        const double weight = factor_[i * inputs_ + j];
        const double* earlier = &solved_[j * count];
#pragma omp simd
        for (int k = 0; k < count; ++k) row[k] -= weight * earlier[k];
      }
      for (int k = 0; k < count; ++k) row[k] *= factor_[i * inputs_ + i];
    }
  }

  int inputs_;
  int features_;
  double variance_;
  // Row-major: Φ, ΘΘᵀ, ΦG, B, R and what solve() gives.
  std::vector<double> phi_, coupling_, scaled_, coupled_, factor_, solved_;
};

class TunedGivenScales final : public GivenScales {
 public:
  TunedGivenScales(const Matrix& phi, const Matrix& theta, float sigma)
      : variance_(sigma * sigma),
        basis_(phi.transposed()),
        coupling_(product(theta, transpose(theta))),
        coupled_(basis_),
        weighted_(basis_),
        covariance_(phi.rows(), phi.rows()) {}

  double energy(std::span<const float> x, std::span<const float> g,
                std::span<float> by_g) override {
    const int inputs = basis_.cols();
    scaled_ = basis_;
    scale_rows(scaled_, g);
    multiply(coupling_, scaled_, coupled_);
    multiply(transpose(scaled_), coupled_, covariance_);
    for (int l = 0; l < inputs; ++l) covariance_(l, l) += variance_;
    std::optional<Inverse> inverse = invert_positive(covariance_);
    if (!inverse) return NAN;

    const Matrix alpha = product(Matrix(1, inputs, x), inverse->matrix);
    multiply(transpose(alpha), alpha, inverse->matrix, -1, 1);
    multiply(basis_, inverse->matrix, weighted_);
    for (int m = 0; m < basis_.rows(); ++m) by_g[m] = dot(weighted_.row(m), coupled_.row(m));
    return (dot(alpha.values(), x) + inverse->log_determinant) / 2;
  }

 private:
  float variance_;
  Matrix basis_;     // Φᵀ
  Matrix coupling_;  // ΘΘᵀ
  Matrix scaled_;    // GΦᵀ
  Matrix coupled_;   // Bᵀ
  Matrix weighted_;  // Φᵀ (Σ⁻¹ − ααᵀ)
  Matrix covariance_;
};

}  // namespace

std::unique_ptr<GivenScales> GivenScales::make(const Matrix& phi, const Matrix& theta, float sigma,
                                               Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::exact) return std::make_unique<ExactGivenScales>(phi, theta, sigma);
  return std::make_unique<TunedGivenScales>(phi, theta, sigma);
}

}  // namespace patchscope::bilinear
