#include <QSignalSpy>
#include <QtWidgets>

#include "core/base/atomic_file.h"
#include "core/run/applied.h"
#include "core/storage/run_writer.h"
#include "tests/support/suite.h"
#include "tests/ui/window/window_rig.h"
#include "ui/export/export_panel.h"
#include "ui/export/figure_dialog.h"
#include "ui/figures/catalogue.h"

namespace patchscope {

using test::eventually;

/// The window never loses a run, and says what went wrong.
class RunSafetyTest : public QObject {
  Q_OBJECT

 private slots:
  void closing_asks_and_waits_for_the_save() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    rig.answer(QMessageBox::Cancel);
    rig.window().close();
    QTest::qWait(20);
    QVERIFY(rig.window().isVisible());

    rig.answer(QMessageBox::Save);
    rig.answer_with_file(rig.path("kept.h5"));
    rig.window().close();
    QVERIFY(eventually([&] { return !rig.window().isVisible(); }));
    QCOMPARE(load_run(rig.path("kept.h5")).latest->iteration,
             rig.document().run().latest->iteration);
  }

  void closing_asks_during_an_export() {
    test::WindowRig rig;
    new ExportPanel(rig.window(), "Writing", "", [](const Progress& progress) {
      for (;; QThread::msleep(1)) progress.check();
    });
    rig.answer(QMessageBox::No);
    rig.window().close();
    QTest::qWait(20);
    QVERIFY(rig.all_answered() && rig.window().isVisible());
    rig.answer(QMessageBox::Yes);
    rig.window().close();
    QVERIFY(eventually([&] { return !rig.window().isVisible(); }));
  }

  void a_new_name_is_unsaved_work() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    QVERIFY(rig.save_as("run.h5"));
    rig.document().rename("Another name");
    QVERIFY(rig.document().modified());
  }

  void overwriting_asks() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    write_file(rig.path("taken.h5"), "mine");
    rig.answer_with_file(rig.path("taken"));
    rig.answer(QMessageBox::Yes);
    rig.action("save").trigger();
    QVERIFY(rig.all_answered());
    QVERIFY(eventually([&] { return !rig.document().saving(); }));
    QVERIFY(is_run_file(rig.path("taken.h5")));
  }

  void saving_merges_with_another_program_or_says_why_not() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    QVERIFY(rig.save_as("run.h5"));
    const std::filesystem::path path = rig.path("run.h5");
    const auto step_and_save = [&] {
      rig.action("step").trigger();
      rig.action("save").trigger();
      return eventually([&] { return !rig.document().saving(); });
    };
    Run other = load_run(path);
    const std::int64_t start = other.latest->iteration;
    RunWriter writer(path, other);
    other.extras[kClassificationExtra] = std::make_shared<Record>();
    writer.save(other);
    QVERIFY(step_and_save());
    QCOMPARE(load_run(path).latest->iteration, start + 1);
    QVERIFY(load_run(path).extras.contains(kClassificationExtra));

    {
      RunWriter holder(path);
      holder.load_to_change(RunPart::model, "train");
      QVERIFY(step_and_save());
      QVERIFY(rig.notices().contains("held by"));
    }
    save_run(path, other, Existing::overwrite);
    QVERIFY(step_and_save());
    QVERIFY(rig.notices().contains("Save under another name"));
    QVERIFY(rig.document().modified());
    QCOMPARE(load_run(path).latest->iteration, start);
  }

  void an_export_never_replaces_a_training_image() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const QImage photograph(rig.path("images/0.png").c_str());
    const FigurePtr figure = draw_views({.run = rig.document().run()}, {"filters-phi"});
    ExportPanel* task =
        (new FigureDialog(rig.window(), figure, "filters"))->export_to(rig.path("images/0.png"));
    QVERIFY(QSignalSpy(task, &ExportPanel::failed).wait(20000));
    QVERIFY(task->message().contains("is an input"));
    QCOMPARE(QImage(rig.path("images/0.png").c_str()), photograph);
  }

  void a_slow_step_can_be_cancelled() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const std::int64_t start = rig.document().run().latest->iteration;
    rig.document().set("train.leapfrog_steps", 100);
    for (int i = 0; i < 2000; ++i) rig.document().step();
    auto* cancel = rig.window().findChild<QWidget*>("stepping")->findChild<QPushButton*>();
    QVERIFY(eventually([&] { return cancel->isVisible(); }));
    cancel->click();
    QVERIFY(rig.save_as("run.h5"));
    QVERIFY(load_run(rig.path("run.h5")).latest->iteration < start + 2000);
  }

  void a_failed_save_is_reported_and_the_run_stays_unsaved() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    rig.document().save_as(rig.path("no such folder/run.h5"));
    QVERIFY(eventually([&] { return rig.notices().contains("no such folder"); }));
    QVERIFY(rig.document().modified());
    QVERIFY(rig.save_as("second try.h5"));
  }

  void rescued_work_is_offered_at_the_next_start() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const Record model = rig.document().run().model().record();
    rig.document().rescue();
    rig.relaunch();
    QVERIFY(rig.press("Later"));
    rig.relaunch();
    QVERIFY(rig.press("Recover"));
    QVERIFY(eventually([&] { return rig.workspace().current() != nullptr; }));
    QVERIFY(rig.document().run().model().record() == model);
    QVERIFY(rig.document().modified());
    rig.relaunch();
    QCOMPARE(rig.notices(), "");
  }

  void moved_data_are_asked_for() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    QVERIFY(rig.save_as("run.h5"));
    const std::int64_t saved_at = rig.document().run().latest->iteration;
    rig.relaunch();
    std::filesystem::rename(rig.path("images"), rig.path("moved"));
    rig.drop({rig.path("run.h5")});
    QVERIFY(eventually([&] { return rig.workspace().current() != nullptr; }));
    QCOMPARE(rig.notices(), "");

    rig.action("step").trigger();
    QVERIFY(eventually([&] { return rig.notices().contains("images"); }));
    rig.answer_with_file(rig.path("moved"));
    QVERIFY(rig.press("Find Folder…"));
    QVERIFY(eventually([&] { return rig.document().run().latest->iteration == saved_at + 1; }));
  }

  void a_file_that_another_process_writes_is_followed() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    QVERIFY(rig.save_as("watched.h5"));
    rig.action("step").trigger();
    QVERIFY(rig.save_as("later.h5"));
    const std::int64_t later = rig.document().run().latest->iteration;
    rig.relaunch();
    rig.drop({rig.path("watched.h5")});
    QVERIFY(eventually([&] { return rig.workspace().current() != nullptr; }));
    QCOMPARE(rig.document().run().latest->iteration, later - 1);
    std::filesystem::rename(rig.path("later.h5"), rig.path("watched.h5"));
    QVERIFY(eventually([&] { return rig.document().run().latest->iteration == later; }));
    QVERIFY(rig.widget<QLabel>("status").text().startsWith("Following"));
  }

  void bad_input_is_named_and_loses_nothing() {
    test::WindowRig rig;
    std::filesystem::create_directory(rig.path("empty"));
    rig.drop({rig.path("empty")});
    QVERIFY(eventually([&] { return rig.notices().contains("empty"); }));
    QVERIFY(rig.press("Close"));

    QVERIFY(rig.train_tiny_model());
    const Record model = rig.document().run().model().record();
    write_file(rig.path("damaged.h5"), "not HDF5");
    rig.window().opener().open_runs({rig.path("damaged.h5")});
    QVERIFY(eventually([&] { return rig.notices().contains("damaged.h5"); }));

    rig.document().set_data_paths({.train = {rig.path("empty")}});
    rig.document().reset();
    QVERIFY(eventually([&] { return rig.notices().contains("empty"); }));
    QVERIFY(rig.document().run().model().record() == model);
    QVERIFY(rig.document().modified());
  }
};

PATCHSCOPE_TEST(RunSafetyTest)

}  // namespace patchscope

#include "run_safety_test.moc"
