#include "core/training/fit_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/base/error.h"
#include "core/models/capabilities.h"

namespace patchscope {
namespace {

constexpr int kCheckedPatches = 16;

}  // namespace

FitCheck::FitCheck(const Matrix& training) : patches_(training.evenly_spaced(kCheckedPatches)) {}

void FitCheck::check(const Model& model, const std::stop_token& stop) {
  constexpr double kEffort = 0.1;
  // A good model of photographs is about half a nat per dimension above a Gaussian. The least fall
  // keeps the estimate's noise from counting in a model of a few dimensions.
  constexpr double kFallPerDimension = 2;
  constexpr double kLeastFall = 50;
  if (!model.offers<Scorer>()) return;
  std::vector<double> scores;
  try {
    scores = model.as<Scorer>().log_likelihood(patches_, {kEffort}, {stop}).per_item;
  } catch (const Cancelled&) {
    return;
  }
  // The median, because so short an annealing can fail on single patches.
  std::ranges::replace_if(
      scores, [](double score) { return std::isnan(score); }, -HUGE_VAL);
  std::ranges::sort(scores);
  const double score = scores[scores.size() / 2];
  const double allowed = std::max(kLeastFall, kFallPerDimension * model.dimension());
  if (best_ && score < *best_ - allowed) {
    throw Diverged(fmt::format("The log-likelihood of a typical patch fell from {:.0f} to {:.3g}.",
                               *best_, score));
  }
  best_ = std::max(best_.value_or(score), score);
}

}  // namespace patchscope
