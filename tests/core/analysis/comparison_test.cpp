#include "core/analysis/comparison.h"

#include <cmath>

#include "tests/support/suite.h"

namespace patchscope {

class ComparisonTest : public QObject {
  Q_OBJECT

  static Contender scoring(const std::string& name, const std::vector<double>& per_item) {
    const MeanAndError mean = mean_and_error(per_item);
    return {.name = name,
            .evaluation = {per_item, mean.mean, mean.standard_error, 2},
            .held_out = Matrix(3, 2, 1),
            .whiten = Matrix::identity(2, 4)};
  }

  const Contender low_ = scoring("low", {-100, -10, -40});
  const Contender high_ = scoring("high", {-98, -9, -37});

 private slots:
  void pairing_cancels_what_the_models_share() {
    const Comparison table = compare({low_, high_});
    QCOMPARE(table.rows.at(0).contender, 1);
    QCOMPARE(table.rows.at(1).rank, 2);
    QCOMPARE(table.rows[0].gain.value().mean, 2.0);
    QCOMPARE(table.rows[0].gain.value().standard_error, std::sqrt(1.0 / 3));
    const auto cells = comparison_cells({low_, high_}, table);
    QCOMPARE(cells.at(1).at(5), "2.00 ± 0.58");
    QCOMPARE(cells.at(2).at(5), "reference");
  }

  void other_patches_or_whitening_are_not_ranked() {
    Contender other_patches = high_;
    other_patches.held_out(2, 1) = 0;
    Contender other_whitening = high_;
    other_whitening.whiten(0, 3) = 1;
    const Comparison table = compare({other_patches, low_, other_whitening, high_}, 1);
    QCOMPARE(table.rows.at(1).rank, 2);
    QCOMPARE(table.rows.at(2).rank, 0);
    QVERIFY(table.rows.at(2).obstacle.find("different held-out") != std::string::npos);
    QVERIFY(table.rows.at(3).obstacle.find("different whitening") != std::string::npos);
    QVERIFY(!table.rows[3].gain);
  }

  void a_run_with_no_peer_has_no_rank() {
    Contender other = high_;
    other.held_out = Matrix(3, 5);
    for (const ComparisonRow& row : compare({low_, other}).rows) {
      QVERIFY(row.rank == 0 && !row.obstacle.empty());
    }
  }
};

PATCHSCOPE_TEST(ComparisonTest)

}  // namespace patchscope

#include "comparison_test.moc"
