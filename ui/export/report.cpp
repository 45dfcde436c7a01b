#include "ui/export/report.h"

#include <array>

#include "core/base/atomic_file.h"
#include "core/export/extension.h"
#include "core/export/methods.h"
#include "core/models/capabilities.h"
#include "core/run/contender.h"
#include "ui/export/report_pages.h"
#include "ui/figures/catalogue.h"
#include "ui/text.h"

namespace patchscope {
namespace {

constexpr int kMostScoredPatches = 1000;

/// The beginnings of the names of the views that a report shows, in its order.
constexpr std::array kReportedViews{"filters-",
                                    "groups-",
                                    "gabors-",
                                    "texture",
                                    "samples-and-data",
                                    "likelihood",
                                    "curve-sample-distance",
                                    "prior"};

std::optional<Evaluation> evaluation_for_report(const Run& run, const Progress& progress) {
  if (const Evaluation* stored = run.current_evaluation()) {
    return contender_of(run, *stored).evaluation;
  }
  if (run.patches->held_out.empty() || !run.model().offers<Scorer>()) return std::nullopt;
  Contender contender = contender_of(run, {});
  contender.keep_first(kMostScoredPatches);
  contender.score(run.model(), {.effort = 1, .cross_check = false}, progress);
  return contender.evaluation;
}

std::vector<View> reported_views(const Scene& scene) {
  const std::vector<View> all = views_of(scene);
  std::vector<View> views;
  for (const char* beginning : kReportedViews) {
    std::ranges::copy_if(all, std::back_inserter(views),
                         [&](const View& view) { return view.name.starts_with(beginning); });
  }
  if (scene.run.patches->held_out.empty()) views.push_back(find_view(scene, "samples"));
  return views;
}

}  // namespace

int write_report(const std::filesystem::path& path, const Run& run, const Progress& progress) {
  require_extension(path, {".pdf"});
  require_writable(path);
  const std::optional<Evaluation> evaluation = evaluation_for_report(run, progress.part(0, 0.5));
  const Summary summary = run.model().summary();

  ReportPages pages(to_qt(run.name.empty() ? summary.title : run.name));
  pages.add_paragraph(to_qt(summary.title + ":  " + summary.equation));

  pages.add_heading("Methods");
  const Methods methods = describe_methods(run, evaluation ? &*evaluation : nullptr);
  pages.add_paragraph(to_qt(methods.text));
  for (const std::string& reference : methods.references) pages.add_paragraph(to_qt(reference));

  if (evaluation) {
    pages.add_heading("Held-out log-likelihood");
    pages.add_table(likelihood_table(run, *evaluation));
    pages.add_paragraph(to_qt(evaluation->verdict));
  }
  if (run.patches->training_count > 0) {
    pages.add_heading("Data");
    pages.add_table(data_table(run));
  }

  const Scene scene{.run = run};
  const std::vector<View> views = reported_views(scene);
  const double share = 0.5 / static_cast<double>(views.size());
  for (int i = 0; i < std::ssize(views); ++i) {
    const Progress part = progress.part(0.5 + i * share, 0.5 + (i + 1) * share);
    part.report(0);
    pages.add_figure(*views[i].draw(scene, part), "Figure " + QString::number(i + 1) + ". " +
                                                      views[i].title + ". " + views[i].caption);
  }

  if (run.patches->training_count > 0) {
    pages.add_heading("Settings");
    pages.add_table(settings_table(run));
  }
  if (!run.changes.empty()) {
    pages.add_heading("Changes during training");
    pages.add_table(changes_table(run));
  }
  write_file(path, pages.finish().toStdString());
  return pages.count();
}

}  // namespace patchscope
