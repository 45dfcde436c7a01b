#include "ui/pages/compare/compare_page.h"

#include <QSignalSpy>
#include <QtWidgets>

#include "core/experiment/study/worker.h"
#include "tests/support/suite.h"
#include "tests/ui/window/window_rig.h"
#include "ui/pages/compare/queue_dialog.h"
#include "ui/state/open_study.h"

namespace patchscope {

using test::eventually;

class ComparePageTest : public QObject {
  Q_OBJECT

  std::unique_ptr<test::WindowRig> rig_;

  static Layer made_data(std::vector<std::string> assignments) {
    assignments.insert(assignments.begin(),
                       {"data.source=recovery", "data.patches=500", "data.held_out=40"});
    return assignment_layer(assignments);
  }

  void add_trained(const QString& name, const std::vector<std::string>& assignments) {
    Document* added = rig_->workspace().add(
        std::make_unique<Document>(resolve({made_data(assignments)}), DataPaths{}));
    added->rename(name);
    rig_->workspace().set_current(added);
    QSignalSpy finished(added, &Document::finished);
    added->train({.iterations = 10});
    QVERIFY(eventually([&] { return !finished.empty(); }));
    emit rig_->workspace().request_page("Compare");
  }

  RunTable& table() { return *rig_->window().findChild<RunTable*>(); }

  /// Empty while there is no such row.
  QString cell(const QString& name, int column) {
    const QList<QTreeWidgetItem*> rows = table().findItems(name, Qt::MatchExactly);
    return rows.empty() ? QString() : rows.front()->text(column);
  }

  void press(const QString& name) {
    auto& button = rig_->widget<QPushButton>("compare-" + name);
    QVERIFY(eventually([&] { return button.isEnabled(); }));
    button.click();
  }

  FigureView& picture(ComparisonCard::Picture which) {
    rig_->widget<QTabBar>("Picture").setCurrentIndex(which);
    auto& view = rig_->widget<FigureView>("compare-view");
    eventually([&] { return view.figure() != nullptr; });
    return view;
  }

 private slots:
  void init() { rig_ = std::make_unique<test::WindowRig>(); }
  void cleanup() { rig_.reset(); }

  void comparable_runs_are_grouped_whatever_else_is_open() {
    add_trained("Demo", {"model.kind=gsm", "data.seed=1"});
    add_trained("Gaussian", {"model.kind=gaussian"});
    add_trained("Mixture 0", {"model.kind=gsm"});
    add_trained("Mixture 1", {"model.kind=gsm", "train.seed=1"});
    QVERIFY(eventually([&] { return cell("Mixture", RunTable::kSeeds) == "0 of 2"; }));
    press("evaluate");
    QVERIFY(eventually([&] { return cell("Mixture", RunTable::kSeeds) == "2"; }));
    QCOMPARE(rig_->widget<QComboBox>("compare-reference").currentText(), "Gaussian");
    QCOMPARE(cell("Gaussian", RunTable::kNote), "Reference");
    QCOMPARE(cell("Mixture", RunTable::kDiffers), "gsm");
    QCOMPARE(cell("Demo", RunTable::kGain), "");
    const auto mean_of = [&](int run) {
      return rig_->workspace().documents()[run]->run().evaluation->evaluation.log_likelihood;
    };
    COMPARE_NEAR(cell("Mixture", RunTable::kGain).section(' ', 0, 0).toDouble(),
                 (mean_of(2) + mean_of(3)) / 2 - mean_of(1), 0.006);

    QTest::keyClick(&picture(ComparisonCard::kPatches), Qt::Key_Right);
    QVERIFY(rig_->widget<FigureView>("compare-patch").figure());
    QCOMPARE(picture(ComparisonCard::kSettings).figure()->table().rows.size(), 2U);
    for (int which = 0; which <= ComparisonCard::kSettings; ++which) {
      QVERIFY(picture(static_cast<ComparisonCard::Picture>(which)).figure());
    }

    const int colour = table().colour("Mixture");
    rig_->workspace().close(rig_->workspace().documents().front());
    QVERIFY(eventually([&] { return cell("Demo", RunTable::kName).isEmpty(); }));
    QCOMPARE(table().colour("Mixture"), colour);
  }

  void all_runs_are_saved_and_reopened_with_their_comparison() {
    add_trained("a/b", {"model.kind=gaussian"});
    add_trained("Mixture", {"model.kind=gsm"});
    press("evaluate");
    QVERIFY(eventually([&] { return cell("a/b", RunTable::kNote) == "Reference"; }));
    rig_->choose("compare-reference", "Mixture");
    const QString gain = cell("a/b", RunTable::kGain);
    std::filesystem::create_directory(rig_->path("kept"));
    std::filesystem::copy(rig_->path("images/0.png"), rig_->path("kept/Mixture.h5"));
    rig_->answer_with_file(rig_->path("kept"));
    rig_->action("save_all").trigger();
    QVERIFY(eventually(
        [&] { return std::ranges::none_of(rig_->workspace().documents(), &Document::modified); }));
    QCOMPARE(rig_->document().file(), rig_->path("kept/Mixture (2).h5"));

    rig_->relaunch();
    QVERIFY(rig_->press("Reopen the last runs with their comparison"));
    QVERIFY(eventually([&] { return cell("Mixture", RunTable::kNote) == "Reference"; }));
    QCOMPARE(cell("a/b", RunTable::kGain), gain);
  }

  void the_queue_makes_a_study_and_trains_it() {
    add_trained("Mixture", {"model.kind=gsm"});
    press("queue");
    auto& dialog = dynamic_cast<QueueDialog&>(*rig_->window().findChild<QDialog*>());
    dialog.setProperty("answered", true);
    dialog.findChild<FactorField*>()->choose("model.scales");
    rig_->widget<QLineEdit>("queue-values").setText("2,5");
    QVERIFY(!dialog.study());
    rig_->widget<QLineEdit>("queue-values").setText("2, 5");
    rig_->widget<QSpinBox>("queue-seeds").setValue(2);
    rig_->widget<QSpinBox>("queue-amount").setValue(2);
    rig_->widget<QComboBox>("queue-unit").setCurrentIndex(1);
    rig_->widget<QLineEdit>("queue-folder").setText(rig_->path("study").c_str());
    dialog.accept();
    QVERIFY(eventually([&] { return cell("scales 5", RunTable::kSeeds) == "2"; }));
    QVERIFY(!cell("scales 5", RunTable::kGain).isEmpty());
    QCOMPARE(tally(read_trials(open_study(rig_->path("study")))), "4 of 4 runs finished");
    QCOMPARE(load_run(rig_->path("study/scales-5_seed1.h5")).latest->iteration, 2);
  }

  void a_study_that_another_program_trains_is_followed() {
    Study study = design_study({made_data({"model.size=8"})}, {}, {}, 2);
    study.folder = rig_->path("study");
    study.protocol = {.iterations = 30, .effort = 0.2};
    create_study(study);
    rig_->drop({study.folder});
    QVERIFY(eventually([&] { return rig_->notices().contains("as soon as"); }));
    work_on_study(study, {.stage = [](const std::string&) { return Progress(); },
                          .note = [](const std::string&) {}});
    QVERIFY(eventually([&] { return cell("bilinear", RunTable::kSeeds) == "2"; }));
    QCOMPARE(rig_->workspace().other_seeds(rig_->document().run()).size(), 1U);

    emit rig_->workspace().request_page("Groups");
    auto* tabs = rig_->widget<QWidget>("Groups").findChild<QTabWidget*>();
    tabs->setCurrentWidget(tabs->findChild<QWidget*>("Across Seeds"));
    auto& view = rig_->widget<FigureView>("group-stability");
    QVERIFY(eventually([&] { return view.figure() != nullptr; }));
    QCOMPARE(view.figure()->table().headings.at(1), "similarity");
  }
};

PATCHSCOPE_TEST(ComparePageTest)

}  // namespace patchscope

#include "compare_page_test.moc"
