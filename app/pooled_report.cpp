#include "app/pooled_report.h"

#include <cmath>

#include "core/experiment/pooling/agreement.h"
#include "core/experiment/pooling/tables.h"

namespace patchscope {
namespace {

/// NaN is written as null.
Json pooled_json(const Pooled& pooled) {
  return {{"mean", pooled.mean()}, {"deviation", pooled.deviation()}, {"values", pooled.values}};
}

Json condition_json(const Condition& condition, const Standing& standing, LikelihoodUnit unit) {
  const auto convert = [&](double nats) { return in_unit(nats, unit, standing.dimension); };
  Json json{{"name", condition.name}, {"settings", Json::object()}, {"runs", Json::array()}};
  for (const auto& [key, value] : condition.varied.values) {
    json["settings"][key] = std::visit([](const auto& held) { return Json(held); }, value);
  }
  Json others = Json::object();
  for (const Pooled& score : pooled_scores(condition)) others[score.id] = pooled_json(score);
  json.update(pooled_json(compared_likelihoods(condition.runs, standing, unit)));
  json.update({{"in_pixels", standing.in_pixels},
               {"comparable_set", standing.set < 0 ? Json() : Json(standing.set + 1)},
               {"gain", nullptr},
               {"verdict", standing.verdict},
               {"scores", others}});
  if (const std::optional<Gain>& gain = standing.gain) {
    json["gain"] = {{"mean", convert(gain->mean)},
                    {"standard_error", convert(gain->standard_error)},
                    {"margin", convert(gain->margin.value_or(NAN))}};
  }
  return json;
}

}  // namespace

Report pooled_report(const std::vector<Condition>& conditions, int reference, LikelihoodUnit unit) {
  const std::vector<Standing> found = standings(conditions, reference);
  Report report{.text = to_columns(condition_text(conditions, found, unit))};
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    report.json["conditions"].push_back(condition_json(conditions[i], found[i], unit));
  }
  report.text += "Figures are means ± deviations over seeds. A gain has its standard error.\n";
  if (std::ranges::count(found, 1, &Standing::set) > 0) {
    report.text += "Likelihoods compare only within a set, which shares its held-out patches.\n";
  }
  if (const Table coherence = coherence_text(conditions); !coherence.rows.empty()) {
    report.text += "\n" + to_columns(coherence);
  }
  return report;
}

void ContrastOptions::declare(Options& options) {
  options.add("--match", &match_, "Match filters and groups between seeds and between conditions");
  options.add("--cross", &cross_, "Score every model on the held-out patches of every data set");
}

void ContrastOptions::add_to(Report& report, const std::vector<Condition>& conditions,
                             int reference, const EvaluationOptions& evaluation,
                             Console& console) const {
  if (match_) {
    const auto found = agreements(conditions, reference, console.progress("Matching"));
    report.text += found.empty() ? "\nNo two runs have filters on patches of one shape.\n"
                                 : "\n" + to_columns(agreement_text(conditions, found));
    Json& list = report.json["matches"] = Json::array();
    for (const Agreement& agreement : found) {
      Json& json = list.emplace_back(Json{{"first", conditions[agreement.first].name},
                                          {"second", conditions[agreement.second].name},
                                          {"matched", agreement.similarity.id},
                                          {"chance", agreement.chance.value_or(NAN)}});
      json.update(pooled_json(agreement.similarity));
    }
  }
  if (!cross_) return;
  const CrossScores found = cross_scores(conditions, evaluation, console.progress("Cross-scoring"));
  report.text += "\n" + to_columns(cross_text(conditions, found)) +
                 "These are in nats per patch. Compare them within a column.\n";
  Json& list = report.json["cross"] = Json::array();
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    for (std::size_t data = 0; data < found.data.size(); ++data) {
      list.emplace_back(Json{{"model", conditions[i].name}, {"data", found.data[data]}})
          .update(pooled_json(found.scores[i][data]));
    }
  }
}

}  // namespace patchscope
