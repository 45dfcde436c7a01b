#include <numeric>

#include "core/analysis/groups/matching.h"
#include "core/experiment/blocking_experiment.h"
#include "core/experiment/pooling/standings.h"
#include "core/numeric/random.h"
#include "tests/core/training/small_run.h"
#include "tests/support/suite.h"

namespace patchscope {

class PoolingTest : public QObject {
  Q_OBJECT

  static Run untrained(const std::vector<std::string>& assignments) {
    return BlockingExperiment(test::small_run(assignments), {.side_share = 0}).run();
  }

  /// Each seed gives every patch the same score, so only the seeds add to the error.
  static Condition scoring(const std::vector<double>& seeds) {
    Condition condition;
    for (const double nats : seeds) {
      Run& run = condition.runs.emplace_back(untrained({}));
      run.evaluation = run.stamped({.per_item = std::vector(run.patches->held_out.rows(), nats),
                                    .log_likelihood = nats,
                                    .settled = true});
    }
    return condition;
  }

 private slots:
  void only_seeds_of_one_recipe_are_pooled() {
    const std::vector<Run> runs{untrained({}), untrained({"model.sigma=0.3"}),
                                untrained({"train.seed=1"}), untrained({}),
                                untrained({"train.seed=2", "data.seed=1"})};
    QCOMPARE(condition_indices(runs), (std::vector{0, 1, 0, 2, 3}));
    const std::vector<Condition> conditions = conditions_of(runs);
    QCOMPARE(varied_keys(conditions), (std::vector<std::string>{"data.seed", "model.sigma"}));
    const std::vector<Standing> found = standings(conditions);
    QCOMPARE(found[2].set, 0);
    QCOMPARE(found[3].set, 1);
  }

  void a_gain_is_judged_by_welchs_interval() {
    const std::vector<Standing> found =
        standings({scoring({0, 1, 2}), scoring({2, 3, 4}), scoring({10, 11, 12}), scoring({10})});
    QVERIFY(found[0].reference);
    // Both deviations are 1, so there are four degrees of freedom.
    COMPARE_NEAR(found[1].gain->standard_error, std::sqrt(2.0 / 3), 1e-9);
    COMPARE_NEAR(*found[1].gain->margin, 2.776 * std::sqrt(2.0 / 3), 2e-3);
    QCOMPARE(found[1].verdict, "No clear difference");
    QCOMPARE(found[2].verdict, "Higher");
    QCOMPARE(found[3].verdict, "Too few seeds to judge");
    QCOMPARE(standings({scoring({1, 1}), scoring({1.00001, 1.00001})})[1].verdict,
             "No clear difference");
  }

  void the_matching_is_the_best_of_all_pairings() {
    for (int seed = 0; seed < 20; ++seed) {
      Matrix similarities(4, 6);
      Random(seed, "pairings").fill_uniform(similarities.values());
      std::vector<int> columns{0, 1, 2, 3, 4, 5};
      double best = 0;
      do {
        double total = 0;
        for (int row = 0; row < 4; ++row) total += similarities(row, columns[row]);
        best = std::max(best, total / 4);
      } while (std::ranges::next_permutation(columns).found);
      COMPARE_NEAR(best_matching(similarities).mean(), best, 1e-6);
      COMPARE_NEAR(best_matching(similarities.transposed()).mean(), best, 1e-6);
    }
  }

  void groups_match_by_their_subspaces() {
    constexpr int kSize = 32;
    Grouping pairs{.weights = Matrix(kSize / 2, kSize)};
    Matrix turned(kSize, kSize);
    for (int group = 0; group < kSize / 2; ++group) {
      pairs.weights(group, 2 * group) = pairs.weights(group, 2 * group + 1) = 1;
      // The second run has the next group's plane, with its filters turned by 45°.
      const int axis = (2 * group + 2) % kSize;
      turned(2 * group, axis) = turned(2 * group, axis + 1) = std::sqrt(0.5F);
      turned(2 * group + 1, axis) = std::sqrt(0.5F);
      turned(2 * group + 1, axis + 1) = -std::sqrt(0.5F);
    }
    const GroupMatching found = match_groups(pairs, Matrix::identity(kSize, kSize), pairs, turned);
    COMPARE_NEAR(found.mean(), 1, 1e-5);
    QCOMPARE(found.partner[5], 4);
    COMPARE_NEAR(found.chance_mean, 0.5, 0.05);
  }
};

PATCHSCOPE_TEST(PoolingTest)

}  // namespace patchscope

#include "pooling_test.moc"
