#include <QLineEdit>
#include <QListWidget>
#include <QTextBrowser>
#include <QtWidgets>

#include "core/base/resources.h"
#include "core/config/schema.h"
#include "core/models/bilinear/recovery.h"
#include "core/storage/run_file.h"
#include "tests/support/suite.h"
#include "tests/ui/window/window_rig.h"
#include "ui/export/figure_dialog.h"
#include "ui/figures/views/group_choice.h"
#include "ui/pages/figure_view.h"
#include "ui/panels/history_slider.h"
#include "ui/widgets/theme.h"
#include "ui/window/page_list.h"

namespace patchscope {

using test::eventually;

class MainWindowTest : public QObject {
  Q_OBJECT

 private slots:
  void load_train_change_the_prior_save_and_reopen() {
    test::WindowRig rig;
    QVERIFY(rig.widget<QPushButton>("start-play").isEnabled());
    QVERIFY(!rig.action("train").isEnabled());
    QVERIFY(rig.train_tiny_model());
    QCOMPARE(rig.document().name(), "images");
    for (const char* name : {"overview-filters", "overview-groups", "overview-samples-and-data",
                             "overview-curve", "prior-density"}) {
      QVERIFY2(eventually([&] { return rig.widget<FigureView>(name).figure() != nullptr; }), name);
    }

    const FigurePtr samples = rig.widget<FigureView>("overview-samples-and-data").figure();
    const std::int64_t paused_at = rig.document().run().latest->iteration;
    rig.choose("model.prior", "exponential");
    QVERIFY(eventually([&] { return rig.document().run().changes.size() == 1; }));
    QVERIFY(eventually(
        [&] { return rig.widget<FigureView>("overview-samples-and-data").figure() != samples; }));
    QCOMPARE(rig.document().run().latest->iteration, paused_at);
    QVERIFY(rig.widget<QLabel>("equation").text().contains("exponential"));

    rig.action("step").trigger();
    QVERIFY(rig.save_as("saved"));
    const Record saved = rig.document().run().model().record();
    QCOMPARE(rig.document().run().latest->iteration, paused_at + 1);

    rig.relaunch();
    QVERIFY(rig.press("saved.h5"));
    QVERIFY(eventually([&] { return rig.workspace().current() != nullptr; }));
    QVERIFY(rig.document().run().model().record() == saved);
    QCOMPARE(rig.document().settings().text("model.prior"), "exponential");
    QVERIFY(!rig.document().modified());
    rig.action("train").trigger();
    QVERIFY(eventually([&] { return rig.document().run().latest->iteration > paused_at + 1; }));
    QVERIFY(rig.document().modified());
  }

  void no_other_window_flashes_up_at_the_start() {
    struct : QObject {
      int windows = 0;
      bool eventFilter(QObject* object, QEvent* event) override {
        if (event->type() == QEvent::Show && object->isWindowType()) ++windows;
        return false;
      }
    } shown;
    QApplication::instance()->installEventFilter(&shown);
    test::WindowRig rig;
    QCOMPARE(shown.windows, 1);
    const QWidget* choice = rig.window().findChild<QWidget*>("data-view");
    QVERIFY(choice->isVisibleTo(choice->parentWidget()));
  }

  void a_change_is_undone_and_an_absurd_value_is_refused() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const auto sigma = [&rig] { return rig.document().run().settings().number("model.sigma"); };
    const double original = sigma();
    rig.type("model.sigma", "0.25");
    QVERIFY(eventually([&] { return sigma() == 0.25; }));
    rig.action("undo").trigger();
    QVERIFY(eventually([&] { return sigma() == original; }));
    rig.action("redo").trigger();
    QVERIFY(eventually([&] { return sigma() == 0.25; }));

    for (const char* absurd : {"1e99", "-1", "nan", "0,5", "<b>x"}) {
      rig.type("model.sigma", absurd);
      QVERIFY2(rig.notices().contains(QString("“%1” is not allowed").arg(absurd)), absurd);
      QCOMPARE(rig.document().settings().number("model.sigma"), 0.25);
    }
  }

  void a_learned_sigma_shows_under_its_setting() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const auto* remark = rig.window().findChild<QLabel*>("model.sigma:remark");
    QVERIFY(remark && remark->isHidden());
    rig.document().set("train.learn_sigma", true);
    rig.document().train({.iterations = 100});
    QVERIFY(eventually([&] { return remark->isVisible(); }));
    QVERIFY(remark->text().startsWith("Learned"));
  }

  void a_setting_that_is_not_live_waits_for_a_reset() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    rig.workspace().select_filter(0, 5);
    rig.type("model.size", "8");
    QVERIFY(rig.notices().contains("starts again"));
    rig.answer(QMessageBox::Cancel);
    rig.action("reset").trigger();
    QVERIFY(rig.document().needs_reset());

    rig.answer(QMessageBox::Discard);
    QVERIFY(rig.press("Reset Now"));
    QVERIFY(eventually([&] { return rig.document().run().latest->iteration == 0; }));
    QCOMPARE(rig.document().run().model().banks()[0].vectors.rows(), 8);
    QCOMPARE(rig.workspace().selection().filter, -1);
    QCOMPARE(rig.notices(), "");
  }

  void history_goes_back_and_plays_to_the_end() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    auto& slider = rig.widget<QSlider>("history");
    QVERIFY(slider.maximum() > 0);
    const FigurePtr latest = rig.widget<FigureView>("overview-filters").figure();
    QTest::keyClick(&slider, Qt::Key_Home);
    QCOMPARE(rig.document().shown()->iteration, 0);
    QVERIFY(
        eventually([&] { return rig.widget<FigureView>("overview-filters").figure() != latest; }));
    rig.type("model.sigma", "0.2");
    QVERIFY(!rig.document().rewound());

    slider.setValue(std::max(0, slider.maximum() - 3));
    rig.action("play-history").trigger();
    QVERIFY(eventually([&] { return !rig.document().rewound(); }));
    QVERIFY(!rig.action("play-history").isChecked());
  }

  void fork_and_resume_take_the_moment_shown() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    Document& original = rig.document();
    const std::int64_t reached = original.run().latest->iteration;
    QVERIFY(!rig.action("resume").isEnabled());
    rig.widget<QSlider>("history").setValue(2);
    const SnapshotPtr moment = original.shown();
    rig.action("fork").trigger();
    QCOMPARE(rig.document().name(), "images from 2");
    QVERIFY(rig.document().run().model().record() == moment->model->record());
    QCOMPARE(original.run().latest->iteration, reached);

    rig.workspace().set_current(&original);
    rig.answer(QMessageBox::Discard);
    rig.action("resume").trigger();
    QCOMPARE(original.run().latest, moment);
    QVERIFY(original.training());
  }

  void undoing_a_change_of_prior_offers_the_earlier_weights() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const SnapshotPtr before = rig.document().run().latest;
    rig.choose("model.prior", "exponential");
    rig.action("step").trigger();
    QVERIFY(eventually([&] { return rig.document().run().latest->iteration > before->iteration; }));
    const auto& slider = dynamic_cast<HistorySlider&>(rig.widget<QSlider>("history"));
    QVERIFY(slider.changes_at(slider.x_of(before->iteration)).contains("to exponential"));
    rig.action("undo").trigger();
    QVERIFY(rig.press("Restore the Weights"));
    QVERIFY(rig.document().run().model().record() == before->model->record());
    QVERIFY(rig.document().run().changes.empty());
  }

  void a_click_selects_and_opens_the_inspector() {
    test::WindowRig rig;
    rig.window().opener().open_example(resource_folder("examples") / "bilinear.h5");
    QVERIFY(eventually([&] { return rig.workspace().current() != nullptr; }));
    auto& groups = rig.widget<FigureView>("overview-groups");
    QVERIFY(eventually([&] { return groups.figure() != nullptr; }));
    QVERIFY(!rig.action("right-panel").isChecked());
    QPoint point = groups.rect().center();
    while (point.x() > 0 && !groups.hit(point)) point -= QPoint(3, 1);
    QTest::mouseClick(&groups, Qt::LeftButton, {}, point);
    QCOMPARE(rig.workspace().selection().focus, Selection::Focus::group);
    QVERIFY(rig.action("right-panel").isChecked());
  }

  void another_kind_starts_beside_the_present_run() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const Document& first = rig.document();
    rig.choose("model.kind", "mcrbm");
    QVERIFY(eventually([&] { return rig.document().has_model(); }));
    QCOMPARE(rig.document().run().model().kind(), "mcrbm");
    QCOMPARE(rig.document().training_data(), first.training_data());
    QCOMPARE(rig.workspace().documents().size(), 2U);
    QVERIFY(eventually(
        [&] { return rig.widget<QWidget>("Overview").findChild<QTabBar*>("Bank")->count() == 2; }));
  }

  void samples_are_compared_with_the_patches() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    emit rig.workspace().request_page("Samples");
    for (const char* name :
         {"samples-and-data", "samples-contrast", "samples-spectrum", "samples-joint"}) {
      QVERIFY2(eventually([&] { return rig.widget<FigureView>(name).figure() != nullptr; }), name);
    }
    auto& view = rig.widget<FigureView>("samples-and-data");
    const QImage before = view.grab().toImage();
    QVERIFY(rig.press("New Draws"));
    QVERIFY(eventually([&] { return view.grab().toImage() != before; }));
  }

  void the_recovery_page_is_offered_for_data_from_a_known_model() {
    test::WindowRig rig;
    const Settings settings = with_value(preset_settings("recovery"), "data.patches", 500);
    rig.workspace().add(std::make_unique<Document>(settings, DataPaths{}));
    QVERIFY(eventually([&] { return rig.document().has_model(); }));
    emit rig.workspace().request_page("Recovery");
    auto& view = rig.widget<FigureView>("recovery");
    QVERIFY(eventually([&] { return view.figure() != nullptr; }));
    QCOMPARE(match_recovery(*rig.document().run().truth, rig.document().run().model()).size(), 3U);

    QVERIFY(rig.train_tiny_model());
    QVERIFY(!view.isVisible());
  }

  void stars_are_saved_and_the_export_dialog_starts_on_them() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    rig.workspace().select_group(0, 2);
    emit rig.workspace().request_page("Groups");
    QVERIFY(eventually([&] { return rig.widget<FigureView>("groups").figure() != nullptr; }));
    QVERIFY(rig.save_as("starred"));
    QVERIFY(rig.press("☆ Star"));
    rig.action("save").trigger();
    QVERIFY(eventually([&] { return !rig.document().modified(); }));
    const Run saved = load_run(rig.path("starred.h5"));
    QCOMPARE(starred_groups(saved, saved.model().groupings()[0]), std::vector{2});

    rig.action("export-figure").trigger();
    auto* dialog = rig.window().findChild<FigureDialog*>();
    dialog->setProperty("answered", true);
    QCOMPARE(dialog->findChild<QListWidget*>()->currentItem()->text(), "Groups of Ψ");
    QVERIFY(eventually([&] { return dialog->figure() != nullptr; }));
    QVERIFY(dialog->figure()->items() == (std::vector<Item>{{Item::Kind::group, 0, 2}}));
  }

  void help_opens_on_the_current_page() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const auto& tabs = rig.widget<QTabBar>("pages");
    emit rig.workspace().request_page("Groups");
    rig.action("help").trigger();
    auto* browser = rig.window().findChild<QTextBrowser*>();
    QCOMPARE(browser->source().toString(), "qrc:/docs/exploring.md#groups");
    for (int tab = 0; tab < tabs.count(); ++tab) {
      const QUrl part("qrc:/docs/" + manual_part(tabs.tabText(tab)));
      browser->setSource(part);
      const QString wanted = part.hasFragment() ? "name=\"" + part.fragment() + "\"" : "<h1";
      QVERIFY2(browser->toHtml().contains(wanted), qPrintable(part.toString()));
    }
  }

  void a_guided_experiment_leads_from_page_to_page() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const Document& own = rig.document();
    for (QAction* action : rig.window().findChildren<QAction*>()) {
      if (action->text() == "Find a group in a photograph") action->trigger();
    }
    QVERIFY(eventually([&] { return rig.press("Show It in a Photograph"); }));
    QVERIFY(rig.press("Add Three More"));
    QCOMPARE(all_stars(rig.document().run()).size(), 3U);
    QVERIFY(all_stars(own.run()).empty());
    QVERIFY(
        eventually([&] { return rig.widget<FigureView>("group-activity").figure() != nullptr; }));
    QVERIFY(rig.press("Finish"));
    QVERIFY(rig.window().findChild<QWidget*>("guide")->isHidden());
  }

  void a_refusal_offers_only_the_settings_that_it_names() {
    test::WindowRig rig;
    const Settings settings = with_value(preset_settings(""), "data.patch_size", 64);
    QImage small(20, 20, QImage::Format_RGB32);
    small.fill(Qt::gray);
    small.save(rig.path("small.png").c_str());
    rig.workspace().add(
        std::make_unique<Document>(settings, DataPaths{.train = {rig.path("small.png")}}));
    const auto offered = [&](const char* key) {
      const QList<QLineEdit*> fields = rig.window().findChildren<QLineEdit*>(key);
      return std::ranges::any_of(fields, &QWidget::isVisible);
    };
    QVERIFY(eventually([&] { return offered("data.patch_size"); }));
    QVERIFY(!offered("data.components") && !offered("model.size"));
  }

  void settings_are_saved_and_loaded() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    const Settings original = rig.document().settings();
    rig.answer_with_file(rig.path("kept"));
    rig.action("save_settings").trigger();
    QVERIFY(resolve({read_settings_file(rig.path("kept.toml"))}) == original);
    rig.type("model.sigma", "0.3");
    rig.drop({rig.path("kept.toml")});
    QVERIFY(eventually([&] { return rig.document().settings() == original; }));
  }

  void the_theme_is_remembered_and_the_window_fits_a_small_screen() {
    test::WindowRig rig;
    QVERIFY(rig.train_tiny_model());
    rig.action("right-panel").trigger();
    rig.action("dark").trigger();
    QVERIFY(rig.widget<FigureView>("overview-filters").frame().style.dark);
    QVERIFY(QRect(0, 0, 1280, 660).contains(QRect({}, rig.window().minimumSizeHint())));
    rig.relaunch();
    QCOMPARE(preferred_theme(), Theme::dark);
  }
};

PATCHSCOPE_TEST(MainWindowTest)

}  // namespace patchscope

#include "main_window_test.moc"
