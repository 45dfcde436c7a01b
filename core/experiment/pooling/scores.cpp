#include "core/experiment/pooling/scores.h"
#include "core/numeric/mean_and_error.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "core/analysis/groups/coherence.h"
#include "core/models/capabilities.h"
#include "core/run/applied.h"
#include "core/run/contender.h"

namespace patchscope {
namespace {

constexpr std::array kCoherentProperties = {std::pair{"orientation", &GroupCoherence::orientation},
                                            std::pair{"position", &GroupCoherence::position},
                                            std::pair{"scale", &GroupCoherence::scale}};

}  // namespace

std::shared_ptr<const Record> coherence_extra(const Run& run, const Progress& progress) {
  Record record;
  record.attributes.set("iteration", run.latest->iteration).set("changes", std::ssize(run.changes));
  const Preprocess& preprocess = *run.preprocess;
  const std::vector<FilterBank> banks = run.model().banks();
  std::map<int, std::vector<GaborFit>> fits;
  std::string measured;
  for (const Grouping& grouping : run.model().groupings()) {
    if (!fits.contains(grouping.bank)) {
      const FilterBank& bank = banks.at(grouping.bank);
      fits[grouping.bank] =
          fit_gabors(bank.role == BankRole::basis ? preprocess.basis_pixels(bank.vectors)
                                                  : preprocess.filter_pixels(bank.vectors),
                     bank.shape.value_or(preprocess.shape), progress);
    }
    const GroupCoherence found = group_coherence(grouping, fits[grouping.bank]);
    if (found.pairs == 0) continue;
    measured += fmt::format("{} {}\n", grouping.id, grouping.symbol);
    for (const auto& [property, spread] : kCoherentProperties) {
      record.attributes.set(fmt::format("{}_{}", grouping.id, property),
                            (found.*spread).coherence());
    }
  }
  record.attributes.set("groupings", measured);
  return std::make_shared<Record>(std::move(record));
}

bool has_coherence(const Run& run) {
  const Record* stored = current_extra(run, kCoherenceExtra);
  return stored && stored->attributes.contains("groupings");
}

bool wants_evaluation(const Run& run) {
  return run.model().offers<Scorer>() && !run.patches->held_out.empty() &&
         !run.current_evaluation();
}

std::vector<Score> stored_scores(const Run& run) {
  std::vector<Score> scores;
  if (const Evaluation* evaluation = run.current_evaluation()) {
    scores.push_back({kLikelihoodScore, "Log-likelihood", evaluation->log_likelihood});
    if (const auto pixels = pixel_likelihood(contender_of(run, *evaluation))) {
      scores.push_back(
          {kPixelLikelihoodScore, "Log-likelihood of the pixels", pixels->log_likelihood});
    }
  }
  if (has_coherence(run)) {
    const Settings& stored = current_extra(run, kCoherenceExtra)->attributes;
    std::istringstream groupings(to_text(stored.at("groupings")));
    for (std::string id, symbol; groupings >> id >> std::ws && std::getline(groupings, symbol);) {
      for (const auto& [property, spread] : kCoherentProperties) {
        const std::string key = fmt::format("{}_{}", id, property);
        const double* value = stored.contains(key) ? std::get_if<double>(&stored.at(key)) : nullptr;
        if (!value) continue;  // A file that was edited elsewhere only loses this score.
        scores.push_back(
            {"coherence_" + key, fmt::format("Coherence of {} in {}", symbol, property), *value});
      }
    }
  }
  const std::optional<StoredAccuracy> accuracy = stored_accuracy(run);
  if (accuracy && current_extra(run, kClassificationExtra)) {
    scores.push_back({"accuracy", "Accuracy", accuracy->accuracy});
  }
  return scores;
}

double Pooled::mean() const {
  return values.empty() ? std::numeric_limits<double>::quiet_NaN() : mean_and_error(values).mean;
}

double Pooled::deviation() const {
  if (values.size() < 2) return std::numeric_limits<double>::quiet_NaN();
  return mean_and_error(values).standard_error * std::sqrt(values.size());
}

std::string Pooled::text(int decimals) const {
  if (values.size() < 2) return fmt::format("{:.{}f}", mean(), decimals);
  return fmt::format("{:.{}f} ± {:.{}f}", mean(), decimals, deviation(), decimals);
}

std::vector<Pooled> pooled_scores(const Condition& condition) {
  std::vector<Pooled> pooled;
  for (const Run& run : condition.runs) {
    for (const Score& score : stored_scores(run)) {
      auto same = std::ranges::find(pooled, score.id, &Pooled::id);
      if (same == pooled.end()) same = pooled.insert(same, {score.id, score.title});
      same->values.push_back(score.value);
    }
  }
  return pooled;
}

const Pooled* find_score(const std::vector<Pooled>& scores, std::string_view id) {
  const auto found = std::ranges::find(scores, id, &Pooled::id);
  return found == scores.end() ? nullptr : &*found;
}

}  // namespace patchscope
