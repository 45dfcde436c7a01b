#include "ui/window/menus.h"

#include <QMenuBar>
#include <QMessageBox>

#include "ui/widgets/theme.h"
#include "ui/window/manual.h"
#include "ui/window/page_list.h"

namespace patchscope {
namespace {

void add_groups(QMenu* menu, const std::vector<QList<QAction*>>& groups) {
  for (const QList<QAction*>& group : groups) {
    menu->addActions(group);
    menu->addSeparator();
  }
}

void add_view_menu(QMainWindow& window, const RunView& view) {
  QMenu* menu = window.menuBar()->addMenu(QObject::tr("&View"));
  add_groups(menu, {view.pages().menu_actions(),
                    view.history().menu_actions(),
                    {view.side_panel_toggle(), view.inspector_toggle()}});
  for (QAction* action : menu->actions()) action->setIconVisibleInMenu(false);

  QAction* dark =
      menu->addAction(QObject::tr("&Dark Theme"), QObject::tr("Ctrl+Shift+D"),
                      [](bool on) { set_preferred_theme(on ? Theme::dark : Theme::light); });
  dark->setObjectName("dark");
  dark->setCheckable(true);
  dark->setChecked(preferred_theme() == Theme::dark);
  menu->addAction(QObject::tr("&Full Screen"), Qt::Key_F11, [&window] {
    window.setWindowState(window.windowState() ^ Qt::WindowFullScreen);
  });
}

void show_about(QWidget* window) {
  QMessageBox::about(
      window, QObject::tr("About Patchscope"),
      QObject::tr(
          "<h3>Patchscope</h3><p>Watch models of image patches learn, and steer them while "
          "they do.</p><p>After Culpepper, Sohl-Dickstein and Olshausen (2011), and Ranzato "
          "and Hinton (2010).</p><p>Free software under the GNU General Public License, "
          "version 3 or later.</p>"));
}

void add_help_menu(QMainWindow& window, const RunView& view, const QList<QAction*>& experiments) {
  QMenu* help = window.menuBar()->addMenu(QObject::tr("&Help"));
  help->setToolTipsVisible(true);
  help->addAction(QObject::tr("Help on This &Page"), Qt::Key_F1,
                  [&window, &view] {
                    Manual::show_part(window, view.isVisible()
                                                  ? manual_part(view.pages().current().title())
                                                  : "tour.md");
                  })
      ->setObjectName("help");
  for (const auto& [label, part] : {std::pair(QObject::tr("&Manual"), "tour.md"),
                                    {QObject::tr("&Glossary"), "glossary.md"},
                                    {QObject::tr("Mouse and &Keys"), "tour.md#mouse-and-keys"}}) {
    help->addAction(label, [&window, part = part] { Manual::show_part(window, part); });
  }
  help->addSeparator();
  help->addMenu(QObject::tr("Guided &Experiments"))->addActions(experiments);
  help->addSeparator();
  help->addAction(QObject::tr("&About Patchscope"), [&window] { show_about(&window); });
}

}  // namespace

void add_menus(QMainWindow& window, const Commands& commands, const RunView& view, QMenu* exports,
               const QList<QAction*>& experiments) {
  QMenuBar* bar = window.menuBar();
  QMenu* file = bar->addMenu(QObject::tr("&File"));
  add_groups(file,
             {{commands.open_folder, commands.open_images, commands.open_run, commands.open_study,
               commands.recent->menuAction(), commands.reopen, commands.demo},
              {commands.save, commands.save_as, commands.save_all},
              {commands.load_settings, commands.save_settings},
              {commands.close_run}});
  file->addAction(QObject::tr("&Quit"), QObject::tr("Ctrl+Q"), &window, &QWidget::close);

  add_groups(bar->addMenu(QObject::tr("&Edit")),
             {{commands.undo, commands.redo}, {commands.deselect, commands.rename}});
  add_groups(bar->addMenu(QObject::tr("&Run")),
             {{commands.train, commands.train_for, commands.step, commands.reset},
              {commands.fork, commands.resume, commands.presets->menuAction()}});
  add_view_menu(window, view);
  bar->addMenu(exports);

  add_help_menu(window, view, experiments);
}

}  // namespace patchscope
