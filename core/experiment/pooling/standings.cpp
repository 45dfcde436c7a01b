#include "core/experiment/pooling/standings.h"
#include "core/numeric/mean_and_error.h"

#include <algorithm>
#include <cmath>

#include "core/run/contender.h"

namespace patchscope {
namespace {

/// Two forms of one model differ by rounding, and may do so alike on every patch and seed.
constexpr double kRoundingNats = 0.01;

/// A condition's evaluated seeds, as one contender whose every patch has their mean score.
struct Ensemble {
  Contender contender;
  int seeds = 0;
  double variance = 0;  ///< Of its mean, from the spread between the seeds.
  bool settled = true;
};

Ensemble ensemble_of(const Condition& condition) {
  Ensemble ensemble{contender_of(condition.runs.front(), {})};
  Evaluation& pooled = ensemble.contender.evaluation;
  std::vector<double> means;
  for (const Run& run : condition.runs) {
    const Evaluation* evaluation = run.current_evaluation();
    if (!evaluation) continue;
    if (means.empty()) pooled = *evaluation;
    if (evaluation->per_item.size() != pooled.per_item.size()) continue;
    means.push_back(evaluation->log_likelihood);
    for (std::size_t i = 0; i < pooled.per_item.size(); ++i) {
      pooled.per_item[i] += (evaluation->per_item[i] - pooled.per_item[i]) / std::ssize(means);
    }
    ensemble.settled = ensemble.settled && evaluation->settled;
  }
  if (means.empty()) return ensemble;
  const MeanAndError over_seeds = mean_and_error(means);
  pooled.log_likelihood = over_seeds.mean;
  ensemble.seeds = std::ssize(means);
  ensemble.variance = std::pow(over_seeds.standard_error, 2);
  return ensemble;
}

Gain gain_over(const Ensemble& reference, const Ensemble& other, const PairedDifference& paired) {
  const double variance = std::pow(paired.standard_error, 2) + reference.variance + other.variance;
  Gain gain{paired.mean, std::sqrt(variance)};
  if (reference.seeds < 2 || other.seeds < 2) return gain;
  // Welch and Satterthwaite's degrees of freedom, to which the many patches add next to nothing.
  const auto term = [](const Ensemble& side) {
    return std::pow(side.variance, 2) / (side.seeds - 1);
  };
  const double terms = term(reference) + term(other);
  gain.margin =
      gain.standard_error * critical_t(terms > 0 ? variance * variance / terms : HUGE_VAL);
  return gain;
}

std::string verdict_on(const Standing& standing, const Ensemble& ensemble) {
  std::string verdict = standing.reference ? "Reference" : "";
  if (const std::optional<Gain>& gain = standing.gain; gain && !gain->margin) {
    verdict = "Too few seeds to judge";
  } else if (gain && std::abs(gain->mean) <= std::max(*gain->margin, kRoundingNats)) {
    verdict = "No clear difference";
  } else if (gain) {
    verdict = gain->mean > 0 ? "Higher" : "Lower";
  }
  if (ensemble.settled) return verdict;
  return verdict.empty() ? "The estimate has not settled" : verdict + "; not settled";
}

/// `members` are the evaluated conditions of one set.
void judge_set(const std::vector<int>& members, int base, const std::vector<Ensemble>& ensembles,
               std::vector<Standing>& standings) {
  std::vector<Contender> contenders;
  contenders.reserve(members.size());
  for (const int i : members) contenders.push_back(ensembles[i].contender);
  const Comparison comparison =
      compare(contenders, std::ranges::find(members, base) - members.begin());
  for (const ComparisonRow& row : comparison.rows) {
    const int i = members[row.contender];
    Standing& standing = standings[i];
    standing.in_pixels = comparison.in_pixels;
    standing.offset = row.shown.log_likelihood - ensembles[i].contender.evaluation.log_likelihood;
    standing.dimension = row.shown.dimension;
    standing.reference = i == base && row.gain;
    if (i != base && row.gain) standing.gain = gain_over(ensembles[base], ensembles[i], *row.gain);
    standing.verdict = verdict_on(standing, ensembles[i]);
  }
}

}  // namespace

double critical_t(double degrees_of_freedom) {
  constexpr double kFewest[] = {12.706, 4.303, 3.182};
  const double whole = std::max(std::floor(degrees_of_freedom), 1.0);
  if (whole <= std::size(kFewest)) return kFewest[static_cast<int>(whole) - 1];
  // The Cornish–Fisher expansion about the normal distribution's 1.96.
  return 1.95996 + (2.37227 + (2.82250 + (2.55585 + 1.58953 / whole) / whole) / whole) / whole;
}

Pooled compared_likelihoods(const std::vector<Run>& runs, const Standing& standing,
                            LikelihoodUnit unit) {
  Pooled pooled{kLikelihoodScore,
                standing.in_pixels ? "Log-likelihood of the pixels" : "Log-likelihood"};
  for (const Run& run : runs) {
    if (const Evaluation* found = run.current_evaluation()) {
      pooled.values.push_back(
          in_unit(found->log_likelihood + standing.offset, unit, standing.dimension));
    }
  }
  return pooled;
}

std::vector<Standing> standings(const std::vector<Condition>& conditions, int reference) {
  std::vector<Standing> all(conditions.size());
  std::vector<Ensemble> ensembles(conditions.size());
  std::vector<std::vector<int>> sets;
  for (int i = 0; i < std::ssize(conditions); ++i) {
    if (conditions[i].runs.empty()) continue;
    ensembles[i] = ensemble_of(conditions[i]);
    const Contender& own = ensembles[i].contender;
    all[i].dimension = conditions[i].runs.front().model().dimension();
    if (own.pixels.degenerate) all[i].verdict = own.pixels.obstacle;
    if (own.held_out.empty() || own.pixels.degenerate) continue;
    auto set = std::ranges::find_if(sets, [&](const std::vector<int>& members) {
      return !why_not_rankable(ensembles[members.front()].contender, own);
    });
    if (set == sets.end()) set = sets.emplace(set);
    set->push_back(i);
    all[i].set = set - sets.begin();
    all[i].space = *std::ranges::find_if(*set, [&](int other) {
      return other == i || !why_not_comparable(ensembles[other].contender, own);
    });
  }
  for (std::vector<int>& members : sets) {
    std::erase_if(members, [&](int i) { return ensembles[i].seeds == 0; });
    if (members.empty()) continue;
    const bool holds_reference = std::ranges::count(members, reference) > 0;
    judge_set(members, holds_reference ? reference : members.front(), ensembles, all);
  }
  return all;
}

}  // namespace patchscope
