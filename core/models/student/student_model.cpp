#include "core/models/student/student_model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/linalg.h"
#include "core/numeric/random.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// W⁻¹, or (WᵀW)⁻¹ if W is not square.
Inverse invert_filters(const Matrix& w) {
  std::optional<Inverse> inverse = invert(w.rows() == w.cols() ? w : product(transpose(w), w));
  if (!inverse) throw InputError("The filters W do not span the space, so there is no density.");
  return std::move(*inverse);
}

double total_of(std::span<const float> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

ModelPtr StudentModel::load(const Record& record) {
  const Matrix& w = record.matrix("W");
  if (w.empty() || w.cols() < w.rows()) {
    throw InputError(fmt::format(
        "W has the shape ({}, {}), but needs a column for each filter, and as many as it has rows "
        "or more.",
        w.rows(), w.cols()));
  }
  const std::vector<float>& alpha = record.vector("alpha", w.cols());
  if (w.rows() == w.cols() && std::ranges::min(alpha) <= 0.5F) {
    throw InputError("A complete product of t has a density only if every alpha is above 0.5.");
  }
  if (std::ranges::min(alpha) < 0 || 2 * total_of(alpha) <= w.rows()) {
    throw InputError("alpha must not be negative, and must add up to over half of the dimension.");
  }
  const Matrix filters = w.transposed();
  invert_filters(filters);
  return std::make_shared<StudentModel>(Parameters{filters, Matrix(w.cols(), 1, alpha)});
}

Record StudentModel::record() const {
  return {.matrices = {{"W", filters().transposed()}},
          .vectors = {{"alpha", std::vector<float>(alpha().begin(), alpha().end())}}};
}

std::unique_ptr<FreeEnergy> StudentModel::free_energy() const {
  return std::make_unique<StudentEnergy>(parameters());
}

std::optional<double> StudentModel::exact_log_normaliser() const {
  if (!complete()) return std::nullopt;
  double total = -invert_filters(filters()).log_determinant;
  for (const double a : alpha()) {
    total += std::log(std::numbers::pi) / 2 + std::lgamma(a - 0.5) - std::lgamma(a);
  }
  return total;
}

Summary StudentModel::summary() const {
  return {"Product of Student's t", "p(x) ∝ Πⱼ (1 + (wⱼ·x)²)^−αⱼ",
          "Welling, Hinton and Osindero 2003", filters().rows()};
}

std::vector<FilterBank> StudentModel::banks() const {
  return {{"w", "W", "Filters", BankRole::filter, filters()}};
}

std::optional<PriorCurve> StudentModel::prior_curve() const {
  const double length = total_of(row_norms(filters())) / filters().rows();
  const double exponent = total_of(alpha()) / filters().rows();
  return expert_curve(
      [&](double response) { return exponent * std::log1p(std::pow(length * response, 2)); });
}

Matrix StudentModel::sample(int count, std::uint64_t seed, const Progress& progress) const {
  if (!complete()) return UndirectedModel::sample(count, seed, progress);
  Matrix responses = Random(seed, "student sample").normal_matrix(count, dimension());
  for (int n = 0; n < count; ++n) {
    progress.check();
    Random random(seed, "student precision", 0, n);
    for (int j = 0; j < dimension(); ++j) {
      responses(n, j) /= std::sqrt(std::max(2 * random.gamma(alpha()[j] - 0.5F), 1e-30F));
    }
  }
  return decode(responses, {});
}

std::vector<LatentBlock> StudentModel::latents() const {
  return {{"y", "The filters' responses", 0, filters().rows(), -10, 10}};
}

Matrix StudentModel::encode(const Matrix& data, Encoding /*encoding*/,
                            const Progress& /*progress*/) const {
  return product(data, transpose(filters()));
}

Matrix StudentModel::decode(const Matrix& codes, const Matrix& /*data*/) const {
  const Matrix inverse = invert_filters(filters()).matrix;
  return product(complete() ? codes : product(codes, filters()), transpose(inverse));
}

}  // namespace patchscope
