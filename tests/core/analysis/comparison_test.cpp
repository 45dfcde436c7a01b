#include "core/analysis/comparison.h"
#include "core/numeric/mean_and_error.h"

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

  void other_whitening_is_ranked_by_the_pixels() {
    Contender base = low_;
    base.facts.patches = {{1, 0, 50}, {2, 1, 50}, {3, 2, 50}};
    Contender other = high_;
    other.whiten(0, 3) = 1;
    other.facts.patches = {{1, 0, 45}, {2, 1, 45}, {3, 2, 45}};
    // The third has the reference's whitening, and no facts of its own.
    const Comparison table = compare({base, other, high_});
    QVERIFY(table.in_pixels);
    QCOMPARE(table.rows.at(0).shown.log_likelihood, 2.0);
    QCOMPARE(table.rows.at(2).contender, 1);
    QCOMPARE(table.rows[2].gain.value().mean, -3.0);

    other.pixels.given = "the mean";
    QVERIFY(why_not_rankable(other, base).value().find("as given") != std::string::npos);
    other.facts.patches[1].checksum = 9;
    QVERIFY(why_not_rankable(other, base).value().find("different held-out") != std::string::npos);
  }

  void copies_within_a_cluster_do_not_shrink_the_error() {
    const std::vector<double> values{1, 2, 6, 1, 2, 6};
    HeldOutFacts facts;
    for (int i = 0; i < 6; ++i) facts.patches.push_back({.cluster = i % 3});
    const ClusteredMean mean = clustered_mean(values, facts);
    QCOMPARE(mean.clusters, 3);
    QCOMPARE(mean.standard_error, mean_and_error(std::span(values).first(3)).standard_error);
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
