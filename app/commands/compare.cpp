#include <fmt/format.h>

#include <algorithm>

#include "app/scoring_options.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/export/table.h"
#include "core/storage/run_file.h"

namespace patchscope {
namespace {

std::string in_columns(const std::vector<std::vector<std::string>>& cells) {
  std::vector<std::size_t> widths(cells.front().size());
  for (const std::vector<std::string>& row : cells) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto begins_character = [](char byte) { return (byte & 0xc0) != 0x80; };
      widths[i] = std::max<std::size_t>(widths[i], std::ranges::count_if(row[i], begins_character));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : cells) {
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      text += fmt::format("{:<{}}  ", row[i], widths[i]);
    }
    text += row.back() + "\n";
  }
  return text;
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
    for (std::size_t i = 0; i < runs.size(); ++i) {
      contenders.push_back(scoring_.score(runs[i], paths_[i], console));
    }

    const Comparison comparison = compare(contenders, reference_ - 1);
    const auto cells = comparison_cells(contenders, comparison, scoring_.unit());
    if (!out_.empty()) write_table(out_, table_of_text(cells));
    Report report{.json = {{"reference", contenders[comparison.reference].name},
                           {"unit", unit_name(scoring_.unit())}},
                  .text = in_columns(cells)};
    for (const ComparisonRow& row : comparison.rows) {
      report.json["runs"].push_back(row_json(row, runs[row.contender], contenders[row.contender]));
    }
    return report;
  }

 private:
  Json row_json(const ComparisonRow& row, const Run& run, const Contender& contender) const {
    Json json{{"file", contender.name},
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
  int reference_ = 1;
  std::filesystem::path out_;
};

const bool kCompareEnrolled =
    enrol<CompareCommand>("compare", "Rank runs by held-out likelihood, patch by patch");

}  // namespace
}  // namespace patchscope
