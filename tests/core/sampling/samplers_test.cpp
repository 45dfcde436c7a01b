#include "core/numeric/vector_math.h"
#include "core/sampling/annealing.h"
#include "core/sampling/descent.h"
#include "core/sampling/langevin.h"
#include "tests/support/suite.h"

namespace patchscope {
namespace {

/// From a standard normal to N(1, 1/4) in the first coordinate and log Exp(1) in the second.
class KnownTarget : public Bridge {
 public:
  int dimension() const override { return 2; }
  void evaluate(const Tile& position, Tile& gradient, Lanes* energy) override {
    for (int lane = 0; lane < kLanes; ++lane) {
      const float x = position(0, lane);
      const float u = position(1, lane);
      gradient(0, lane) = std::lerp(x, 4 * (x - 1), beta());
      gradient(1, lane) = std::lerp(u, std::exp(u) - 1, beta());
      if (!energy) continue;
      (*energy)[lane] =
          std::lerp((x * x + u * u) / 2, 2 * (x - 1) * (x - 1) + std::exp(u) - u, beta());
    }
  }
};

}  // namespace

class SamplersTest : public QObject {
  Q_OBJECT

  static void check_moments(const std::function<void(KnownTarget&, Chains&, Random&)>& move) {
    constexpr int kRounds = 2000;
    constexpr double kShare = 1.0 / (kRounds * kLanes);
    KnownTarget target;
    Chains chains(2);
    chains.refresh(target);
    Random random(0, "test");
    double mean = 0;
    double variance = 0;
    double scale_mean = 0;
    for (int round = -50; round < kRounds; ++round) {
      move(target, chains, random);
      for (int lane = 0; round >= 0 && lane < kLanes; ++lane) {
        mean += kShare * chains.position(0, lane);
        variance += kShare * std::pow(chains.position(0, lane) - 1, 2);
        scale_mean += kShare * std::exp(chains.position(1, lane));
      }
    }
    COMPARE_NEAR(mean, 1, 0.01);
    COMPARE_NEAR(variance, 0.25, 0.01);
    COMPARE_NEAR(scale_mean, 1, 0.02);
  }

 private slots:
  void hmc_has_the_targets_moments() {
    Hmc hmc(2);
    check_moments([&](KnownTarget& target, Chains& chains, Random& random) {
      hmc.transition(target, chains, Lanes(0.55F), 4, random);
    });
  }

  void langevin_has_the_targets_moments() {
    Langevin langevin(2);
    Tile momentum = make_tile(2);
    check_moments([&](KnownTarget& target, Chains& chains, Random& random) {
      langevin.run(target, chains, momentum, Lanes(0.05F), 20, random);
    });
  }

  void jitter_cools_a_chain_that_half_a_period_would_only_mirror() {
    const auto final_square = [](bool jitter) {
      KnownTarget standard_normal;
      standard_normal.set_beta(0);
      Random random(0, "test");
      Chains chains(2);
      chains.position.fill(5);
      chains.refresh(standard_normal);
      const Lanes step(2 * std::sin(M_PI / 10));
      for (int i = 0; i < 20; ++i) {
        Hmc(2).transition(standard_normal, chains, jitter ? jittered(step, random) : step, 5,
                          random);
      }
      return dot(chains.position.values(), chains.position.values()) / (2 * kLanes);
    };
    COMPARE_NEAR(final_square(false), 25, 0.1);
    COMPARE_NEAR(final_square(true), 1, 0.4);
  }

  void leapfrog_retraces_its_path() {
    KnownTarget target;
    Random random(0, "test");
    Chains chains(2);
    const Tile start = chains.position = random.normal_matrix(2, kLanes);
    chains.refresh(target);
    Tile momentum = random.normal_matrix(2, kLanes);
    leapfrog(target, chains, momentum, Lanes(0.1F), 10);
    QVERIFY(chains.position != start);
    scale(momentum.values(), -1);
    leapfrog(target, chains, momentum, Lanes(0.1F), 10);
    add_scaled(chains.position.values(), start.values(), -1);
    COMPARE_NEAR(norm(chains.position.values()), 0, 1e-4);
  }

  void a_trajectory_that_overflows_is_rejected() {
    KnownTarget target;
    Random random(0, "test");
    Chains chains(2);
    chains.refresh(target);
    const Lanes acceptance = Hmc(2).transition(target, chains, Lanes(1e3F), 30, random);
    QCOMPARE(std::ranges::max(acceptance), 0.F);
    QVERIFY(chains.position == make_tile(2));
  }

  void annealing_finds_the_ratio_of_normalisers_in_both_directions() {
    const double log_ratio = std::log(std::sqrt(M_PI / 2) / (2 * M_PI));
    KnownTarget target;
    Random random(0, "test");
    Chains chains(2);
    AnnealingPath path{.temperatures = 1000, .leapfrog_steps = 4};
    tune_steps(target, chains, path, random, {});
    random.fill_normal(chains.position.values());
    for (const Direction direction : {Direction::forward, Direction::reverse}) {
      double mean = 0;
      for (const double weight : anneal(target, chains, path, direction, random, {}))
        mean += std::exp(weight) / kLanes;
      COMPARE_NEAR(std::log(mean), direction == Direction::forward ? log_ratio : -log_ratio, 0.05);
    }
  }

  void descent_finds_the_mode_in_every_lane() {
    KnownTarget target;
    Chains chains(2);
    chains.position = Random(0, "test").normal_matrix(2, kLanes, 2);
    chains.refresh(target);
    descend(target, chains, 100, 1e-3F);
    for (int lane = 0; lane < kLanes; ++lane) {
      COMPARE_NEAR(chains.position(0, lane), 1, 1e-3);
      COMPARE_NEAR(chains.position(1, lane), 0, 2e-3);
    }
  }
};

PATCHSCOPE_TEST(SamplersTest)

}  // namespace patchscope

#include "samplers_test.moc"
