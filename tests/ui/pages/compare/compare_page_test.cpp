#include "ui/pages/compare/compare_page.h"

#include <QLineEdit>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTableWidget>

#include "core/config/schema.h"
#include "tests/support/suite.h"
#include "ui/pages/compare/queue_dialog.h"

namespace patchscope {

class ComparePageTest : public QObject {
  Q_OBJECT

  static constexpr int kPatience = 120'000;
  enum TableColumn { kRankColumn = 2, kGainColumn = 4 };

  std::unique_ptr<Workspace> workspace_;
  std::unique_ptr<ComparePage> page_;

  static Settings made_data(std::vector<std::string> assignments) {
    assignments.insert(assignments.end(), {"data.patches=1000", "data.held_out=100"});
    return resolve({preset_layer("recovery"), assignment_layer(assignments)});
  }

  void add_trained(const std::vector<std::string>& assignments) {
    Document* added =
        workspace_->add(std::make_unique<Document>(made_data(assignments), DataPaths{}));
    QSignalSpy finished(added, &Document::finished);
    added->train({.iterations = 10});
    QVERIFY(finished.wait(kPatience));
  }

  template <typename Widget>
  Widget& child(const QString& name = {}) {
    return *page_->findChild<Widget*>(name);
  }

  QString cell(int row, int column) { return child<RunTable>().topLevelItem(row)->text(column); }

  void press(const QString& name) {
    auto& button = child<QPushButton>("compare-" + name);
    QTRY_VERIFY_WITH_TIMEOUT(button.isEnabled(), kPatience);
    QTest::mouseClick(&button, Qt::LeftButton);
  }

 private slots:
  void init() {
    workspace_ = std::make_unique<Workspace>();
    page_ = std::make_unique<ComparePage>(*workspace_);
    page_->resize(760, 560);
    page_->show();
  }

  void cleanup() {
    page_.reset();
    workspace_.reset();
    wait_for_jobs();
  }

  void it_ranks_what_compares_and_says_why_not_the_rest() {
    add_trained({"model.kind=gaussian"});
    add_trained({"model.kind=gsm"});
    add_trained({"model.kind=gsm", "data.seed=1"});
    QTRY_VERIFY(child<QLabel>("compare-obstacles").text().contains("different held-out patches"));
    press("evaluate");
    QTRY_VERIFY_WITH_TIMEOUT(workspace_->documents().back()->run().evaluation, kPatience);
    QTRY_COMPARE(cell(1, kRankColumn), "1");
    QCOMPARE(cell(0, kRankColumn), "2");
    QCOMPARE(cell(2, kRankColumn), "");
    QCOMPARE(cell(0, kGainColumn), "reference");
    const auto mean_of = [&](int run) {
      return workspace_->documents()[run]->run().evaluation->evaluation.log_likelihood;
    };
    COMPARE_NEAR(cell(1, kGainColumn).section(' ', 0, 0).toDouble(), mean_of(1) - mean_of(0),
                 0.006);

    child<QTabBar>().setCurrentIndex(1);
    QTest::keyClick(&child<FigureView>("compare-patches"), Qt::Key_Right);
    QVERIFY(child<FigureView>("compare-patch").figure());

    child<QTabBar>().setCurrentIndex(2);
    QTRY_VERIFY_WITH_TIMEOUT(child<FigureView>("compare-models").figure(), kPatience);

    child<QTabBar>().setCurrentIndex(3);
    QCOMPARE(child<QTableWidget>().item(0, 1)->text(), "gaussian");
    QCOMPARE(child<QTableWidget>().item(1, 0)->text(), "data.seed");
    QCOMPARE(child<QTableWidget>().rowCount(), 2);

    Document* last = workspace_->documents().back();
    workspace_->close(workspace_->documents().front());
    QCOMPARE(child<RunTable>().colour(last), 2);
  }

  void a_fork_takes_another_prior_and_leaves_the_original() {
    add_trained({"train.batch_size=64"});
    const Document& original = *workspace_->current();
    press("fork");
    QTRY_COMPARE_WITH_TIMEOUT(workspace_->documents().size(), 2U, kPatience);
    Document& fork = *workspace_->documents().back();
    QVERIFY(fork.run().model().record() == original.run().model().record());
    fork.set("model.prior", "lognormal");
    fork.step();
    QTRY_COMPARE_WITH_TIMEOUT(fork.run().latest->iteration, 11, kPatience);
    QCOMPARE(fork.run().settings().text("model.prior"), "lognormal");
    QCOMPARE(original.run().settings().text("model.prior"), "exponential");
    QCOMPARE(original.run().latest->iteration, 10);
  }

  void a_queue_trains_each_variation_in_turn_and_evaluates_them() {
    add_trained({"model.kind=gsm"});
    press("queue");
    auto& key = child<QComboBox>("queue-key");
    key.setCurrentIndex(key.findData("model.scales"));
    const auto& dialog = dynamic_cast<QueueDialog&>(child<QDialog>());
    child<QLineEdit>("queue-values").setText("2,5");
    QVERIFY(dialog.runs().empty());
    child<QLineEdit>("queue-values").setText("2, 5");
    child<QSpinBox>("queue-seeds").setValue(2);
    child<QSpinBox>("queue-amount").setValue(2);
    child<QComboBox>("queue-unit").setCurrentIndex(1);
    child<QDialog>().accept();
    QCOMPARE(workspace_->documents().size(), 2U);

    const std::vector<Document*>& open = workspace_->documents();
    QTRY_VERIFY_WITH_TIMEOUT(open.size() == 5 && open.back()->run().evaluation, kPatience);
    QCOMPARE(open.back()->name(), "scales 5, seed 1");
    QCOMPARE(open.back()->run().latest->iteration, 2);
    QCOMPARE(open.back()->run().settings().integer("model.scales"), 5);
    QCOMPARE(open.back()->training_data(), open.front()->training_data());
  }
};

PATCHSCOPE_TEST(ComparePageTest)

}  // namespace patchscope

#include "compare_page_test.moc"
