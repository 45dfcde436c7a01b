#include "ui/export/export_menu.h"

#include <QMenu>

#include "core/export/weights.h"
#include "ui/export/figure_dialog.h"
#include "ui/export/file_choice.h"
#include "ui/export/report.h"
#include "ui/export/samples_dialog.h"
#include "ui/text.h"

namespace patchscope {
namespace {

using Path = std::filesystem::path;

void export_figure(QWidget& window, const Scene& scene) {
  (new FigureDialog(window, scene, FigureDialog::Product::figure))->open();
}

void export_animation(QWidget& window, const Scene& scene) {
  (new FigureDialog(window, scene, FigureDialog::Product::animation))->open();
}

void export_weights(QWidget& window, const Scene& scene) {
  choose_file(window, to_qt(scene.run.name + " weights"), {"NumPy (*.npz)", "MATLAB (*.mat)"},
              [&window, scene](const Path& path) {
                ExportTask::writing(window, path, [path, scene](const Progress&) {
                  write_weights(path, weights_record(scene.model(), *scene.run.preprocess));
                });
              });
}

void export_report(QWidget& window, const Scene& scene) {
  choose_file(window, to_qt(scene.run.name + " report"), {"PDF (*.pdf)"},
              [&window, scene](const Path& path) {
                ExportTask::writing(window, path, [path, scene](const Progress& progress) {
                  write_report(path, scene.run, progress);
                });
              });
}

}  // namespace

void add_export_actions(QMenu& menu, QWidget& window,
                        const std::function<std::optional<Scene>()>& scene) {
  const auto add = [&](const QString& label, const QString& tip,
                       void (*begin)(QWidget&, const Scene&)) {
    QAction* action = menu.addAction(label, &window, [&window, scene, begin] {
      if (const std::optional<Scene> now = scene()) begin(window, *now);
    });
    action->setToolTip(tip);
    // Only while the menu is open, or a shortcut would stay off after a model has come.
    QObject::connect(&menu, &QMenu::aboutToShow, action,
                     [action, scene] { action->setEnabled(scene().has_value()); });
    QObject::connect(&menu, &QMenu::aboutToHide, action, [action] { action->setEnabled(true); });
    return action;
  };
  menu.setToolTipsVisible(true);
  add("&Figure…", "Any view, or several together, as PDF, SVG or PNG", export_figure)
      ->setShortcut(Qt::CTRL | Qt::Key_E);
  add("&Animation…", "The run’s history, as a video or as numbered frames", export_animation);
  add("&Report…", "A PDF with the methods, the likelihood, the main figures and the settings",
      export_report);
  menu.addSeparator();
  add("&Samples…", "Any number, as images or as a NumPy array", open_samples_dialog);
  add("&Weights…", "The parameters and the preprocessing, for NumPy or MATLAB", export_weights);
}

void export_table(QWidget& parent, const Table& table, const QString& name) {
  choose_file(parent, name, {"CSV (*.csv)", "LaTeX (*.tex)", "Markdown (*.md)"},
              [&parent, table](const Path& path) {
                ExportTask::writing(parent, path, [path, table](const Progress& progress) {
                  write_table(path, table, progress);
                });
              });
}

}  // namespace patchscope
