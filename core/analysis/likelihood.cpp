#include "core/analysis/likelihood.h"
#include "core/numeric/mean_and_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/base/error.h"
#include "core/models/capabilities.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

constexpr double kFirstEffort = 2;

void require_scorable(const Model& model, const Matrix& data) {
  if (data.rows() == 0) throw InputError("There are no patches to score.");
  if (data.cols() != model.dimension()) {
    throw InputError(fmt::format("The model has {} dimensions, but the data has {}.",
                                 model.dimension(), data.cols()));
  }
  if (!all_finite(data.values())) throw InputError("The data holds NaN or infinite values.");
}

Evaluation summarise_estimate(Estimate estimate, int dimension, double effort) {
  const MeanAndError mean = mean_and_error(estimate.per_item);
  return {.per_item = std::move(estimate.per_item),
          .log_likelihood = mean.mean,
          .standard_error = mean.standard_error,
          .dimension = dimension,
          .estimator_error = estimate.estimator_error,
          .bias = estimate.bias,
          .effective_sample_size = estimate.effective_sample_size,
          .chains = estimate.chains,
          .method = std::move(estimate.method),
          .effort = estimate.bias == Bias::none ? 0 : effort};
}

CrossCheck judge_cross_check(Estimate estimate, const Evaluation& main, double tolerance) {
  const double mean = mean_and_error(estimate.per_item).mean;
  // The noise counts only up to the tolerance, or a wild estimate would agree with anything.
  const double noise = 2 * std::hypot(estimate.estimator_error, main.estimator_error);
  return {.log_likelihood = mean,
          .estimator_error = estimate.estimator_error,
          .bias = estimate.bias,
          .method = std::move(estimate.method),
          .agrees = std::abs(mean - main.log_likelihood) <= tolerance + std::min(noise, tolerance)};
}

/// The logarithm of an unbiased estimate is low by about half its variance. For a directed model
/// that holds patch by patch, so more patches do not average it away.
double expected_shortfall(const Evaluation& result) {
  if (result.bias != Bias::understates) return 0;
  return std::pow(result.estimator_error, 2) * std::ssize(result.per_item) / 2;
}

bool is_steady(const Evaluation& result, double tolerance) {
  return result.last_change && std::abs(*result.last_change) <= tolerance &&
         result.estimator_error <= tolerance && expected_shortfall(result) <= tolerance;
}

std::string verdict_on(const Evaluation& result, bool fixed) {
  if (!std::isfinite(result.log_likelihood)) {
    return "Not settled: the estimate is not a finite number. The model's parameters or the "
           "patches are too large for single precision.";
  }
  if (result.exact()) return "Exact: this model's likelihood has a closed form.";
  std::string text = result.settled ? "Settled: " : fixed ? "Unchecked: " : "Not settled: ";
  if (result.last_change) {
    text += fmt::format(
        "the last lengthening moved the estimate by {:+.2f} nats, and its own error is {:.2f}.",
        *result.last_change, result.estimator_error);
  } else {
    text += "the annealing ran at one length only.";
  }
  if (result.bias == Bias::understates) {
    text += fmt::format(" The scatter between its chains suggests a shortfall of {:.2f}.",
                        expected_shortfall(result));
  }
  if (const std::optional<CrossCheck>& check = result.cross_check) {
    text += fmt::format(" An independent route {} {:.2f} nats.",
                        check->agrees ? "agrees to" : "disagrees by",
                        std::abs(check->log_likelihood - result.log_likelihood));
  }
  if (!result.settled) {
    text += fmt::format(" Too short a run {} the likelihood", bias_name(result.bias));
    text += fixed ? "." : ", so anneal for longer before you quote it.";
  }
  return text;
}

/// Doubling, up to the limit.
std::vector<double> efforts_to_try(const EvaluationOptions& options) {
  if (options.effort > 0) return {options.effort};
  std::vector<double> efforts{options.max_effort / 2, options.max_effort};
  while (efforts.front() / 2 >= kFirstEffort) efforts.insert(efforts.begin(), efforts.front() / 2);
  return efforts;
}

}  // namespace

Evaluation evaluate(const Model& model, const Matrix& data, const EvaluationOptions& options,
                    const Progress& progress) {
  require_scorable(model, data);
  const std::vector<double> efforts = efforts_to_try(options);
  const double total = std::accumulate(efforts.begin(), efforts.end(), 0.0);
  const double main_share = options.cross_check ? 0.6 : 1;
  Evaluation result;
  double spent = 0;
  for (std::size_t round = 0; round < efforts.size() && !result.settled; ++round) {
    // Each round draws afresh, so that two rounds cannot agree by sharing their luck.
    const Annealing annealing{efforts[round], options.seed * 64 + round};
    const Progress stage = progress.part(spent / total, (spent + annealing.effort) / total);
    spent += annealing.effort;
    const double before = result.log_likelihood;
    result = summarise_estimate(
        model.as<Scorer>().log_likelihood(data, annealing, stage.part(0, main_share)),
        model.dimension(), annealing.effort);
    if (!std::isfinite(result.log_likelihood)) break;
    if (round > 0) result.last_change = result.log_likelihood - before;
    result.settled = result.exact() || is_steady(result, options.tolerance);
    const bool last = round + 1 == efforts.size();
    if (result.exact() || !options.cross_check || !(result.settled || last)) continue;
    if (auto check = model.as<Scorer>().cross_check(data, annealing, stage.part(main_share, 1))) {
      result.cross_check = judge_cross_check(std::move(*check), result, options.tolerance);
      result.settled = result.settled && result.cross_check->agrees;
    }
  }
  result.verdict = verdict_on(result, options.effort > 0);
  progress.report(1);
  return result;
}

double in_unit(double nats, LikelihoodUnit unit, int dimension) {
  return unit == LikelihoodUnit::nats_per_patch ? nats : nats / (dimension * std::numbers::ln2);
}

std::string_view unit_name(LikelihoodUnit unit) {
  return unit == LikelihoodUnit::nats_per_patch ? "nats per patch" : "bits per dimension";
}

std::string_view bias_name(Bias bias) {
  if (bias == Bias::none) return "none";
  return bias == Bias::understates ? "understates" : "overstates";
}

}  // namespace patchscope
