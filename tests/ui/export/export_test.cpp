#include <QApplication>
#include <QClipboard>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QSettings>
#include <QSignalSpy>
#include <QTemporaryDir>

#include "core/base/error.h"
#include "tests/support/suite.h"
#include "tests/ui/figures/made_figures.h"
#include "ui/export/export_menu.h"
#include "ui/export/figure_dialog.h"
#include "ui/export/format_fields.h"
#include "ui/figures/catalogue.h"

namespace patchscope {
namespace {

void press_export(QWidget& window) {
  for (QPushButton* button : window.findChildren<QPushButton*>()) {
    if (button->text() == "&Export…" && button->isVisible()) return button->click();
  }
  QFAIL("There is no Export button.");
}

void answer_file_dialog(QWidget& window, const QString& path) {
  QDialog* dialog = window.findChild<QFileDialog*>();
  QVERIFY(dialog);
  dialog->findChild<QLineEdit*>("fileNameEdit")->setText(path);
  dialog->accept();
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

}  // namespace

class ExportTest : public QObject {
  Q_OBJECT

 private slots:
  void init() { QSettings().remove("export"); }

  void the_dialog_writes_what_it_previews() {
    QWidget window;
    const Scene scene = test::small_scene();
    auto* dialog = new FigureDialog(window, scene, FigureDialog::Product::figure);
    dialog->open();
    auto* list = dialog->findChild<QListWidget*>();
    list->findItems("Held-out log-likelihood", Qt::MatchExactly).first()->setSelected(true);
    dialog->findChild<QDoubleSpinBox*>("mm")->setValue(127);
    dialog->findChild<QDoubleSpinBox*>("dpi")->setValue(100);
    QTRY_VERIFY(!dialog->findChild<QLabel*>("preview")->pixmap().isNull());

    const QString file = folder_.filePath("two.png");
    QVERIFY(QSignalSpy(dialog->export_to(file.toStdString()), &ExportPanel::succeeded).wait(20000));
    // Drawn in the background, and yet the same as on this thread.
    const FigurePtr both = draw_views(scene, {"filters-phi", "likelihood"});
    QCOMPARE(QImage(file), render_image(*both, {.width_mm = 127, .dpi = 100}));
    QCOMPARE(remembered_format().width_mm, 127);
  }

  void each_entry_of_the_menu_writes_its_file() {
    QWidget window;
    QMenu menu;
    add_export_actions(menu, window, [] { return Sight{test::small_scene()}; });
    const std::map<QString, QString> files{{"&Figure…", "a.pdf"},
                                           {"&Animation…", "b.mp4"},
                                           {"&Report…", "c.pdf"},
                                           {"&Samples…", "d.png"},
                                           {"&Weights…", "e.npz"}};
    for (QAction* action : menu.actions()) {
      if (action->isSeparator()) continue;
      action->trigger();
      if (auto* dialog = window.findChild<FigureDialog*>()) QTRY_VERIFY(dialog->figure());
      if (!window.findChild<QFileDialog*>()) press_export(window);
      // The extension is left for the dialog to add.
      const QString file = folder_.filePath(files.at(action->text()));
      answer_file_dialog(window, file.chopped(4));
      QTRY_VERIFY2_WITH_TIMEOUT(QFileInfo(file).size() > 100, qPrintable(file), 30000);
    }
  }

  void a_figure_goes_to_the_clipboard() {
    QWidget window;
    ExportPanel* task = copy_figure(window, draw_views(test::small_scene(), {"likelihood"}),
                                    {.width_mm = 127, .dpi = 100});
    QVERIFY(QSignalSpy(task, &ExportPanel::succeeded).wait(20000));
    QCOMPARE(QApplication::clipboard()->image().width(), 500);
    QVERIFY(QApplication::clipboard()->mimeData()->data("image/svg+xml").contains("Iteration"));
  }

  void a_failure_names_its_cause() {
    QWidget window;
    auto* dialog =
        new FigureDialog(window, draw_views(test::small_scene(), {"samples"}), "samples");
    ExportPanel* task = dialog->export_to(folder_.filePath("<b>missing/a.pdf").toStdString());
    QVERIFY(QSignalSpy(task, &ExportPanel::failed).wait(20000));
    QVERIFY(task->message().contains("<b>missing/a.pdf: No such file or directory"));
    QCOMPARE(task->findChild<QLabel*>()->textFormat(), Qt::PlainText);
  }

  void a_figure_reports_its_progress_and_stops_half_way() {
    const FigurePtr figure = draw_views(test::small_scene(), {"samples", "filters-phi"});
    for (const char* name : {"half.png", "half.pdf", "half.svg", "half.csv"}) {
      std::stop_source stop;
      double reached = 0;
      const Progress progress{stop.get_token(), [&](double share) {
                                reached = std::max(reached, share);
                                if (share > 0.3) stop.request_stop();
                              }};
      const std::filesystem::path path = folder_.filePath(name).toStdString();
      QVERIFY_THROWS_EXCEPTION(Cancelled, write_figure(path, *figure, {.dpi = 100}, progress));
      QVERIFY2(reached < 0.6 && !exists(path), name);
    }
  }

  void cancel_ends_an_export_and_leaves_no_file() {
    QWidget window;
    remember_format({.width_mm = 180, .dpi = 1200});
    auto* dialog =
        new FigureDialog(window, draw_views(test::small_scene(), {"samples"}), "samples");
    const QPointer<ExportPanel> task =
        dialog->export_to(folder_.filePath("large.png").toStdString());
    task->findChild<QPushButton*>()->click();
    QTRY_VERIFY(!task);
    wait_for_jobs();
    QVERIFY(!QFile::exists(folder_.filePath("large.png")));
  }

  void closing_the_window_stops_an_export_that_draws_plots() {
    auto window = std::make_unique<QWidget>();
    std::atomic<int> drawn = 0;
    new ExportPanel(*window, "Drawing", "Drawn",
                    [&drawn, figure = draw_views(test::small_scene(), {"likelihood"})](
                        const Progress& progress) {
                      for (;; progress.check(), ++drawn) render_svg(*figure, {});
                    });
    QTRY_VERIFY(drawn > 0);
    window.reset();
    wait_for_jobs();
    const int at_closing = drawn;
    QTest::qWait(50);
    QCOMPARE(drawn, at_closing);
  }

 private:
  QTemporaryDir folder_;
};

PATCHSCOPE_TEST(ExportTest)

}  // namespace patchscope

#include "export_test.moc"
