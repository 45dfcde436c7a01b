#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/pooled_report.h"
#include "app/scoring_options.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/experiment/pooling/tables.h"
#include "core/export/extension.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

/// In the order of the ranks, with every figure in a column of its own.
Table comparison_numbers(const std::vector<Contender>& contenders, const Comparison& comparison,
                         LikelihoodUnit unit) {
  Table table{.headings = {"rank", "run", "model", "size", "log_likelihood", "standard_error",
                           "gain", "gain_standard_error", "estimator_error", "settled", "unit",
                           "space", "not_ranked"}};
  for (const ComparisonRow& row : comparison.rows) {
    const Contender& contender = contenders[row.contender];
    const auto convert = [&](double nats) { return in_unit(nats, unit, row.shown.dimension); };
    const PairedDifference gain = row.gain.value_or(PairedDifference{NAN, NAN});
    table.rows.push_back(
        {row.rank > 0 ? std::to_string(row.rank) : "", contender.name, contender.summary.title,
         1.0 * contender.summary.size, convert(row.shown.log_likelihood),
         convert(row.shown.standard_error), convert(gain.mean), convert(gain.standard_error),
         convert(row.shown.estimator_error), row.shown.settled ? 1.0 : 0.0,
         std::string(unit_name(unit)), comparison.in_pixels && row.rank > 0 ? "pixels" : "whitened",
         row.obstacle});
  }
  return table;
}

/// The run as if the patches that were scored were its own, and the scores were stored with it.
Run as_scored(Run run, const Contender& contender) {
  auto patches = std::make_shared<RunPatches>(*run.patches);
  patches->held_out = contender.held_out;
  patches->facts = contender.facts;
  run.patches = std::move(patches);
  run.evaluation = run.stamped(contender.evaluation);
  return run;
}

/// Ranks and paired gains would make the chance differences between seeds look like effects.
Table without_ranks(Table table) {
  for (const char* heading : {"Rank", "Paired gain"}) {
    const auto column = std::ranges::find(table.headings, heading) - table.headings.begin();
    table.headings.erase(table.headings.begin() + column);
    for (std::vector<Cell>& row : table.rows) row.erase(row.begin() + column);
  }
  return table;
}

class CompareCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("runs", &paths_, "The runs to compare").value_name("RUN.h5").required();
    scoring_.declare(options);
    options.add("--reference", &reference_, "Which run the gains are over, counting from 1")
        .range(1, 1e4)
        .show_default();
    options.add_output("--out", &out_, "Also write the table").value_name("FILE.csv|.tex|.md");
    contrasts_.declare(options);
  }

  Report run(Console& console) override {
    if (reference_ > std::ssize(paths_)) {
      throw InputError(fmt::format("--reference should be from 1 to {}.", paths_.size()));
    }
    if (!out_.empty() && !is_table_path(out_))
      throw InputError("--out should end in .csv, .tex or .md.");
    // A file that does not open is reported before any time goes into annealing.
    std::vector<Run> runs;
    for (const std::filesystem::path& path : paths_)
      runs.push_back(load_run(path, Reading::latest));
    if (!out_.empty()) require_writable(out_);
    std::vector<Contender> contenders;
    std::vector<Run> scored;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      Contender& contender = contenders.emplace_back(scoring_.score(runs[i], paths_[i], console));
      // A run goes by its file unless it has a name of its own, which no other has.
      if (runs[i].name != paths_[i].stem() &&
          std::ranges::count(runs, runs[i].name, &Run::name) == 1)
        contender.name = runs[i].name;
      scored.push_back(as_scored(runs[i], contender));
    }

    const Comparison comparison = compare(contenders, reference_ - 1);
    const Table by_run = table_of_text(comparison_cells(contenders, comparison, scoring_.unit()));
    Report report{.json = {{"reference", paths_[comparison.reference].string()},
                           {"unit", unit_name(scoring_.unit())}},
                  .text = to_columns(by_run)};
    for (const ComparisonRow& row : comparison.rows) {
      report.json["runs"].push_back(row_json(row, runs[row.contender], contenders[row.contender]));
    }

    const std::vector<Condition> conditions = conditions_of(scored);
    const std::vector<int> indices = condition_indices(scored);
    const int reference = indices[comparison.reference];
    const bool pools_seeds = conditions.size() < runs.size();
    Report pooled = pooled_report(conditions, reference, scoring_.unit());
    for (std::size_t i = 0; i < runs.size(); ++i)
      pooled.json["conditions"][indices[i]]["runs"].push_back(paths_[i].string());
    report.json.update(pooled.json);
    if (pools_seeds) report.text = pooled.text + "\n" + to_columns(without_ranks(by_run));
    if (!pools_seeds && comparison.rows.front().rank > 0) {
      report.text += "Each gain is of one seed, and its error leaves out how far seeds differ.\n";
    }

    if (!out_.empty() && require_extension(out_, {".csv", ".tex", ".md"}) == ".csv") {
      write_table(out_, comparison_numbers(contenders, comparison, scoring_.unit()));
    } else if (!out_.empty()) {
      write_table(out_, pools_seeds ? condition_text(conditions, standings(conditions, reference),
                                                     scoring_.unit())
                                    : by_run);
    }
    contrasts_.add_to(report, conditions_of(runs), reference, scoring_.evaluation(), console);
    return report;
  }

 private:
  Json row_json(const ComparisonRow& row, const Run& run, const Contender& contender) const {
    Json json{{"file", paths_[row.contender].string()},
              {"name", run.name},
              {"kind", run.model().kind()},
              {"model", contender.summary.title},
              {"size", contender.summary.size},
              {"rank", row.rank > 0 ? Json(row.rank) : Json()},
              {"not_ranked", row.obstacle.empty() ? Json() : Json(row.obstacle)},
              {"gain", nullptr}};
    if (row.gain) {
      const auto convert = [&](double nats) {
        return in_unit(nats, scoring_.unit(), row.shown.dimension);
      };
      json["gain"] = {{"mean", convert(row.gain->mean)},
                      {"standard_error", convert(row.gain->standard_error)},
                      {"estimator_error", convert(row.gain->estimator_error)}};
    }
    json.update(scoring_.to_json(contender));
    return json;
  }

  std::vector<std::filesystem::path> paths_;
  ScoringOptions scoring_;
  ContrastOptions contrasts_;
  int reference_ = 1;
  std::filesystem::path out_;
};

const bool kCompareEnrolled =
    enrol<CompareCommand>("compare", "Rank runs by held-out likelihood, patch by patch");

}  // namespace
}  // namespace patchscope
