#include "core/models/bilinear/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "core/base/error.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

/// Replaces zeros by 1, and returns the reciprocals.
std::vector<float> reciprocals(std::vector<float>& norms) {
  std::ranges::replace(norms, 0.F, 1.F);
  std::vector<float> result = norms;
  for (float& value : result) value = 1 / value;
  return result;
}

double geometric_mean(const std::vector<float>& values) {
  double sum = 0;
  for (const float value : values) sum += std::log(value);
  return std::exp(sum / std::ssize(values));
}

}  // namespace

Record to_record(const Parameters& parameters) {
  Record record;
  record.attributes.set("sigma", parameters.sigma).set("prior", parameters.prior->name());
  record.matrices = {{"Phi", parameters.phi}, {"Theta", parameters.theta}, {"Psi", parameters.psi}};
  parameters.prior->store(record);
  return record;
}

float read_sigma(const Record& record) { return record.number("sigma", 1e-6, 1e6); }

Parameters from_record(const Record& record) {
  Parameters parameters{.phi = record.matrix("Phi"), .sigma = read_sigma(record)};
  parameters.theta = record.matrix("Theta", parameters.features());
  parameters.psi = record.matrix("Psi", parameters.features());
  const auto [least, most] =
      std::minmax({parameters.features(), parameters.c_size(), parameters.d_size()});
  if (parameters.inputs() < 1 || least < 1 || most > kLargestSize) {
    throw InputError(
        fmt::format("Phi, Theta and Psi should each have from 1 to {} columns.", kLargestSize));
  }
  parameters.prior = prior_type(record.attributes.text("prior")).load(record, parameters.d_size());
  return parameters;
}

void renormalise(Parameters& parameters, bool phi, bool psi) {
  if (phi) {
    std::vector<float> norms = column_norms(parameters.phi);
    scale_columns(parameters.phi, reciprocals(norms));
    scale_rows(parameters.theta, norms);
  }
  if (psi) {
    std::vector<float> norms = row_norms(parameters.psi);
    scale_rows(parameters.psi, reciprocals(norms));
    scale_rows(parameters.theta, norms);
  }
}

void equalise_groups(Matrix& psi) {
  std::vector<float> norms = column_norms(psi);
  const std::vector<float> factors = reciprocals(norms);
  scale_columns(psi, factors);
  scale(psi.values(), geometric_mean(norms));
}

void raise_weak_features(Parameters& parameters) {
  constexpr float kLeastAmplitude = 0.7F;
  std::vector<float> amplitudes = row_norms(parameters.theta);
  multiply_values(amplitudes, row_means(parameters.psi));
  const float least =
      kLeastAmplitude * std::reduce(amplitudes.begin(), amplitudes.end()) / parameters.features();
  for (float& value : amplitudes) value = value > 0 ? std::max(1.F, least / value) : 1;
  // Learning lowers the weak features again, so raising them alone would add gain at every step.
  scale(amplitudes, 1 / geometric_mean(amplitudes));
  scale_rows(parameters.theta, amplitudes);
}

Matrix group_fractions(Matrix psi) {
  for (float& weight : psi.values()) weight = std::abs(weight);
  Matrix totals = product(psi, Matrix(psi.cols(), 1, 1));
  for (float& total : totals.values()) total = 1 / std::max(total, 1e-20F);
  scale_rows(psi, totals.values());
  return psi;
}

std::vector<float> group_sizes(const Matrix& psi) {
  const Matrix totals = product(Matrix(1, psi.rows(), 1), group_fractions(psi));
  return {totals.values().begin(), totals.values().end()};
}

Matrix correlations(Matrix factor) {
  std::vector<float> norms = row_norms(factor);
  scale_rows(factor, reciprocals(norms));
  return product(factor, transpose(factor));
}

Matrix amplitude_correlations(const Matrix& psi, const Prior& prior) {
  Matrix factor = group_fractions(psi);
  if (const std::optional<Matrix> omega = prior.omega()) factor = product(factor, *omega);
  if (factor.rows() > 1) {
    const Matrix mean = product(Matrix(1, factor.rows(), 1.F / factor.rows()), factor);
    for (int m = 0; m < factor.rows(); ++m) add_scaled(factor.row(m), mean.row(0), -1);
  }
  return correlations(factor);
}

Latents draw_latents(const Parameters& parameters, int count, std::uint64_t seed,
                     std::int64_t item) {
  Random for_d(seed, "bilinear d", 0, item);
  return {Random(seed, "bilinear c", 0, item).normal_matrix(parameters.c_size(), count),
          parameters.prior->draw(parameters.d_size(), count, for_d)};
}

Matrix stacked(const Latents& latents) { return stack_rows(latents.c, latents.d); }

Matrix coefficients(const Parameters& parameters, const Latents& latents) {
  Matrix a = product(parameters.theta, latents.c);
  const Matrix g = product(parameters.psi, latents.d);
  std::ranges::transform(a.values(), g.values(), a.data(), std::multiplies{});
  return a;
}

Matrix draw_patches(const Parameters& parameters, const Latents& latents, std::uint64_t seed,
                    std::int64_t item) {
  Matrix x = Random(seed, "bilinear noise", 0, item)
                 .normal_matrix(parameters.inputs(), latents.c.cols(), parameters.sigma);
  multiply(parameters.phi, coefficients(parameters, latents), x, 1, 1);
  return x;
}

}  // namespace patchscope::bilinear
