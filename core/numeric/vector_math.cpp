#include "core/numeric/vector_math.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numeric/vector_math.cpp"
#include <hwy/foreach_target.h>

#include "core/numeric/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchscope::HWY_NAMESPACE {

void add_scaled_kernel(std::span<float> y, std::span<const float> x, float scale, float keep) {
  for (std::size_t i = 0; i < y.size(); i += kWidth) {
    store_at(hn::MulAdd(splat(scale), load_at(x, i), splat(keep) * load_at(y, i)), y, i);
  }
}

void scale_kernel(std::span<float> values, float factor) {
  for (std::size_t i = 0; i < values.size(); i += kWidth) {
    store_at(splat(factor) * load_at(values, i), values, i);
  }
}

void multiply_kernel(std::span<float> values, std::span<const float> factors) {
  for (std::size_t i = 0; i < values.size(); i += kWidth) {
    store_at(load_at(factors, i) * load_at(values, i), values, i);
  }
}

void exp_kernel(std::span<float> values) {
  for (std::size_t i = 0; i < values.size(); i += kWidth)
    store_at(exp(load_at(values, i)), values, i);
}

void log_kernel(std::span<float> values) {
  for (std::size_t i = 0; i < values.size(); i += kWidth) {
    store_at(log(hn::Max(hn::Abs(load_at(values, i)), splat(1e-30F))), values, i);
  }
}

void logistic_kernel(std::span<float> values) {
  for (std::size_t i = 0; i < values.size(); i += kWidth) {
    store_at(sigmoid(load_at(values, i)), values, i);
  }
}

double dot_kernel(std::span<const float> a, std::span<const float> b) {
  // Short runs in float, added up in double, keep long sums accurate.
  constexpr std::size_t kRun = 1024;
  double total = 0;
  for (std::size_t first = 0; first < a.size(); first += kRun) {
    Floats sum = splat(0);
    for (std::size_t i = first; i < std::min(a.size(), first + kRun); i += kWidth) {
      sum = hn::MulAdd(load_at(a, i), load_at(b, i), sum);
    }
    total += hn::GetLane(hn::SumOfLanes(kFloats, sum));
  }
  return total;
}

bool finite_kernel(std::span<const float> values) {
  // Zero times a value is NaN only if the value is NaN or infinite.
  Floats sum = splat(0);
  for (std::size_t i = 0; i < values.size(); i += kWidth) sum = sum + splat(0) * load_at(values, i);
  return hn::AllTrue(kFloats, sum == splat(0));
}

}  // namespace patchscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchscope {

HWY_EXPORT(add_scaled_kernel);
HWY_EXPORT(scale_kernel);
HWY_EXPORT(multiply_kernel);
HWY_EXPORT(exp_kernel);
HWY_EXPORT(log_kernel);
HWY_EXPORT(logistic_kernel);
HWY_EXPORT(dot_kernel);
HWY_EXPORT(finite_kernel);

void add_scaled(std::span<float> y, std::span<const float> x, float scale, float keep) {
  assert(x.size() == y.size());
  HWY_DYNAMIC_DISPATCH(add_scaled_kernel)(y, x, scale, keep);
}

void scale(std::span<float> values, float factor) {
  HWY_DYNAMIC_DISPATCH(scale_kernel)(values, factor);
}

void exponentiate(std::span<float> values) { HWY_DYNAMIC_DISPATCH(exp_kernel)(values); }

void log_magnitudes(std::span<float> values) { HWY_DYNAMIC_DISPATCH(log_kernel)(values); }

void multiply_values(std::span<float> values, std::span<const float> factors) {
  HWY_DYNAMIC_DISPATCH(multiply_kernel)(values, factors);
}

void logistic(std::span<float> values) { HWY_DYNAMIC_DISPATCH(logistic_kernel)(values); }

double dot(std::span<const float> a, std::span<const float> b) {
  assert(a.size() == b.size());
  return HWY_DYNAMIC_DISPATCH(dot_kernel)(a, b);
}

double norm(std::span<const float> values) { return std::sqrt(dot(values, values)); }

bool all_finite(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(finite_kernel)(values);
}

std::vector<float> row_norms(const Matrix& m) {
  std::vector<float> norms(m.rows());
  for (int r = 0; r < m.rows(); ++r) norms[r] = static_cast<float>(norm(m.row(r)));
  return norms;
}

std::vector<float> row_means(const Matrix& m) {
  const std::vector<float> weights(m.cols(), 1.F / m.cols());
  std::vector<float> means(m.rows());
  for (int r = 0; r < m.rows(); ++r) means[r] = static_cast<float>(dot(m.row(r), weights));
  return means;
}

std::vector<float> column_norms(const Matrix& m) { return row_norms(m.transposed()); }

void scale_rows(Matrix& m, std::span<const float> factors) {
  for (int r = 0; r < m.rows(); ++r) scale(m.row(r), factors[r]);
}

void scale_columns(Matrix& m, std::span<const float> factors) {
  for (int r = 0; r < m.rows(); ++r) HWY_DYNAMIC_DISPATCH(multiply_kernel)(m.row(r), factors);
}

}  // namespace patchscope
#endif
