#include <fmt/format.h>

#include "app/command.h"
#include "app/qt/figure_options.h"
#include "core/base/atomic_file.h"
#include "core/base/error.h"
#include "core/export/extension.h"
#include "ui/figures/amended.h"
#include "ui/figures/catalogue.h"
#include "ui/text.h"

namespace patchscope {
namespace {

/// History is thinned, so this is the latest moment kept that is no later than `iteration`.
SnapshotPtr moment_at(const Run& run, std::int64_t iteration) {
  if (iteration == run.latest->iteration) return run.latest;
  if (iteration > run.latest->iteration) {
    throw InputError(fmt::format("There is no iteration {}: the run ends at {}.", iteration,
                                 run.latest->iteration));
  }
  const auto later = std::ranges::upper_bound(run.history, iteration, {}, &Snapshot::iteration);
  if (later == run.history.begin()) {
    throw InputError(fmt::format("The run's history does not go back to iteration {}.", iteration));
  }
  return *(later - 1);
}

Report listed_views(const Scene& scene) {
  Report report{.json = {{"views", Json::array()}}};
  for (const View& view : views_of(scene)) {
    report.json["views"].push_back(view.name);
    report.text += view.name + "\n";
  }
  return report;
}

class FigureCommand : public Command {
 public:
  void declare(Options& options) override {
    figure_.declare(options);
    options.add("--iteration", &iteration_, "A moment of the history (default: the last)")
        .value_name("N")
        .range(0, 1e18);
    options.add("--title", &title_, "A title over the whole figure").value_name("TEXT");
    options
        .add("--panel-title", &panel_titles_, "Replaces the next panel's title; '' leaves it out")
        .value_name("TEXT");
    options.add("--note", &notes_, "Replaces the next plot's note; '' leaves it out")
        .value_name("TEXT");
    const Option out = options.add_output(
        "--out", &out_, "The picture as .png, .pdf or .svg, or its numbers as .csv, .tex or .md");
    options.add("--list", &list_, "Print the names of the views that this run can draw")
        .excludes(out);
  }

  Report run(Console& console) override {
    if (list_) return listed_views(figure_.scene());
    if (figure_.views.empty() || out_.empty()) {
      throw InputError(
          "Name a view and a file, as in: figure RUN.h5 samples --out samples.pdf. --list prints "
          "the views.");
    }
    const std::string extension = require_extension(out_, figure_extensions());
    Scene scene = figure_.scene();
    require_writable(out_);
    if (iteration_ >= 0) scene.snapshot = moment_at(scene.run, iteration_);
    if (iteration_ >= 0 && scene.moment().iteration != iteration_) {
      console.note(fmt::format("Iteration {} was not kept, so this is iteration {}.", iteration_,
                               scene.moment().iteration));
    }

    const auto application = offscreen_application();
    const FigurePtr figure =
        reworded(draw_views(scene, figure_.views, figure_.columns, console.progress("Drawing")),
                 rewording());
    write_figure(out_, *figure, figure_.format, console.progress("Writing"));

    Report report{.json = {{"out", out_.string()},
                           {"views", figure_.views},
                           {"iteration", scene.moment().iteration}}};
    if (!is_table_path(out_)) {
      const QSizeF size = printed_size(*figure, figure_.format, extension != ".png");
      report.json.update({{"width_mm", figure_.format.width_mm}, {"height_mm", size.height()}});
    }
    return report;
  }

 private:
  Rewording rewording() const {
    Rewording own{to_qt(title_)};
    for (const std::string& title : panel_titles_) own.wording.titles << to_qt(title);
    for (const std::string& note : notes_) own.wording.notes << to_qt(note);
    return own;
  }

  FigureOptions figure_;
  std::string title_;
  std::vector<std::string> panel_titles_;
  std::vector<std::string> notes_;
  std::filesystem::path out_;
  std::int64_t iteration_ = -1;
  bool list_ = false;
};

const bool kFigureEnrolled =
    enrol<FigureCommand>("figure", "Draw views of a run as PNG, PDF or SVG");

}  // namespace
}  // namespace patchscope
