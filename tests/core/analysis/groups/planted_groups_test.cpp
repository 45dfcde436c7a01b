
#include "core/analysis/groups/coherence.h"
#include "core/analysis/groups/coupling.h"
#include "core/analysis/groups/elongation.h"
#include "core/analysis/groups/filter_map.h"
#include "core/analysis/groups/members.h"
#include "core/numeric/random.h"
#include "tests/support/suite.h"

namespace patchscope {

/// Twelve families of five filters, scattered over the bank. Each filter leads a group in which its
/// family has a fifth of its weight, over a floor of noise.
class PlantedGroupsTest : public QObject {
  Q_OBJECT

  static constexpr int kFamilies = 12;
  static constexpr int kFilters = 60;

  std::vector<int> family_;
  Grouping planted_;
  std::vector<GaborFit> fits_;

 private slots:
  void initTestCase() {
    Random random(1, "planted");
    for (const int place : random.permutation(kFilters)) family_.push_back(place % kFamilies);
    planted_.weights = random.normal_matrix(kFilters, kFilters, 0.005F);
    for (int i = 0; i < kFilters; ++i) {
      for (int j = 0; j < kFilters; ++j) {
        if (family_[i] == family_[j]) planted_.weights(i, j) += i == j ? 1 : 0.2F;
      }
      // A family shares position and orientation, but not scale. One lies either side of 0°.
      const int row = family_[i] / 4;
      GaborFit& fit = fits_.emplace_back();
      fit.quality = 1;
      fit.position_x = 4.0F * (family_[i] % 4) + 0.5F * random.normal();
      fit.position_y = 5.0F * row + 0.5F * random.normal();
      const double turns = 1 + 1.0 * family_[i] / kFamilies + 0.02 * random.normal();
      fit.orientation = M_PI * std::fmod(turns, 1.0);
      fit.frequency = 0.1F + 0.3F * random.uniform();
    }
  }

  void coherence_finds_what_is_shared() {
    const GroupCoherence found = group_coherence(planted_, fits_);
    QCOMPARE(found.pairs, 3 * kFilters);
    COMPARE_NEAR(found.weight_share, 0.2, 0.005);
    COMPARE_NEAR(found.orientation.mean, 3.6 * 2 / std::sqrt(M_PI), 1);
    COMPARE_NEAR(found.orientation.shuffled_mean, 45, 2);
    COMPARE_NEAR(found.position.mean, 0.5 * std::sqrt(M_PI), 0.2);
    QVERIFY(found.position.coherence() > 0.8);
    COMPARE_NEAR(found.scale.mean, found.scale.shuffled_mean, 3 * found.scale.shuffled_deviation);
  }

  void scores_tell_a_line_from_a_stack_and_from_a_crossing() {
    const auto fit = [](float x, float y, float degrees) {
      GaborFit made{{.orientation = degrees * static_cast<float>(M_PI) / 180}, x, y};
      made.quality = 1;
      return made;
    };
    // Stripes at 45° rise to the right, and y runs downward.
    const std::vector fits{fit(8, 8, 45), fit(13, 3, 45), fit(13, 13, 45), fit(13, 3, 135),
                           GaborFit{}};
    Grouping pairs{.weights = Matrix(4, 5)};
    for (int group = 0; group < 4; ++group) {
      pairs.weights(group, 0) = 2;
      pairs.weights(group, group + 1) = -0.6F * (group + 1) / 2;
    }
    const std::vector<GroupScore> scores = group_scores(pairs, fits);
    COMPARE_NEAR(scores[0].collinearity, 50.0 / 51, 1e-5);
    COMPARE_NEAR(scores[1].collinearity, 0, 1e-5);
    COMPARE_NEAR(scores[2].collinearity, 0, 1e-5);
    COMPARE_NEAR(scores[0].coherence, scores[1].coherence, 1e-5);
    QVERIFY(scores[2].coherence < scores[0].coherence - 0.3);
    QVERIFY(std::isnan(scores[3].coherence));
    COMPARE_NEAR(scores[3].strength, 0.6 / 3, 1e-6);
  }

  void pieces_in_a_line_make_a_longer_mean_and_pieces_side_by_side_do_not() {
    const PatchShape shape{.height = 20, .width = 20, .channels = 1};
    for (const float degrees : {0.F, 30.F, 120.F}) {
      const float angle = degrees * M_PI / 180;
      const auto ratio = [&](float along, float across) {
        Matrix pictures(3, 400);
        for (int i = 0; i < 3; ++i) {
          const Gabor piece{
              .x = 9.5F + (i - 1) * (along * std::cos(angle) + across * std::sin(angle)),
              .y = 9.5F + (i - 1) * (across * std::cos(angle) - along * std::sin(angle)),
              .orientation = angle,
              .width = 2,
              .length = 2};
          for (int row = 0; row < 20; ++row) {
            for (int column = 0; column < 20; ++column) {
              pictures(i, 20 * row + column) = piece.at(column, row);
            }
          }
        }
        const Grouping group{.weights = Matrix(1, 3, std::array{0.5F, 1.F, 0.5F})};
        return group_elongation(group, pictures, fit_gabors(pictures, shape), shape).ratio();
      };
      QVERIFY(ratio(4, 0) > 1.5);
      COMPARE_NEAR(ratio(0, 4), 1, 0.02);
    }
  }

  void random_groups_have_no_coherence() {
    const Grouping random{.weights = Random(2, "groups").normal_matrix(200, kFilters)};
    COMPARE_NEAR(group_coherence(random, fits_).orientation.coherence(), 0, 0.08);
  }

  void poor_fits_and_lone_filters_make_no_pairs() {
    std::vector<GaborFit> fits = fits_;
    for (int i = 0; i < kFilters; ++i) fits[i].quality = family_[i] == 0 ? 0.1F : 1;
    QCOMPARE(group_coherence(planted_, fits).pairs, 3 * (kFilters - 5));
    const GroupCoherence lone =
        group_coherence({.weights = Matrix::identity(kFilters, kFilters)}, fits_);
    QCOMPARE(lone.pairs, 0);
    QCOMPARE(lone.weight_share, 0.0);
  }

  void a_filter_is_held_by_its_family() {
    const std::vector<Membership> holding = groups_holding(planted_, 7, 5);
    QCOMPARE(holding.front().group, 7);
    QCOMPARE(holding.front().rank, 0);
    for (const Membership& membership : holding) QCOMPARE(family_[membership.group], family_[7]);
  }

  void a_coupling_is_led_by_its_own_vector() {
    const Grouping coupling{
        .weights = Matrix(3, 3, std::vector<float>{1, -2, 0, -2, 9, 0, 0, 0, 1}), .coupling = true};
    QCOMPARE(group_members(coupling, 0, 3), (std::vector{0, 1}));
    QCOMPARE(group_members(coupling, 0, 1), (std::vector{0}));
    COMPARE_NEAR(coupling_matrix(coupling)(0, 1), -2.0 / 3, 1e-6);
  }

  void clusters_are_the_families() {
    const Clustering found = cluster_coupling(coupling_matrix(planted_));
    QCOMPARE(QSet<int>(found.order.begin(), found.order.end()).size(), kFilters);
    for (int i = 0; i < kFilters; ++i) {
      for (int j = 0; j < i; ++j) {
        QCOMPARE(found.labels[i] == found.labels[j], family_[i] == family_[j]);
      }
    }
    QCOMPARE(cluster_coupling(Matrix::identity(4, 4)).labels, (std::vector{0, 1, 2, 3}));
  }

  void the_map_keeps_families_together() {
    const Matrix coupling = coupling_matrix(planted_);
    const Matrix fresh = filter_map(coupling);
    for (const Matrix& map : {fresh, filter_map(coupling, fresh)}) {
      for (int i = 0; i < kFilters; ++i) {
        float farthest_kin = 0;
        float nearest_stranger = 1e9;
        for (int j = 0; j < kFilters; ++j) {
          const float distance = std::hypot(map(i, 0) - map(j, 0), map(i, 1) - map(j, 1));
          if (family_[i] == family_[j]) farthest_kin = std::max(farthest_kin, distance);
          if (family_[i] != family_[j]) nearest_stranger = std::min(nearest_stranger, distance);
        }
        QVERIFY(farthest_kin < nearest_stranger);
      }
    }
    const std::vector<int> cells = snap_to_grid(fresh, 8);
    QCOMPARE(QSet<int>(cells.begin(), cells.end()).size(), kFilters);
    QVERIFY(std::ranges::max(cells) < 64);
  }
};

PATCHSCOPE_TEST(PlantedGroupsTest)

}  // namespace patchscope

#include "planted_groups_test.moc"
