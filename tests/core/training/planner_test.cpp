#include "core/training/planner.h"

#include "tests/support/suite.h"

namespace patchscope {

class PlannerTest : public QObject {
  Q_OBJECT

  static constexpr std::int64_t kSettling = 1000;

  static Planner aimed(const Budget& budget) {
    Planner planner({}, {});
    planner.aim({}, budget, kSettling);
    return planner;
  }

 private slots:
  void a_budget_cools_from_full_rate_to_nothing() {
    const Planner planner = aimed({.iterations = 200});
    QCOMPARE(planner.step(0).cooling, 1.F);
    QCOMPARE(planner.step(100).progress, 0.5F);
    QVERIFY(planner.step(199).cooling > 0 && planner.step(199).cooling < 0.02);
    QVERIFY(!planner.spent({199}) && planner.spent({200}));
  }

  void open_ended_training_keeps_a_floor() {
    const Planner planner = aimed({});
    QVERIFY(!planner.spent({1'000'000}));
    QVERIFY(planner.step(1'000'000).cooling > 0 && planner.step(1'000'000).cooling < 0.2);
    QCOMPARE(planner.step(1'000'000).progress, 1.F);
  }

  void a_live_change_warms_the_rate_and_leaves_the_stage() {
    Planner planner = aimed({});
    planner.warm({50'000}, kSettling);
    QCOMPARE(planner.step(50'000).cooling, 1.F);
    QCOMPARE(planner.step(50'000).progress, 1.F);
    QVERIFY(planner.step(50'000 + kSettling).cooling < 0.2);
  }

  void more_budget_warms_as_far_as_it_can_cool_again() {
    Planner planner = aimed({.iterations = 500});
    Planner brief = planner;
    planner.aim({500}, {.iterations = 500}, kSettling);
    brief.aim({500}, {.iterations = 5}, kSettling);
    QCOMPARE(planner.step(500).cooling, 1.F);
    QVERIFY(brief.step(500).cooling > 0 && brief.step(500).cooling < 0.05);
  }

  void an_interrupted_budget_goes_on_unchanged() {
    const Planner whole = aimed({.iterations = 200});
    for (const Budget budget :
         {Budget{}, Budget{.until_settled = true}, Budget{.iterations = 130}}) {
      Planner resumed(whole.plans(), {70, 1.0});
      resumed.aim({70, 1.0}, budget, kSettling);
      QVERIFY(resumed.plans() == whole.plans());
    }
  }

  void a_budget_of_time_ends_cold_and_replays_though_the_speed_changes() {
    Planner planner = aimed({.seconds = 30});
    std::vector<Step> taken;
    Position now;
    while (!planner.spent(now)) {
      taken.push_back(planner.step(now.iteration++));
      now.seconds += now.iteration == 1 ? 0.5 : now.seconds < 10 ? 0.002 : 0.004;
      planner.keep_time(now);
    }
    COMPARE_NEAR(now.seconds, 30, 0.004);
    QVERIFY(taken.back().cooling < 0.02);
    QVERIFY(std::ranges::is_sorted(taken, {}, &Step::progress));
    QVERIFY(planner.plans().size() < 150);
    for (const Step& step : taken) {
      const Step again = plan_at(planner.plans(), step.iteration).step(step.iteration);
      QVERIFY(again.cooling == step.cooling && again.progress == step.progress);
    }
  }
};

PATCHSCOPE_TEST(PlannerTest)

}  // namespace patchscope

#include "planner_test.moc"
