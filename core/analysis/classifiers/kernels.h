#pragma once

#include <vector>

#include "core/base/progress.h"
#include "core/numeric/matrix.h"

namespace patchscope {

/// A kernel between rows of features. Any thread may use one.
class Kernel {
 public:
  virtual ~Kernel() = default;

  /// k(aᵢ, bⱼ), (rows of a, rows of b).
  virtual Matrix gram(const Matrix& a, const Matrix& b) const = 0;
  /// Σⱼ weightⱼ k(xᵢ, vectorⱼ) for each row of x. By default, through gram().
  virtual std::vector<float> expand(const Matrix& x, const Matrix& vectors,
                                    std::span<const float> weights, const Progress& progress) const;
};

/// exp(−γ‖a − b‖²)
class RbfKernel : public Kernel {
 public:
  explicit RbfKernel(double gamma) : gamma_(gamma) {}
  Matrix gram(const Matrix& a, const Matrix& b) const override;

 private:
  float gamma_;
};

/// Σ_f min(a_f, b_f) / √F. Features may be negative: shifting one adds a constant to the kernel,
/// which an SVM with a bias ignores.
class IntersectionKernel : public Kernel {
 public:
  Matrix gram(const Matrix& a, const Matrix& b) const override;
  /// The sum is piecewise linear in each feature, so a search among the sorted vectors gives it
  /// exactly, in time that grows with the log of their number (Maji, Berg and Malik 2008).
  std::vector<float> expand(const Matrix& x, const Matrix& vectors, std::span<const float> weights,
                            const Progress& progress) const override;
};

}  // namespace patchscope
