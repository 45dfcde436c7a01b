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

bool same_pixels(const HeldOutFacts& a, const HeldOutFacts& b) {
  return std::ranges::equal(a.patches, b.patches, {}, &PatchFacts::checksum, &PatchFacts::checksum);
}

/// The contender's evaluation, in the whitened space or of the pixels. `base` is the reference,
/// whose facts serve a run that has its whitening but no facts of its own.
Evaluation in_space(Contender contender, const Contender& base, bool in_pixels) {
  if (contender.facts.patches.empty() && !why_not_comparable(contender, base)) {
    contender.facts = base.facts;
    contender.pixels = base.pixels;
  }
  contender.accept(contender.evaluation);
  Evaluation& evaluation = contender.evaluation;
  if (!in_pixels) return evaluation;
  PixelLikelihood pixels = pixel_likelihood(contender).value();
  evaluation.per_item = std::move(pixels.per_item);
  evaluation.log_likelihood = pixels.log_likelihood;
  evaluation.standard_error = pixels.standard_error;
  evaluation.dimension = contender.pixels.values;
  return evaluation;
}

}  // namespace

PairedDifference paired_difference(const Evaluation& a, const Evaluation& b,
                                   const HeldOutFacts& facts) {
  if (a.per_item.size() != b.per_item.size()) {
    throw InputError("A paired difference needs the same patches for both models.");
  }
  std::vector<double> differences(a.per_item.size());
  std::ranges::transform(a.per_item, b.per_item, differences.begin(), std::minus{});
  const ClusteredMean mean = clustered_mean(differences, facts);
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

std::optional<std::string> why_not_rankable(const Contender& a, const Contender& b) {
  for (const Contender* run : {&a, &b}) {
    if (run->pixels.degenerate) return fmt::format("{}: {}", run->name, run->pixels.obstacle);
  }
  const std::optional<std::string> whitened = why_not_comparable(a, b);
  if (!whitened) return std::nullopt;
  for (const Contender* run : {&a, &b}) {
    if (const auto obstacle = why_no_pixel_likelihood(*run)) {
      return fmt::format("{} {}: {}", *whitened, run->name, *obstacle);
    }
  }
  const std::string both = fmt::format("{} and {}", a.name, b.name);
  if (!same_pixels(a.facts, b.facts)) return both + " were scored on different held-out patches.";
  if (a.pixels.given == b.pixels.given) return std::nullopt;
  return both +
         " take different things from each patch as given, such as its mean, so their "
         "densities are of different quantities.";
}

Comparison compare(const std::vector<Contender>& contenders, int reference) {
  Comparison table{.reference = reference};
  std::vector<ComparisonRow> others;
  for (int i = 0; i < std::ssize(contenders); ++i) {
    const Contender& base = contenders.at(reference);
    ComparisonRow row{.contender = i, .shown = in_space(contenders[i], base, false)};
    row.obstacle = std::isfinite(row.shown.log_likelihood)
                       ? why_not_rankable(contenders[i], base).value_or("")
                       : "Its likelihood is not a finite number.";
    table.in_pixels |= row.obstacle.empty() && why_not_comparable(contenders[i], base);
    (row.obstacle.empty() ? table.rows : others).push_back(std::move(row));
  }
  if (table.rows.size() == 1) {
    others.push_back(std::move(table.rows.front()));
    others.back().obstacle = "No other run compares with it.";
    std::ranges::sort(others, {}, &ComparisonRow::contender);
    table.rows.clear();
  }
  for (ComparisonRow& row : table.rows) {
    const Contender& base = contenders[reference];
    row.shown = in_space(contenders[row.contender], base, table.in_pixels);
    row.gain =
        row.contender == reference
            ? PairedDifference{}
            : paired_difference(row.shown, in_space(base, base, table.in_pixels), base.facts);
  }
  std::ranges::stable_sort(table.rows, std::greater{},
                           [](const ComparisonRow& row) { return row.shown.log_likelihood; });
  for (int i = 0; i < std::ssize(table.rows); ++i) table.rows[i].rank = i + 1;
  table.rows.insert(table.rows.end(), others.begin(), others.end());
  return table;
}

std::vector<std::vector<std::string>> comparison_cells(const std::vector<Contender>& contenders,
                                                       const Comparison& comparison,
                                                       LikelihoodUnit unit) {
  const std::string heading = fmt::format(
      "Log-likelihood{} ({})", comparison.in_pixels ? " of the pixels" : "", unit_name(unit));
  std::vector<std::vector<std::string>> cells{
      {"Rank", "Run", "Model", "Size", heading, "Paired gain", "Estimator error", "Note"}};
  const int decimals = unit == LikelihoodUnit::nats_per_patch ? 2 : 4;
  for (const ComparisonRow& row : comparison.rows) {
    const Contender& contender = contenders.at(row.contender);
    const Evaluation& evaluation = row.shown;
    const auto number = [&](double nats) {
      return fmt::format("{:.{}f}", in_unit(nats, unit, evaluation.dimension), decimals);
    };
    std::string gain;
    if (row.gain && row.contender == comparison.reference) {
      gain = "reference";
    } else if (row.gain) {
      gain = fmt::format("{} ± {}", number(row.gain->mean), number(row.gain->standard_error));
    }
    std::string likelihood = fmt::format("{} ± {}", number(evaluation.log_likelihood),
                                         number(evaluation.standard_error));
    if (comparison.in_pixels && row.rank == 0) likelihood += " (whitened)";
    cells.push_back({row.rank > 0 ? std::to_string(row.rank) : "", contender.name,
                     contender.summary.title, std::to_string(contender.summary.size), likelihood,
                     gain, number(evaluation.estimator_error),
                     row.obstacle.empty() ? trust_in(evaluation) : "Not ranked: " + row.obstacle});
  }
  return cells;
}

}  // namespace patchscope
