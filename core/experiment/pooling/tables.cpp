#include "core/experiment/pooling/tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/experiment/pooling/scores.h"

namespace patchscope {
namespace {

constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

int decimals_of(LikelihoodUnit unit) { return unit == LikelihoodUnit::nats_per_patch ? 2 : 4; }

std::vector<std::string> score_ids(const std::vector<Condition>& conditions) {
  std::vector<std::string> ids{kLikelihoodScore};
  for (const Condition& condition : conditions) {
    for (const Pooled& score : pooled_scores(condition)) {
      if (std::ranges::count(ids, score.id) == 0) ids.push_back(score.id);
    }
  }
  return ids;
}

/// The condition's name, and its value of each key.
std::vector<Cell> description(const Condition& condition, const std::vector<std::string>& keys) {
  std::vector<Cell> cells{condition.name};
  for (const std::string& key : keys) {
    cells.emplace_back(condition.varied.contains(key) ? to_text(condition.varied.at(key)) : "");
  }
  return cells;
}

Table described_by(const std::vector<std::string>& keys) {
  Table table{.headings = {"condition"}};
  table.headings.insert(table.headings.end(), keys.begin(), keys.end());
  return table;
}

void drop_empty_columns(Table& table) {
  for (int column = std::ssize(table.headings) - 1; column > 0; --column) {
    const auto is_empty = [&](const std::vector<Cell>& row) { return row[column] == Cell(""); };
    if (!std::ranges::all_of(table.rows, is_empty)) continue;
    table.headings.erase(table.headings.begin() + column);
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + column);
  }
}

}  // namespace

Table run_numbers(const std::vector<Condition>& conditions) {
  const std::vector<std::string> keys = varied_keys(conditions);
  const std::vector<std::string> ids = score_ids(conditions);
  Table table = described_by(keys);
  table.headings.insert(table.headings.end(), {"run", "seed", "iterations", "seconds", "settled"});
  table.headings.insert(table.headings.end(), ids.begin(), ids.end());
  for (const Condition& condition : conditions) {
    for (const Run& run : condition.runs) {
      std::vector<Cell>& row = table.rows.emplace_back(description(condition, keys));
      const Evaluation* evaluation = run.current_evaluation();
      row.insert(row.end(), {run.name, to_text(run.settings().at("train.seed")),
                             std::to_string(run.latest->iteration), run.latest->seconds,
                             evaluation ? static_cast<double>(evaluation->settled) : kUnknown});
      const std::vector<Score> scores = stored_scores(run);
      for (const std::string& id : ids) {
        const auto score = std::ranges::find(scores, id, &Score::id);
        row.emplace_back(score == scores.end() ? kUnknown : score->value);
      }
    }
  }
  return table;
}

Table condition_numbers(const std::vector<Condition>& conditions,
                        const std::vector<Standing>& standings) {
  const std::vector<std::string> keys = varied_keys(conditions);
  const std::vector<std::string> ids = score_ids(conditions);
  Table table = described_by(keys);
  table.headings.insert(table.headings.end(), {"seeds", "comparable_set"});
  for (const std::string& id : ids) {
    table.headings.insert(table.headings.end(), {id + "_mean", id + "_deviation"});
  }
  table.headings.insert(table.headings.end(),
                        {"gain", "gain_standard_error", "gain_margin", "verdict"});
  for (auto standing = standings.begin(); const Condition& condition : conditions) {
    std::vector<Cell>& row = table.rows.emplace_back(description(condition, keys));
    const std::vector<Pooled> scores = pooled_scores(condition);
    row.emplace_back(scores.empty() ? 0.0 : std::ssize(scores.front().values));
    row.emplace_back(standing->set < 0 ? kUnknown : standing->set + 1);
    for (const std::string& id : ids) {
      const Pooled* score = find_score(scores, id);
      row.insert(row.end(),
                 {score ? score->mean() : kUnknown, score ? score->deviation() : kUnknown});
    }
    const Gain gain = standing->gain.value_or(Gain{standing->reference ? 0 : kUnknown, kUnknown});
    row.insert(row.end(),
               {gain.mean, gain.standard_error, gain.margin.value_or(kUnknown), standing->verdict});
    ++standing;
  }
  return table;
}

std::string likelihood_text(const std::vector<Run>& runs, const Standing& standing,
                            LikelihoodUnit unit) {
  const Pooled pooled = compared_likelihoods(runs, standing, unit);
  return pooled.values.empty() ? "" : pooled.text(decimals_of(unit));
}

std::string gain_text(const Standing& standing, LikelihoodUnit unit) {
  if (!standing.gain) return {};
  const int dimension = standing.dimension;
  return fmt::format("{0:+.{2}f} ± {1:.{2}f}", in_unit(standing.gain->mean, unit, dimension),
                     in_unit(standing.gain->standard_error, unit, dimension), decimals_of(unit));
}

Table condition_text(const std::vector<Condition>& conditions,
                     const std::vector<Standing>& standings, LikelihoodUnit unit) {
  const bool several_sets = std::ranges::count(standings, 1, &Standing::set) > 0;
  Table table{.headings = {"Condition", "Seeds", "Comparable set",
                           fmt::format("Log-likelihood ({})", unit_name(unit)), "Of", "Gain",
                           "Accuracy", "Note"}};
  for (auto standing = standings.begin(); const Condition& condition : conditions) {
    const std::vector<Pooled> scores = pooled_scores(condition);
    const Pooled* accuracy = find_score(scores, "accuracy");
    table.rows.push_back(
        {condition.name, std::to_string(scores.empty() ? 0 : scores.front().values.size()),
         several_sets && standing->set >= 0 ? std::to_string(standing->set + 1) : "",
         likelihood_text(condition.runs, *standing, unit), standing->in_pixels ? "pixels" : "",
         gain_text(*standing, unit), accuracy ? accuracy->text(4) : "", standing->verdict});
    ++standing;
  }
  drop_empty_columns(table);
  return table;
}

Table coherence_text(const std::vector<Condition>& conditions) {
  Table table{.headings = {"Condition", "Coherence of", "Orientation", "Position", "Scale"}};
  for (const Condition& condition : conditions) {
    if (condition.runs.empty()) continue;
    const std::vector<Pooled> scores = pooled_scores(condition);
    for (const Grouping& grouping : condition.runs.front().model().groupings()) {
      std::vector<Cell> row{condition.name, grouping.symbol};
      for (const char* property : {"orientation", "position", "scale"}) {
        const Pooled* score =
            find_score(scores, fmt::format("coherence_{}_{}", grouping.id, property));
        if (score) row.emplace_back(score->text(2));
      }
      if (row.size() == table.headings.size()) table.rows.push_back(std::move(row));
    }
  }
  return table;
}

}  // namespace patchscope
