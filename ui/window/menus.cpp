#include "ui/window/menus.h"

#include <QMenuBar>
#include <QMessageBox>

#include "ui/widgets/theme.h"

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

void show_keys(QWidget* window) {
  QMessageBox::about(
      window, QObject::tr("Mouse and keys"),
      QObject::tr("<p>The menus show their shortcuts. Tab reaches every control and picture. In a "
                  "picture:</p><table cellspacing=6>"
                  "<tr><td><b>Click, arrow keys<td>Select a filter, a group or a patch"
                  "<tr><td><b>Double click, Enter<td>Open it on its own page"
                  "<tr><td><b>Ctrl+wheel, +, −, 0<td>Zoom in, zoom out, fit"
                  "<tr><td><b>Drag<td>Pan"
                  "<tr><td><b>Right click<td>Export or copy it</table>"));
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

}  // namespace

void add_menus(QMainWindow& window, const Commands& commands, const RunView& view, QMenu* exports) {
  QMenuBar* bar = window.menuBar();
  QMenu* file = bar->addMenu(QObject::tr("&File"));
  add_groups(file, {{commands.open_folder, commands.open_images, commands.open_run,
                     commands.recent->menuAction(), commands.demo},
                    {commands.save, commands.save_as},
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

  QMenu* help = bar->addMenu(QObject::tr("&Help"));
  help->addAction(QObject::tr("&Mouse and Keys"), Qt::Key_F1, [&window] { show_keys(&window); });
  help->addAction(QObject::tr("&About Patchscope"), [&window] { show_about(&window); });
}

}  // namespace patchscope
