#include "core/analysis/contender.h"
#include "core/numeric/mean_and_error.h"

#include <cmath>
#include <map>
#include <numbers>

namespace patchscope {

void Contender::keep_first(int count) {
  if (count >= held_out.rows()) return;
  held_out = held_out.row_range(0, count);
  if (!facts.patches.empty()) facts.patches.resize(count);
}

void Contender::accept(Evaluation result) {
  evaluation = std::move(result);
  if (evaluation.per_item.empty()) return;
  evaluation.standard_error = clustered_mean(evaluation.per_item, facts).standard_error;
  if (!pixels.degenerate) return;
  evaluation.settled = false;
  evaluation.verdict = "Not to be quoted. " + pixels.obstacle;
}

void Contender::score(const Model& model, const EvaluationOptions& options,
                      const Progress& progress) {
  accept(evaluate(model, held_out, options, progress));
}

ClusteredMean clustered_mean(std::span<const double> values, const HeldOutFacts& facts) {
  const MeanAndError plain = mean_and_error(values);
  const int count = static_cast<int>(values.size());
  if (facts.patches.empty()) return {plain.mean, plain.standard_error, count};
  std::map<int, double> deviations;
  for (int i = 0; i < count; ++i) deviations[facts.patches.at(i).cluster] += values[i] - plain.mean;
  const int clusters = static_cast<int>(deviations.size());
  if (clusters < 2) return {plain.mean, 0, clusters};
  double squares = 0;
  for (const auto& [cluster, sum] : deviations) squares += sum * sum;
  return {plain.mean, std::sqrt(squares * clusters / (clusters - 1)) / count, clusters};
}

std::optional<std::string> why_no_pixel_likelihood(const Contender& contender) {
  if (!contender.pixels.obstacle.empty()) return contender.pixels.obstacle;
  if (!contender.facts.patches.empty()) return std::nullopt;
  return "The run was saved without its held-out pixels. Name data to score, or resume it once.";
}

std::optional<PixelLikelihood> pixel_likelihood(const Contender& contender) {
  if (why_no_pixel_likelihood(contender)) return std::nullopt;
  PixelLikelihood result{.per_item = contender.evaluation.per_item};
  const auto count = static_cast<double>(result.per_item.size());
  double mean_log_level = 0;
  for (std::size_t i = 0; i < result.per_item.size(); ++i) {
    result.per_item[i] += contender.facts.patches.at(i).pixel_term;
    mean_log_level += std::log(contender.facts.patches[i].grey_level) / count;
  }
  const ClusteredMean mean = clustered_mean(result.per_item, contender.facts);
  result.log_likelihood = mean.mean;
  result.standard_error = mean.standard_error;
  result.bits_per_pixel =
      -(mean.mean / contender.pixels.values + mean_log_level) / std::numbers::ln2;
  return result;
}

}  // namespace patchscope
