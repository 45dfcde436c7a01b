#include "ui/pages/compare/standings.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/run/contender.h"

namespace patchscope {

Standings standings(const std::vector<ComparedRun>& runs, int reference, LikelihoodUnit unit) {
  Standings result{.rows = std::vector<Standings::Row>(runs.size())};
  if (runs.empty()) return result;
  const Contender base = contender_of(runs.at(reference).run, {});
  std::vector<Contender> evaluated;
  std::vector<int> run_of;
  for (int i = 0; i < std::ssize(runs); ++i) {
    const Run& run = runs[i].run;
    Contender contender = contender_of(run, {});
    result.rows[i].obstacle = run.patches->held_out.empty()
                                  ? run.name + " holds only a model, and no held-out patches."
                                  : why_not_comparable(contender, base).value_or("");
    if (!run.evaluation) continue;
    contender.evaluation = run.evaluation->evaluation;
    evaluated.push_back(std::move(contender));
    run_of.push_back(i);
  }
  if (evaluated.empty()) return result;

  const auto found = std::ranges::find(run_of, reference);
  const Comparison comparison =
      compare(evaluated, found == run_of.end() ? 0 : found - run_of.begin());
  auto cells = comparison_cells(evaluated, comparison, unit);
  for (std::size_t i = 0; i < comparison.rows.size(); ++i) {
    const auto cell = [&](std::string_view heading) -> std::string& {
      const auto column = std::ranges::find_if(
          cells.front(), [&](const std::string& text) { return text.starts_with(heading); });
      return cells[i + 1].at(column - cells.front().begin());
    };
    const int index = run_of[comparison.rows[i].contender];
    if (const Run& run = runs[index].run; !run.current_evaluation()) {
      cell("Note") = fmt::format("at iteration {}; {}", run.evaluation->iteration, cell("Note"));
    }
    Standings::Row& row = result.rows[index];
    row = {cell("Rank"),      cell("Log-likelihood"), cell("Paired gain"),
           cell("Estimator"), cell("Note"),           row.obstacle};
  }
  result.table = table_of_text(cells);
  return result;
}

}  // namespace patchscope
