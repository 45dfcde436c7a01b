#include "core/models/bilinear/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/base/error.h"
#include "core/numeric/linalg.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope::bilinear {
namespace {

float read_within(const Record& record, const std::string& name, double low, double high) {
  const double value = record.attributes.number(name);
  if (!(value >= low && value <= high)) {
    throw InputError(
        fmt::format("The model's {} should be from {} to {}, not {}.", name, low, high, value));
  }
  return static_cast<float>(value);
}

/// Replaces zeros by 1, and returns the reciprocals.
std::vector<float> reciprocals(std::vector<float>& norms) {
  std::ranges::replace(norms, 0.F, 1.F);
  std::vector<float> result = norms;
  for (float& value : result) value = 1 / value;
  return result;
}

}  // namespace

Record to_record(const Parameters& parameters) {
  const Prior& prior = parameters.prior;
  Record record;
  record.attributes.set("sigma", parameters.sigma).set("prior", prior_name(prior.family));
  record.matrices = {{"Phi", parameters.phi}, {"Theta", parameters.theta}, {"Psi", parameters.psi}};
  if (prior.correlated()) {
    record.matrices["Omega"] = prior.omega;
  } else {
    record.attributes.set(shape_name(prior.family), prior.shape);
  }
  return record;
}

float read_sigma(const Record& record) { return read_within(record, "sigma", 1e-6, 1e6); }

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
  Prior& prior = parameters.prior;
  prior.family = prior_family(record.attributes.text("prior"));
  if (prior.correlated()) {
    prior.omega = record.matrix("Omega", parameters.d_size(), parameters.d_size());
    if (!inverse_cholesky(product(prior.omega, transpose(prior.omega)))) {
      throw InputError("The model's Omega is singular, so log d has no density.");
    }
  } else if (const std::string name = shape_name(prior.family); record.attributes.contains(name)) {
    prior.shape = read_within(record, name, 0.05, 30);
  }
  return parameters;
}

void store_arrays(const Parameters& parameters, Record& state) {
  state.matrices["Phi"] = parameters.phi;
  state.matrices["Theta"] = parameters.theta;
  state.matrices["Psi"] = parameters.psi;
  state.matrices["Omega"] = parameters.prior.omega;
  state.attributes.set("sigma", parameters.sigma);
}

void restore_arrays(const Record& state, Parameters& parameters) {
  const auto restore = [&](const std::string& name, Matrix& matrix) {
    matrix = state.matrix(name, matrix.rows(), matrix.cols());
  };
  restore("Phi", parameters.phi);
  restore("Theta", parameters.theta);
  restore("Psi", parameters.psi);
  restore("Omega", parameters.prior.omega);
  parameters.sigma = read_sigma(state);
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
  double log_mean = 0;
  for (const float norm : norms) log_mean += std::log(norm) / psi.cols();
  scale_columns(psi, factors);
  scale(psi.values(), std::exp(log_mean));
}

Matrix group_shares(Matrix psi) {
  for (float& weight : psi.values()) weight = std::abs(weight);
  Matrix totals = product(psi, Matrix(psi.cols(), 1, 1));
  for (float& total : totals.values()) total = 1 / std::max(total, 1e-20F);
  scale_rows(psi, totals.values());
  return psi;
}

std::vector<float> group_sizes(const Matrix& psi) {
  const Matrix totals = product(Matrix(1, psi.rows(), 1), group_shares(psi));
  return {totals.values().begin(), totals.values().end()};
}

Latents draw_latents(const Parameters& parameters, int count, std::uint64_t seed,
                     std::int64_t item) {
  Random for_d(seed, "bilinear d", 0, item);
  return {Random(seed, "bilinear c", 0, item).normal_matrix(parameters.c_size(), count),
          draw_scales(parameters.prior, parameters.d_size(), count, for_d)};
}

Matrix stacked(const Latents& latents) {
  Matrix both(latents.c.rows() + latents.d.rows(), latents.c.cols());
  both.set_block(0, 0, latents.c);
  both.set_block(latents.c.rows(), 0, latents.d);
  return both;
}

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
