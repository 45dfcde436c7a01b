#pragma once

#include <span>

#include "core/numeric/matrix.h"

// Vectorised operations on whole arrays of any length and alignment.

namespace patchscope {

/// y = keep · y + scale · x.
void add_scaled(std::span<float> y, std::span<const float> x, float scale = 1, float keep = 1);
void scale(std::span<float> values, float factor);
void exponentiate(std::span<float> values);
/// log |x|, with |x| at least 10⁻³⁰.
void log_magnitudes(std::span<float> values);
void multiply_values(std::span<float> values, std::span<const float> factors);
/// 1 / (1 + e⁻ˣ).
void logistic(std::span<float> values);
double dot(std::span<const float> a, std::span<const float> b);
double norm(std::span<const float> values);
bool all_finite(std::span<const float> values);

std::vector<float> row_means(const Matrix& m);
std::vector<float> row_norms(const Matrix& m);
std::vector<float> column_norms(const Matrix& m);
void scale_rows(Matrix& m, std::span<const float> factors);
void scale_columns(Matrix& m, std::span<const float> factors);

}  // namespace patchscope
