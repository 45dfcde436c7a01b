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

void export_figure(QWidget& window, const Sight& sight) {
  (new FigureDialog(window, sight.scene, FigureDialog::Product::figure, sight.view))->open();
}

void export_animation(QWidget& window, const Sight& sight) {
  (new FigureDialog(window, sight.scene, FigureDialog::Product::animation))->open();
}

void export_samples(QWidget& window, const Sight& sight) {
  open_samples_dialog(window, sight.scene);
}

void export_weights(QWidget& window, const Sight& sight) {
  choose_file(window, to_qt(sight.scene.run.name + " weights"), {"NumPy (*.npz)", "MATLAB (*.mat)"},
              [&window, scene = sight.scene](const Path& path) {
                ExportPanel::writing(window, path, [path, scene](const Progress&) {
                  write_weights(path, weights_record(scene.model(), *scene.run.preprocess));
                });
              });
}

void export_report(QWidget& window, const Sight& sight) {
  choose_file(window, to_qt(sight.scene.run.name + " report"), {"PDF (*.pdf)"},
              [&window, scene = sight.scene](const Path& path) {
                ExportPanel::writing(window, path, [path, scene](const Progress& progress) {
                  write_report(path, scene.run, progress);
                });
              });
}

}  // namespace

void add_export_actions(QMenu& menu, QWidget& window,
                        const std::function<std::optional<Sight>()>& sight) {
  const auto add = [&](const QString& label, const QString& tip,
                       void (*begin)(QWidget&, const Sight&)) {
    QAction* action = menu.addAction(label, &window, [&window, sight, begin] {
      if (const std::optional<Sight> now = sight()) begin(window, *now);
    });
    action->setToolTip(tip);
    // Only while the menu is open, or a shortcut would stay off after a model has come.
    QObject::connect(&menu, &QMenu::aboutToShow, action,
                     [action, sight] { action->setEnabled(sight().has_value()); });
    QObject::connect(&menu, &QMenu::aboutToHide, action, [action] { action->setEnabled(true); });
    return action;
  };
  menu.setToolTipsVisible(true);
  QAction* figure =
      add("&Figure…", "Any view, or several together, as PDF, SVG or PNG", export_figure);
  figure->setObjectName("export-figure");
  figure->setShortcut(Qt::CTRL | Qt::Key_E);
  add("&Animation…", "The run’s history, as a video or as numbered frames", export_animation);
  add("&Report…", "A PDF with the methods, the likelihood, the main figures and the settings",
      export_report);
  menu.addSeparator();
  add("&Samples…", "Any number, as images or as a NumPy array", export_samples);
  add("&Weights…", "The parameters and the preprocessing, for NumPy or MATLAB", export_weights);
}

void export_table(QWidget& parent, const Table& table, const QString& name) {
  choose_file(parent, name, {"CSV (*.csv)", "LaTeX (*.tex)", "Markdown (*.md)"},
              [&parent, table](const Path& path) {
                ExportPanel::writing(parent, path, [path, table](const Progress& progress) {
                  write_table(path, table, progress);
                });
              });
}

}  // namespace patchscope
