#include "core/experiment/pooling/agreement.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/analysis/groups/coherence.h"
#include "core/numeric/product.h"
#include "core/numeric/vector_math.h"

namespace patchscope {
namespace {

/// The number of pairs grows as the square of the seeds.
constexpr std::size_t kMostMatchedSeeds = 6;
/// Two whitenings of one space keep every patch's norm to within this fraction.
constexpr double kSameNorm = 0.01;

using RunPair = std::pair<const Run*, const Run*>;

/// Runs of one seed start from the same random weights, which makes them more alike. They are
/// paired only if there are no other pairs.
std::vector<RunPair> pairs_of(const Condition& first, const Condition& second) {
  std::vector<RunPair> pairs;
  for (std::size_t i = 0; i < std::min(first.runs.size(), kMostMatchedSeeds); ++i) {
    for (std::size_t j = &first == &second ? i + 1 : 0;
         j < std::min(second.runs.size(), kMostMatchedSeeds); ++j) {
      if (can_match(first.runs[i], second.runs[j]))
        pairs.emplace_back(&first.runs[i], &second.runs[j]);
    }
  }
  const auto same_seed = [](const RunPair& pair) {
    return pair.first->settings().at("train.seed") == pair.second->settings().at("train.seed");
  };
  if (!std::ranges::all_of(pairs, same_seed)) std::erase_if(pairs, same_seed);
  return pairs;
}

void add_agreements(const std::vector<Condition>& conditions, int first, int second,
                    std::vector<Agreement>& all, const Progress& progress) {
  const std::vector<RunPair> pairs = pairs_of(conditions[first], conditions[second]);
  if (pairs.empty()) return;
  Agreement filters{first, second, {"filters", "Filters"}};
  for (const auto& [a, b] : pairs) {
    progress.check();
    filters.similarity.values.push_back(match_filters(first_bank_cosines(*a, *b)).mean());
  }
  all.push_back(std::move(filters));
  for (int index = 0; const Grouping& grouping : pairs.front().first->model().groupings()) {
    Agreement groups{first, second, {grouping.id, "Groups of " + grouping.symbol}};
    Pooled chance;
    for (const auto& [a, b] : pairs) {
      const auto matching = match_grouping(*a, index, *b, {progress.stop});
      if (!matching) continue;
      groups.similarity.values.push_back(matching->mean());
      chance.values.push_back(matching->chance_mean);
    }
    ++index;
    if (chance.values.empty()) continue;
    groups.chance = chance.mean();
    all.push_back(std::move(groups));
  }
}

/// The held-out patches of `source` in the space of `run`, unless its preprocessing is another.
/// Two CPUs may rotate one whitening differently, so they go by way of pixels.
std::optional<Matrix> held_out_for(const Run& run, const Run& source) {
  const auto before_whitening = [](const Preprocess& p) {
    return std::tuple(p.shape, p.srgb_to_linear, p.log, p.log_floor, p.remove_patch_mean,
                      p.patch_norm, p.dimension());
  };
  if (before_whitening(*run.preprocess) != before_whitening(*source.preprocess))
    return std::nullopt;
  const Matrix& patches = source.patches->held_out;
  Matrix moved = run.preprocess->project(source.preprocess->patch_pixels(patches));
  const bool same_space =
      std::ranges::equal(row_norms(patches), row_norms(moved),
                         [](float a, float b) { return std::abs(a - b) <= kSameNorm * (a + 1); });
  return same_space ? std::optional(std::move(moved)) : std::nullopt;
}

}  // namespace

bool can_match(const Run& a, const Run& b) {
  return a.preprocess->shape == b.preprocess->shape && !a.model().banks().empty() &&
         !b.model().banks().empty() && a.model().banks()[0].shape == b.model().banks()[0].shape;
}

Matrix first_bank_cosines(const Run& a, const Run& b) {
  return product(unit_vectors_in(*a.preprocess, a.model().banks().at(0), *a.preprocess),
                 transpose(unit_vectors_in(*a.preprocess, b.model().banks().at(0), *b.preprocess)));
}

std::optional<GroupMatching> match_grouping(const Run& a, int grouping, const Run& b,
                                            const Progress& progress) {
  const std::vector<Grouping> a_groupings = a.model().groupings();
  if (grouping >= std::ssize(a_groupings) || !can_match(a, b)) return std::nullopt;
  const Grouping& own = a_groupings[grouping];
  const std::vector<Grouping> b_groupings = b.model().groupings();
  const auto other = std::ranges::find(b_groupings, own.id, &Grouping::id);
  if (other == b_groupings.end() || partner_weight(own) == 0 || partner_weight(*other) == 0) {
    return std::nullopt;
  }
  const FilterBank a_bank = a.model().banks().at(own.bank);
  const FilterBank b_bank = b.model().banks().at(other->bank);
  const Matrix a_units = unit_vectors_in(*a.preprocess, a_bank, *a.preprocess);
  const Matrix b_units = unit_vectors_in(*a.preprocess, b_bank, *b.preprocess);
  return match_groups(own, a_units, *other, b_units, progress);
}

GroupStability group_stability(const Run& run, int grouping, const std::vector<Run>& others,
                               const Progress& progress) {
  GroupStability stability;
  Matrix by_chance;
  const double count = std::ssize(others);
  for (double done = 0; const Run& other : others) {
    const auto matching =
        match_grouping(run, grouping, other, progress.part(done / count, (done + 1) / count));
    ++done;
    if (!matching) continue;
    const float weight = 1.0F / ++stability.seeds;
    stability.similarity.resize(matching->similarity.size());
    add_scaled(stability.similarity, matching->similarity, weight, 1 - weight);
    if (by_chance.empty()) by_chance = matching->by_chance;
    add_scaled(by_chance.values(), matching->by_chance.values(), weight, 1 - weight);
  }
  by_chance = by_chance.transposed();
  for (int group = 0; group < by_chance.rows(); ++group) {
    stability.chance_limit.push_back(std::ranges::max(by_chance.row(group)));
  }
  return stability;
}

std::vector<Agreement> agreements(const std::vector<Condition>& conditions, int reference,
                                  const Progress& progress) {
  std::vector<Agreement> all;
  for (int i = 0; i < std::ssize(conditions); ++i) {
    progress.report(1.0 * i / std::ssize(conditions));
    add_agreements(conditions, i, i, all, progress);
    if (i != reference) add_agreements(conditions, reference, i, all, progress);
  }
  std::ranges::stable_sort(all, {}, [](const Agreement& agreement) {
    return std::pair(agreement.similarity.title, agreement.first != agreement.second);
  });
  return all;
}

Table agreement_text(const std::vector<Condition>& conditions,
                     const std::vector<Agreement>& found) {
  Table table{.headings = {"Matched", "Between", "Pairs", "Similarity", "By chance"}};
  for (const Agreement& agreement : found) {
    const std::string& first = conditions[agreement.first].name;
    table.rows.push_back(
        {agreement.similarity.title,
         agreement.first == agreement.second ? "seeds of " + first
                                             : first + " and " + conditions[agreement.second].name,
         std::to_string(agreement.similarity.values.size()), agreement.similarity.text(3),
         agreement.chance ? fmt::format("{:.3f}", *agreement.chance) : ""});
  }
  return table;
}

Table agreement_numbers(const std::vector<Condition>& conditions,
                        const std::vector<Agreement>& found) {
  Table table{.headings = {"matched", "first", "second", "pairs", "mean", "deviation", "chance"}};
  for (const auto& [first, second, similarity, chance] : found) {
    table.rows.push_back({similarity.id, conditions[first].name, conditions[second].name,
                          1.0 * std::ssize(similarity.values), similarity.mean(),
                          similarity.deviation(), chance.value_or(NAN)});
  }
  return table;
}

CrossScores cross_scores(const std::vector<Condition>& conditions, const EvaluationOptions& options,
                         const Progress& progress) {
  CrossScores found;
  std::vector<const Run*> sources;
  double total = 0;
  for (const Condition& condition : conditions) {
    total += std::ssize(condition.runs);
    if (condition.runs.empty() || condition.runs.front().patches->held_out.empty()) continue;
    const Run& run = condition.runs.front();
    if (std::ranges::count(sources, run.data, &Run::data) > 0) continue;
    sources.push_back(&run);
    found.data.push_back(data_name(run));
  }
  total *= std::ssize(sources);
  double done = 0;
  for (const Condition& condition : conditions) {
    std::vector<Pooled>& row = found.scores.emplace_back(sources.size());
    for (const Run& run : condition.runs) {
      for (std::size_t s = 0; s < sources.size(); ++s, ++done) {
        // Other patches of the run's own images may be ones that it was trained on.
        const bool other_split =
            run.data == sources[s]->data && run.patches->hash != sources[s]->patches->hash;
        const std::optional<Matrix> patches = held_out_for(run, *sources[s]);
        if (!patches || other_split) continue;
        const Progress part = progress.part(done / total, (done + 1) / total);
        row[s].values.push_back(evaluate(run.model(), *patches, options, part).log_likelihood);
      }
    }
  }
  return found;
}

Table cross_numbers(const std::vector<Condition>& conditions, const CrossScores& found) {
  Table table{.headings = {"model", "data", "seeds", "mean", "deviation"}};
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    for (std::size_t data = 0; data < found.data.size(); ++data) {
      const Pooled& score = found.scores[i][data];
      table.rows.push_back({conditions[i].name, found.data[data], 1.0 * std::ssize(score.values),
                            score.mean(), score.deviation()});
    }
  }
  return table;
}

Table cross_text(const std::vector<Condition>& conditions, const CrossScores& found) {
  Table table{.headings = {"Model"}};
  for (const std::string& name : found.data) table.headings.push_back("On " + name);
  for (auto scores = found.scores.begin(); const Condition& condition : conditions) {
    std::vector<Cell>& row = table.rows.emplace_back(1, condition.name);
    for (const Pooled& score : *scores++) {
      row.emplace_back(score.values.empty() ? "not comparable" : score.text(2));
    }
  }
  return table;
}

}  // namespace patchscope
