#include "core/analysis/comparison.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// Up to rounding, so that runs made on different CPUs still compare.
bool nearly_the_same(const Matrix& a, const Matrix& b) {
  if (a.rows() != b.rows() || a.cols() != b.cols()) return false;
  Matrix difference = a;
  add_scaled(difference.values(), b.values(), -1);
  return norm(difference.values()) <= 1e-3 * norm(a.values());
}

std::string trust_in(const Evaluation& evaluation) {
  if (evaluation.exact()) return "exact";
  if (evaluation.settled) return "settled";
  return fmt::format("not settled; likely {}", bias_name(evaluation.bias));
}

}  // namespace

PairedDifference paired_difference(const Evaluation& a, const Evaluation& b) {
  if (a.per_item.size() != b.per_item.size()) {
    throw InputError("A paired difference needs the same patches for both models.");
  }
  std::vector<double> differences(a.per_item.size());
  std::ranges::transform(a.per_item, b.per_item, differences.begin(), std::minus{});
  const MeanAndError mean = mean_and_error(differences);
  return {mean.mean, mean.standard_error, std::hypot(a.estimator_error, b.estimator_error)};
}

std::optional<std::string> why_not_comparable(const Contender& a, const Contender& b) {
  const std::string both = fmt::format("{} and {}", a.name, b.name);
  if (a.held_out.cols() != b.held_out.cols()) {
    return fmt::format("{} are whitened to different numbers of dimensions ({} and {}).", both,
                       a.held_out.cols(), b.held_out.cols());
  }
  // A model with no whitening of its own compares with any that scored the very same vectors.
  if (!a.whiten.empty() && !b.whiten.empty() && !nearly_the_same(a.whiten, b.whiten)) {
    return both + " have different whitening, so their densities are over different spaces.";
  }
  if (!nearly_the_same(a.held_out, b.held_out)) {
    return both + " were scored on different held-out patches.";
  }
  return std::nullopt;
}

Comparison compare(const std::vector<Contender>& contenders, int reference) {
  Comparison table{.reference = reference};
  std::vector<ComparisonRow> others;
  for (int i = 0; i < std::ssize(contenders); ++i) {
    const Contender& base = contenders.at(reference);
    if (!std::isfinite(contenders[i].evaluation.log_likelihood)) {
      others.push_back({.contender = i, .obstacle = "Its likelihood is not a finite number."});
    } else if (const auto obstacle = why_not_comparable(contenders[i], base)) {
      others.push_back({.contender = i, .obstacle = *obstacle});
    } else if (i == reference) {
      table.rows.push_back({.contender = i, .gain = PairedDifference{}});
    } else {
      table.rows.push_back(
          {.contender = i, .gain = paired_difference(contenders[i].evaluation, base.evaluation)});
    }
  }
  if (table.rows.size() == 1) {
    others.push_back(
        {.contender = table.rows.front().contender, .obstacle = "No other run compares with it."});
    std::ranges::sort(others, {}, &ComparisonRow::contender);
    table.rows.clear();
  }
  std::ranges::stable_sort(table.rows, std::greater{}, [&](const ComparisonRow& row) {
    return contenders[row.contender].evaluation.log_likelihood;
  });
  for (int i = 0; i < std::ssize(table.rows); ++i) table.rows[i].rank = i + 1;
  table.rows.insert(table.rows.end(), others.begin(), others.end());
  return table;
}

std::vector<std::vector<std::string>> comparison_cells(const std::vector<Contender>& contenders,
                                                       const Comparison& comparison,
                                                       LikelihoodUnit unit) {
  std::vector<std::vector<std::string>> cells{{"Rank", "Run", "Model", "Size",
                                               fmt::format("Log-likelihood ({})", unit_name(unit)),
                                               "Paired gain", "Estimator error", "Note"}};
  const int decimals = unit == LikelihoodUnit::nats_per_patch ? 2 : 4;
  for (const ComparisonRow& row : comparison.rows) {
    const Contender& contender = contenders.at(row.contender);
    const Evaluation& evaluation = contender.evaluation;
    const auto number = [&](double nats) {
      return fmt::format("{:.{}f}", in_unit(nats, unit, evaluation.dimension), decimals);
    };
    std::string gain;
    if (row.gain && row.contender == comparison.reference) {
      gain = "reference";
    } else if (row.gain) {
      gain = fmt::format("{} ± {}", number(row.gain->mean), number(row.gain->standard_error));
    }
    cells.push_back({row.rank > 0 ? std::to_string(row.rank) : "", contender.name,
                     contender.summary.title, std::to_string(contender.summary.size),
                     fmt::format("{} ± {}", number(evaluation.log_likelihood),
                                 number(evaluation.standard_error)),
                     gain, number(evaluation.estimator_error),
                     row.obstacle.empty() ? trust_in(evaluation) : "Not ranked: " + row.obstacle});
  }
  return cells;
}

}  // namespace patchscope
